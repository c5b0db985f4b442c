"""One connection to one EPICS process variable, built on caproto's implementation of the protocol.

caproto's ready-made clients do not fit. The synchronous one keeps its sockets in globals, so a slow
put would hold up every read, and the threaded one reconnects and may send a put twice.
"""

import getpass
import ipaddress
import secrets
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import caproto
from caproto import AccessRights, ChannelType

from unicos_assistant.adapters.control_system.connector import NotWrittenError
from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import msg

Address: TypeAlias = tuple[str, int]
Command: TypeAlias = Any
"""One of caproto's commands, which have no type annotations."""

_SEARCH_SECONDS, _SEARCH_TRIES = 0.5, 4
_REPLY_SECONDS = 3
_ECHO_SECONDS = 5
_VERSION = caproto.DEFAULT_PROTOCOL_VERSION


class Connection:
    """Finds the server of a process variable and connects to it. It serves one thread at a time."""

    def __init__(self, name: str, search_at: Sequence[Address]) -> None:
        self.name = name
        with self._network_errors():
            server = _search(name, search_at)
            self._circuit = caproto.VirtualCircuit(caproto.CLIENT, server, priority=0)
            self._channel = caproto.ClientChannel(name, self._circuit)
            self._socket = socket.create_connection(server, _REPLY_SECONDS)
        try:
            self._create_channel()
        except BaseException:
            self.close()
            raise

    @property
    def native_type(self) -> ChannelType:
        return ChannelType(self._channel.native_data_type)

    @property
    def length(self) -> int:
        """The number of elements that the variable has room for."""
        return int(self._channel.native_data_count)

    @property
    def may_write(self) -> bool:
        return self._has_right(AccessRights.WRITE)

    def read(self, data_type: ChannelType) -> Command:
        if not self._has_right(AccessRights.READ):
            raise CouldNotLookError(
                msg("{name} may not be read by this user from this console", name=self.name)
            )
        request = self._channel.read(data_type, 1)
        self.send(request)
        reply = self._await(lambda message: getattr(message, "ioid", None) == request.ioid)
        if not reply.status.success:
            raise CouldNotLookError(
                msg(
                    "{name} refused the read: {reason}",
                    name=self.name,
                    reason=reply.status.description,
                )
            )
        return reply

    def put(self, value: float, seconds: float) -> "Put":
        """Sends a value. The put that it gives owns the connection from then on."""
        if self.native_type is ChannelType.ENUM:
            request = self._channel.write([int(value)], ChannelType.ENUM, 1, notify=True)
        else:
            request = self._channel.write([value], ChannelType.DOUBLE, 1, notify=True)
        self.send(request)
        return Put(self, seconds)

    def send(self, *messages: Command) -> None:
        with self._network_errors():
            self._socket.settimeout(_REPLY_SECONDS)
            self._socket.sendall(b"".join(self._circuit.send(*messages)))

    def receive(self, seconds: float) -> list[Command]:
        """Gives the messages that arrive next, or none if this time passes first."""
        with self._network_errors():
            self._socket.settimeout(seconds)
            try:
                data = self._socket.recv(4096)
            except TimeoutError:
                return []
            messages = list(self._circuit.recv(data)[0])
            for message in messages:
                if message is caproto.DISCONNECTED or isinstance(
                    message, caproto.ServerDisconnResponse
                ):
                    raise CouldNotLookError(
                        msg("The connection to {name} was lost", name=self.name)
                    )
                self._circuit.process_command(message)
        return messages

    def close(self) -> None:
        self._socket.close()

    def _create_channel(self) -> None:
        self.send(
            self._channel.version(),
            self._channel.host_name(socket.gethostname()),
            self._channel.client_name(getpass.getuser()),
            self._channel.create(),
        )
        outcomes = (caproto.CreateChanResponse, caproto.CreateChFailResponse)
        reply = self._await(lambda message: isinstance(message, outcomes))
        if isinstance(reply, caproto.CreateChFailResponse):
            raise CouldNotLookError(
                msg("The server of {name} refused the connection", name=self.name)
            )

    def _await(self, is_reply: Callable[[Command], bool]) -> Command:
        end = time.monotonic() + _REPLY_SECONDS
        while (left := end - time.monotonic()) > 0:
            for message in self.receive(left):
                if isinstance(message, caproto.ErrorResponse):
                    raise CouldNotLookError(
                        msg(
                            "{name} refused the request: {reason}",
                            name=self.name,
                            reason=_reason(message),
                        )
                    )
                if is_reply(message):
                    return message
        raise CouldNotLookError(
            msg("{name} did not answer within {seconds} s", name=self.name, seconds=_REPLY_SECONDS)
        )

    def _has_right(self, right: AccessRights) -> bool:
        rights = self._channel.access_rights
        return rights is None or bool(rights & right)

    @contextmanager
    def _network_errors(self) -> Iterator[None]:
        try:
            yield
        except (caproto.CaprotoError, OSError) as error:
            reason = os_reason(error) or str(error) or type(error).__name__
            raise CouldNotLookError(
                msg("{name} could not be reached ({reason})", name=self.name, reason=reason)
            ) from error


