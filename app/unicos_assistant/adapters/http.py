"""The one HTTP client, for the add-on, the chat and logbook servers, and a model's server.

It ignores proxy variables and follows no redirect, so a credential goes only to the configured
address. Its errors tell a request that never left from one whose reply was lost. They hold no more
of an address than its host, because a webhook's path is its secret.
"""

import json
import time
import weakref
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.addresses import check_may_carry_credential
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.text import msg

MAX_REPLY_BYTES = 64 * 10**6
_CHUNK_BYTES = 1 << 18
_NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError)


class HttpFailure(Enum):
    """The way in which a request failed, for a caller that words it or reacts to it itself."""

    TLS = auto()
    TIMEOUT = auto()
    CONNECTION = auto()
    DROPPED = auto()
    """The server closed the connection before it began to reply."""
    CUT_OFF = auto()
    TOO_LARGE = auto()


class HttpError(CouldNotLookError):
    """A request that got no complete reply. `reason` is the system's own, such as a refusal."""

    def __init__(
        self, message: str, failure: HttpFailure = HttpFailure.CONNECTION, reason: str = ""
    ) -> None:
        super().__init__(message)
        self.failure, self.reason = failure, reason


class NotReachedError(HttpError):
    """Nothing was sent, so trying again is safe."""


class NoReplyError(HttpError):
    """The server may have acted on the request."""


@dataclass(frozen=True)
class Response:
    """A reply that has been read to its end, whatever its status."""

    status: int
    headers: Mapping[str, str]
    content: bytes

    def json(self) -> Any:  # noqa: ANN401
        """Returns the content as JSON, or None if it is not JSON."""
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            return None


class HttpClient:
    """Sends requests to one server. Any thread may call it.

    By default each request has a new connection: on one that is reused, a request that never left
    cannot be told from one whose reply was lost. A caller that only reads may ask for `keep_alive`.
    """

    def __init__(
        self,
        url: str,
        certificate: Path | None = None,
        timeout: float = 10,
        headers: Mapping[str, str] | None = None,
        *,
        keep_alive: bool = False,
    ) -> None:
        _check_address(url)
        if certificate and not certificate.exists():
            raise BadInputError(msg("{path}: no such certificate file", path=certificate))
        self.host = urlsplit(url).netloc.rpartition("@")[2]
        self.url, self._certificate = url.rstrip("/"), certificate
        self._timeout, self._headers = timeout, dict(headers or {})
        self._session = _new_session() if keep_alive else None
        if self._session:
            weakref.finalize(self, self._session.close)

    def ask(
        self,
        method: str,
        path: str = "",
        *,
        timeout: float | None = None,
        **options: Any,  # noqa: ANN401
    ) -> Response:
        """Sends a request and reads its whole reply, or raises `HttpError`.

        The `options` are those of `requests`, such as `json` and `files`.
        """
        seconds = timeout or self._timeout
        deadline = time.monotonic() + seconds
        try:
            with self.stream(method, path, timeout=seconds, **options) as response:
                content = self._read(response, deadline)
        except _NETWORK_ERRORS as error:
            raise self._error_for(error, seconds) from None
        return Response(response.status_code, response.headers, content)

    @contextmanager
    def stream(
        self,
        method: str,
        path: str = "",
        *,
        timeout: float | None = None,
        **options: Any,  # noqa: ANN401
    ) -> Iterator[requests.Response]:
        """Sends a request, and leaves its reply for the caller to read as it arrives.

        With no `timeout` it waits for ever. It raises `HttpError` if no reply begins.
        """
        with ExitStack() as opened:
            session = self._session or opened.enter_context(_new_session())
            try:
                response = session.request(
                    method,
                    self.url + path,
                    headers=self._headers,
                    timeout=timeout,
                    allow_redirects=False,
                    stream=True,
                    verify=str(self._certificate) if self._certificate else True,
                    **options,
                )
            except _NETWORK_ERRORS as error:
                raise self._error_for(error, timeout or 0) from None
            yield opened.enter_context(response)

    def _read(self, response: requests.Response, deadline: float) -> bytes:
        """Checks the deadline itself, because the timeout of `requests` starts anew with each byte."""
        content = bytearray()
        while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
            content += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(content) > MAX_REPLY_BYTES:
                raise NoReplyError(
                    msg(
                        "the reply of {host} is larger than {megabytes} MB",
                        host=self.host,
                        megabytes=MAX_REPLY_BYTES // 10**6,
                    ),
                    HttpFailure.TOO_LARGE,
                )
        return bytes(content)

    def _error_for(self, error: BaseException, seconds: float) -> HttpError:
        causes = [error]
        while deeper := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(deeper)
        root, failure = causes[-1], _failure_of(error)
        reason = os_reason(root) or str(root)[:120]
        if any(hasattr(each, "verify_code") for each in causes) or "WRONG_VERSION" in str(root):
            message = msg("the TLS certificate of {host} was not accepted", host=self.host)
            return NotReachedError(message, HttpFailure.TLS)
        # urllib3 counts a refused connection and an unknown name as kinds of this error.
        if any(isinstance(each, urllib3.exceptions.ConnectTimeoutError) for each in causes):
            cause = os_reason(root) or msg("no answer")
            return NotReachedError(
                msg("{host} could not be reached ({cause})", host=self.host, cause=cause),
                failure,
                reason,
            )
        if isinstance(root, TimeoutError):
            message = msg(
                "{host} did not answer within {seconds:g} s", host=self.host, seconds=seconds
            )
            return NoReplyError(message, HttpFailure.TIMEOUT)
        return NoReplyError(msg("the reply of {host} was cut off", host=self.host), failure, reason)


def _new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # A proxy variable would send the token to the proxy.
    return session


def _check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise BadInputError(
            msg("A server's address must start with http:// or https:// and a host.")
        )
    if parts.username is not None:
        check_may_carry_credential(url, msg("the password in its address"))


def _failure_of(error: BaseException) -> HttpFailure:
    if isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError):
        return HttpFailure.TIMEOUT
    if isinstance(error, requests.exceptions.SSLError):
        return HttpFailure.TLS
    # Until the reply begins, `requests` wraps urllib3's errors in its own.
    if isinstance(error, urllib3.exceptions.HTTPError):
        return HttpFailure.CUT_OFF
    if any(isinstance(each, urllib3.exceptions.ProtocolError) for each in error.args):
        return HttpFailure.DROPPED
    return HttpFailure.CONNECTION
