"""HTTP that tells a request which never left from one whose reply was lost.

No message here holds more of an address than its host: a webhook's path is its secret.
"""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3

from unicos_assistant.domain.addresses import check_may_carry_credential
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError

_MOST_BYTES = 64 * 10**6


class NotReachedError(CouldNotLookError):
    """Nothing was sent, so trying again is safe."""


class NoReplyError(CouldNotLookError):
    """The server may have acted on the request."""


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    content: bytes

    def json(self) -> Any:  # noqa: ANN401
        """None if it is not JSON."""
        try:
            return json.loads(self.content)
        except (ValueError, RecursionError):
            return None


@dataclass(frozen=True)
class HttpClient:
    url: str = field(repr=False)
    certificate: Path | None = None
    timeout: float = 10
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable:
            raise BadInputError(
                "A server's address must start with http:// or https:// and a host."
            )
        if parts.username is not None:
            check_may_carry_credential(self.url, "the password in its address")
        if self.certificate and not self.certificate.exists():
            raise BadInputError(f"{self.certificate}: no such certificate file")

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def ask(self, method: str, path: str = "", **options: Any) -> Response:  # noqa: ANN401
        deadline = time.monotonic() + self.timeout
        with requests.Session() as session:
            session.trust_env = False  # A proxy variable would send the token to the proxy.
            try:
                with session.request(
                    method,
                    self.url.rstrip("/") + path,
                    headers=dict(self.headers),
                    timeout=self.timeout,
                    allow_redirects=False,
                    stream=True,
                    verify=str(self.certificate) if self.certificate else True,
                    **options,
                ) as response:
                    return Response(
                        response.status_code, response.headers, _body(response, deadline)
                    )
            except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
                raise self._failure(error) from None

    def _failure(self, error: BaseException) -> CouldNotLookError:
        causes = [error]
        while deeper := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(deeper)
        if any(hasattr(each, "verify_code") for each in causes) or "WRONG_VERSION" in str(
            causes[-1]
        ):
            return NotReachedError(f"the TLS certificate of {self.host} was not accepted")
        if any(isinstance(each, urllib3.exceptions.ConnectTimeoutError) for each in causes):
            reason = getattr(causes[-1], "strerror", None) or "no answer"
            return NotReachedError(f"{self.host} could not be reached ({reason})")
        if isinstance(causes[-1], TimeoutError):
            return NoReplyError(f"{self.host} did not answer within {self.timeout:g} s")
        return NoReplyError(f"the reply of {self.host} was cut off")


def _body(response: requests.Response, deadline: float) -> bytes:
    """The timeout of requests starts anew with each byte."""
    content = bytearray()
    while piece := response.raw.read1(1 << 18, decode_content=True):
        content += piece
        if time.monotonic() > deadline or len(content) > _MOST_BYTES:
            raise TimeoutError
    return bytes(content)