class Put:
    """A put that has been sent. The server replies when the record has finished processing it.

    A motor replies at the end of its move, so silence alone is no failure. The server is asked for
    an echo while the put is under way, which tells a slow record from a lost connection.
    """

    def __init__(self, connection: Connection, seconds: float) -> None:
        self._connection, self._seconds = connection, seconds
        self._sent_at = self._heard_at = time.monotonic()
        self._echo_asked_at: float | None = None

    def wait(self, seconds: float) -> bool:
        """Waits for at most this long, and tells whether the put has completed."""
        name, messages = self._connection.name, self._connection.receive(seconds)
        for message in messages:
            if isinstance(message, caproto.WriteNotifyResponse | caproto.ErrorResponse):
                if isinstance(message, caproto.ErrorResponse) or not message.status.success:
                    raise NotWrittenError(
                        msg(
                            "{name} refused the write: {reason}", name=name, reason=_reason(message)
                        )
                    )
                return True
        now = time.monotonic()
        if now - self._sent_at > self._seconds:
            raise CouldNotLookError(
                msg(
                    "{name} did not complete the write within {seconds:g} s",
                    name=name,
                    seconds=self._seconds,
                )
            )
        if messages:
            self._heard_at, self._echo_asked_at = now, None
        elif self._echo_asked_at is not None:
            if now - self._echo_asked_at > _ECHO_SECONDS:
                raise CouldNotLookError(msg("The server of {name} stopped answering", name=name))
        elif now - self._heard_at > 1:
            self._connection.send(caproto.EchoRequest())
            self._echo_asked_at = now
        return False

    def close(self) -> None:
        self._connection.close()


def _search(name: str, search_at: Sequence[Address]) -> Address:
    """Asks only the given addresses which server has the variable."""
    broadcaster, identifier = caproto.Broadcaster(caproto.CLIENT), secrets.randbelow(2**16)
    question = broadcaster.send(
        caproto.VersionRequest(0, _VERSION), caproto.SearchRequest(name, identifier, _VERSION)
    )
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        if all(_is_loopback(host) for host, _ in search_at):
            udp.bind(("127.0.0.1", 0))
        else:
            # A site may list the broadcast address of its own network.
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        udp.settimeout(_SEARCH_SECONDS)
        for _ in range(_SEARCH_TRIES):
            for address in search_at:
                udp.sendto(question, address)
            # Windows reports a search that reached no server as a reset connection.
            with suppress(TimeoutError, ConnectionResetError):
                for message in broadcaster.recv(*udp.recvfrom(caproto.MAX_UDP_RECV)):
                    if isinstance(message, caproto.SearchResponse) and message.cid == identifier:
                        host, port = caproto.extract_address(message)
                        return host, port
    raise CouldNotLookError(msg("No server answered for {name}", name=name))


def _is_loopback(host: str) -> bool:
    return ipaddress.ip_address(socket.gethostbyname(host)).is_loopback


def _reason(reply: Command) -> str:
    return str(reply.status.description)
