"""HTTP to the add-on: bounded in time, in size and in the load that it puts on the data server."""

import threading
import weakref
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import requests
import urllib3

from unicos_assistant.adapters.plant.plant_format import PREFIX, PROTOCOL, parse_json
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.addresses import check_may_carry_credential
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError

_MOST_BYTES = 64 * 10**6
_AT_ONCE = 2


class AddonClient:
    """Sends requests to one add-on, over connections that stay open.

    WinCC OA looks up the client's name at each new connection, and answers nobody while a slow name
    server keeps it waiting. A connection that the server has closed is replaced by a new one.
    """

    def __init__(self, url: str, token: str, certificate: Path | None) -> None:
        if token:
            check_may_carry_credential(url)
        self._url = url.rstrip("/").removesuffix(PREFIX.rstrip("/")) + PREFIX
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._certificate = certificate
        self._turns = threading.BoundedSemaphore(_AT_ONCE)
        self._session = requests.Session()
        self._session.trust_env = False  # A proxy variable would send the token to the proxy.
        self._has_answered = False
        weakref.finalize(self, self._session.close)

    def ask(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        too_slow = CouldNotLookError(f"it did not answer within {deadline.seconds:g} s")
        if not deadline.left or not self._turns.acquire(timeout=deadline.left):
            raise too_slow
        # The timeouts of requests start anew with each byte, and leave out the look-up of the name.
        # Only waiting from another thread bounds the whole.
        reply: Future[dict[str, Any]] = Future()
        threading.Thread(
            target=self._fetch_into, args=(reply, endpoint, deadline, body), daemon=True
        ).start()
        try:
            return reply.result(deadline.left)
        except TimeoutError:
            raise too_slow from None

    def _fetch_into(
        self,
        reply: Future[dict[str, Any]],
        endpoint: str,
        deadline: Deadline,
        body: dict[str, Any] | None,
    ) -> None:
        try:
            status, content = self._fetch(endpoint, deadline, body)
            if status == 401 and not self._headers:
                raise CouldNotLookError(
                    "it asks for a token (HTTP 401), and none is configured for this address"
                )
            reply.set_result(_understood(status, content))
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            reply.set_exception(TimeoutError())
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            reply.set_exception(CouldNotLookError(_reason(error)))
        except CouldNotLookError as error:
            reply.set_exception(error)
        finally:
            self._turns.release()

    def _fetch(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None
    ) -> tuple[int, bytes]:
        try:
            response = self._send(endpoint, deadline, body)
        except requests.ConnectionError as error:
            # The server may close an idle connection just as it is used again. Every request only
            # reads, so it is safe to send it a second time.
            was_dropped = any(
                isinstance(each, urllib3.exceptions.ProtocolError) for each in error.args
            )
            if not (was_dropped and self._has_answered and deadline.left):
                raise
            response = self._send(endpoint, deadline, body)
        self._has_answered = True
        with response:
            content = bytearray()
            while piece := response.raw.read1(1 << 18, decode_content=True):
                content += piece
                if not deadline.left:
                    raise TimeoutError
                if len(content) > _MOST_BYTES:
                    raise CouldNotLookError(f"its reply is larger than {_MOST_BYTES // 10**6} MB")
            return response.status_code, bytes(content)

    def _send(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None
    ) -> requests.Response:
        return self._session.request(
            "GET" if body is None else "POST",
            self._url + endpoint,
            json=body,
            headers=self._headers,
            timeout=deadline.left + 0.05,
            allow_redirects=False,
            stream=True,
            verify=str(self._certificate) if self._certificate else True,
        )


def _understood(status: int, content: bytes) -> dict[str, Any]:
    if status in (401, 403):
        raise CouldNotLookError(f"it refused the token (HTTP {status})")
    try:
        document = parse_json(content)
    except BadInputError as error:
        raise CouldNotLookError(
            f"it answered HTTP {status}" if status != 200 else f"its reply is {error}"
        ) from error
    if status != 200:
        raise CouldNotLookError(
            f"it answered HTTP {status}: {document.get('error', 'no reason given')!s:.200}"
        )
    if "protocol" not in document:
        raise CouldNotLookError("its reply is not the add-on's")
    if document["protocol"] != PROTOCOL:
        raise CouldNotLookError(
            f"it speaks protocol {document['protocol']!r:.20}, and this release speaks {PROTOCOL}"
        )
    return document


def _reason(error: BaseException) -> str:
    if isinstance(error, requests.exceptions.SSLError):
        return "its TLS certificate or handshake was not accepted"
    if isinstance(error, urllib3.exceptions.HTTPError):
        return "its reply was cut off"
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return f"the connection failed ({getattr(error, 'strerror', None) or error!s:.120})"
