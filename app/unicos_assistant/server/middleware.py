"""Checks the bearer token, and limits the size of a request and the number that wait."""

import hmac

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_BYTES = 16 * 10**6
_PUBLIC_PATHS = ("/", "/health", "/docs", "/openapi.json")


class AdmissionMiddleware:
    """Admits or refuses a request before any of its body is read.

    `queue_full_note` is added to the refusal that is given while `queue_size` requests wait or run.
    """

    def __init__(
        self, app: ASGIApp, token: str, queue_size: int, queue_full_note: str = ""
    ) -> None:
        self._app, self._token = app, token.encode()
        self._free_places, self._queue_full_note = queue_size, queue_full_note

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        is_public = scope["path"] in _PUBLIC_PATHS or scope["path"].startswith("/static/")
        if is_public and scope["method"] in ("GET", "HEAD"):
            await self._app(scope, receive, send)
        elif refusal := self._refusal(Headers(scope=scope)):
            await refusal(scope, receive, send)
        else:
            self._free_places -= 1
            try:
                await self._app(scope, receive, send)
            finally:
                self._free_places += 1

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_right_token = hmac.compare_digest(given.strip().encode(), self._token)
        if scheme.lower() != "bearer" or not is_right_token:
            return JSONResponse(
                {"detail": "A bearer token is needed."}, 401, {"WWW-Authenticate": "Bearer"}
            )
        if "transfer-encoding" in headers:
            return JSONResponse({"detail": "A body needs a Content-Length."}, 411)
        if int(headers.get("content-length", 0)) > MAX_BYTES:
            return JSONResponse(
                {"detail": f"The body is larger than {MAX_BYTES // 10**6} MB."}, 413
            )
        if self._free_places <= 0:
            detail = f"The queue is full. Try again in a moment. {self._queue_full_note}".strip()
            return JSONResponse({"detail": detail}, 429, {"Retry-After": "1"})
        return None
