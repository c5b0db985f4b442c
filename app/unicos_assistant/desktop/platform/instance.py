"""Keeps to one panel for each desktop login, and lets other programs of that login send it commands."""

import base64
import getpass
import hashlib
import json
import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from unicos_assistant.adapters.config import locations
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError

_WAIT_MS = 3000
_MAX_ATTACHMENT_BYTES = 20 * 10**6
_MAX_MESSAGE_BYTES = 2 * _MAX_ATTACHMENT_BYTES


def _private_folder() -> Path:
    parent = os.environ.get("XDG_RUNTIME_DIR", "")
    base = Path(parent if parent and os.access(parent, os.W_OK) else tempfile.gettempdir())
    owner = getpass.getuser() if sys.platform == "win32" else os.getuid()
    folder = base / f"{locations.APPLICATION}-{owner}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if sys.platform != "win32" and (status.st_uid != owner or status.st_mode & 0o077):
        raise CouldNotLookError(f"{folder} is open to other users. Remove it, and start again.")
    return folder


def _address() -> Path:
    login = os.fsencode(f"{locations.login()}\0{locations.home().resolve()}")
    return _private_folder() / hashlib.sha256(login).hexdigest()[:12]


def _server_name(address: Path) -> str:
    return f"{locations.APPLICATION}-{address.name}" if sys.platform == "win32" else str(address)


def tell_panel(message: dict[str, str], attachment: Path | None = None) -> bool:
    """Sends a message to this login's panel, and returns whether there was one to take it.

    It blocks for a few seconds at most. The attachment travels in the message, so its file may be
    removed as soon as this returns.
    """
    if attachment:
        message = message | {"attachment": base64.b64encode(_read_attachment(attachment)).decode()}
    socket = QLocalSocket()
    socket.connectToServer(_server_name(_address()))
    if not socket.waitForConnected(_WAIT_MS):
        return False
    socket.write(json.dumps(message).encode() + b"\n")
    while socket.bytesToWrite() and socket.waitForBytesWritten(_WAIT_MS):
        pass
    if not (socket.bytesAvailable() or socket.waitForReadyRead(_WAIT_MS)):
        raise CouldNotLookError("The panel is running but does not answer.")
    return True


def _read_attachment(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_ATTACHMENT_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from error
    if len(content) > _MAX_ATTACHMENT_BYTES:
        raise BadInputError(f"{path}: larger than the limit of {_MAX_ATTACHMENT_BYTES // 10**6} MB")
    return content


class Instance(QObject):
    """Holds the lock that makes this the login's one panel, and listens on its private socket."""

    received = Signal(dict)

    def __init__(self) -> None:
        super().__init__()
        self._address = _address()
        self._lock = QLockFile(f"{self._address}.lock")
        self._lock.setStaleLockTime(0)  # A lock is stale only once its process has gone.
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._on_connection)

    def claim(self) -> bool:
        """Takes the lock and starts listening, or returns False if this login already has a panel."""
        if not self._lock.tryLock(0):
            return False
        QLocalServer.removeServer(_server_name(self._address))
        if not self._server.listen(_server_name(self._address)):
            raise CouldNotLookError(f"{self._address}: {self._server.errorString()}")
        return True

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _on_connection(self) -> None:
        socket = self._server.nextPendingConnection()
        socket.setReadBufferSize(_MAX_MESSAGE_BYTES)
        socket.readyRead.connect(lambda: self._on_readable(socket))
        socket.disconnected.connect(socket.deleteLater)

    def _on_readable(self, socket: QLocalSocket) -> None:
        if not socket.canReadLine():
            return
        try:
            message = dict(json.loads(bytes(socket.readLine().data())))
        except (ValueError, TypeError, RecursionError):
            socket.abort()
            return
        socket.write(b"ok\n")
        socket.flush()
        self.received.emit(message)
