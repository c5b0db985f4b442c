"""Serves a simulated plant on loopback, as the add-on would serve a real one."""

import hmac
import socket
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self
from urllib.parse import parse_qsl, urlsplit

from unicos_assistant.adapters.plant.plant_format import PREFIX, PROTOCOL, parse_json, to_json
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.simulator.endpoints import (
    ENDPOINTS,
    POSTED,
    NotFoundError,
    Reply,
    UnreadError,
)

CONNECTION_THREAD = "plant connection"
"""The name of the thread that serves one client. It ends with the connection or the server."""
_MAX_BYTES = 100_000


class PlantServer(ThreadingHTTPServer):
    """Serves from a thread of its own, inside a `with` block. Port 0 is any free one."""

    def __init__(self, plant: Callable[[], Snapshot], port: int = 0, token: str = "") -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise BadInputError(f"port {port}: {error.strerror}") from error
        self.plant, self.token = plant, token
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: Counter[str] = Counter()
        self.connections = 0
        """How many were opened. Each costs the real server a look-up of the client's name."""
        self.open_connections: set[socket.socket] = set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_details: object) -> None:
        self.shutdown()
        # A server that has stopped must not go on answering over the connections that it kept.
        for connection in self.open_connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: PlantServer
    timeout = 10
    # WinCC OA keeps the connection of an HTTP/1.1 client open.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        threading.current_thread().name = CONNECTION_THREAD
        self.server.connections += 1
        self.server.open_connections.add(self.connection)
        try:
            # The client may give up waiting, or drop its connection.
            with suppress(ConnectionError):
                super().handle()
        finally:
            self.server.open_connections.discard(self.connection)

    def do_GET(self) -> None:
        status, reply = self._answer()
        content = to_json({"protocol": PROTOCOL, **reply})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(content)

    def do_POST(self) -> None:
        self.do_GET()

    def log_message(self, *_details: object) -> None:
        """The panel asks for the health every few seconds, which would fill the terminal."""

    def _answer(self) -> tuple[HTTPStatus, Reply]:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > _MAX_BYTES:
            self.close_connection = True  # Its unread body would pass for the next request.
            return HTTPStatus.BAD_REQUEST, {"error": f"the limit is {_MAX_BYTES} bytes"}
        body, address = self.rfile.read(int(length)), urlsplit(self.path)
        name = address.path.removeprefix(PREFIX)
        if name not in ENDPOINTS:
            return HTTPStatus.NOT_FOUND, {"error": "no such endpoint"}
        offered, wanted = self.headers.get("Authorization", ""), f"Bearer {self.server.token}"
        if self.server.token and not hmac.compare_digest(offered.encode(), wanted.encode()):
            return HTTPStatus.UNAUTHORIZED, {"error": "wrong token"}
        self.server.requests[name] += 1
        plant = self.server.plant()
        try:
            reply = ENDPOINTS[name](
                plant, parse_json(body) if name in POSTED else dict(parse_qsl(address.query))
            )
        except NotFoundError as error:
            return HTTPStatus.NOT_FOUND, {"error": str(error)}
        except UnreadError as error:
            return HTTPStatus.BAD_GATEWAY, {"error": str(error)}
        except (BadInputError, ValueError) as error:
            return HTTPStatus.BAD_REQUEST, {"error": " ".join(str(error).split())[:200]}
        return HTTPStatus.OK, {
            "system": plant.system,
            "taken_at": plant.taken_at,
            "simulated": plant.is_simulated,
            "hierarchy": plant.has_hierarchy,
            **reply,
        }
