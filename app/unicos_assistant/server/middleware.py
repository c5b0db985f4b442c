"""Checks the bearer token, and limits the size of a request and the number that wait."""

import hmac
import os
import secrets
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from unicos_assistant.adapters.config.secrets import SERVICE_TOKEN, read_token
from unicos_assistant.adapters.private_files import make_private_file
from unicos_assistant.domain.errors import BadInputError

MOST_BYTES = 16 * 10**6
_OPEN = ("/", "/health", "/docs", "/openapi.json")


def token_of(path: Path) -> str:
    """From the environment, or from a file that only the user can read. One is made if there is neither."""
    if not os.environ.get(SERVICE_TOKEN):
        try:
            if not path.exists():
                make_private_file(path)
                path.write_text(secrets.token_urlsafe(32))
            if os.name == "posix" and path.stat().st_mode & 0o077:
                raise BadInputError(f"{path}: others can read this token; chmod 600 it")
        except OSError as error:
            raise BadInputError(f"{path}: {error.strerror}") from error
    if not (token := read_token(SERVICE_TOKEN, path)):
        raise BadInputError(f"{path}: the token is empty")
    return token


class Doorman:
    """It decides before a byte of the body is read. `if_full` is added to the refusal of a full queue."""

    def __init__(self, app: ASGIApp, token: str, most_waiting: int, if_full: str = "") -> None:
        self._if_full = if_full
        self._app, self._token, self._room = app, token.encode(), most_waiting

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_open = scope["path"] in _OPEN or scope["path"].startswith("/static/")
        if is_open and scope["method"] in ("GET", "HEAD"):
            await self._app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope)):
            await refusal(scope, receive, send)
        else:
            self._room -= 1
            try:
                await self._app(scope, receive, send)
            finally:
                self._room += 1

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(
            given.strip().encode(), self._token
        ):
            return JSONResponse(
                {"detail": "A bearer token is needed."}, 401, {"WWW-Authenticate": "Bearer"}
            )
        if "transfer-encoding" in headers:
            return JSONResponse({"detail": "A body needs a Content-Length."}, 411)
        if int(headers.get("content-length", 0)) > MOST_BYTES:
            return JSONResponse(
                {"detail": f"The body is larger than {MOST_BYTES // 10**6} MB."}, 413
            )
        if self._room <= 0:
            detail = f"The queue is full. Try again in a moment. {self._if_full}".strip()
            return JSONResponse({"detail": detail}, 429, {"Retry-After": "1"})
        return None
