"""Compares the addresses of servers, and decides whether a credential may be sent to one."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

_THE_TOKEN = msg("the token")
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Endpoint(NamedTuple):
    """The server that a URL leads to. Two spellings of one server give equal values."""

    scheme: str
    host: str
    port: int

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        if self.port == _DEFAULT_PORTS[self.scheme]:
            return f"{self.scheme}://{host}"
        return f"{self.scheme}://{host}:{self.port}"


def endpoint_of(url: str) -> Endpoint | None:
    """Returns the URL's server, or None if the text is not a usable http or https URL."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    # HTTP libraries end the host at a backslash and urlsplit does not, so they would disagree.
    if parts.scheme not in _DEFAULT_PORTS or not host or port == 0 or "\\" in parts.netloc:
        return None
    if host == "localhost":
        host = "127.0.0.1"
    return Endpoint(parts.scheme, host, port or _DEFAULT_PORTS[parts.scheme])


def check_may_carry_credential(url: str, credential: str = _THE_TOKEN) -> None:
    """Raises `BadInputError` unless the URL uses HTTPS or stays on this machine.

    The message names only the server, because the rest of a URL can itself be a secret.
    """
    endpoint = endpoint_of(url)
    if endpoint is None:
        raise BadInputError(
            msg(
                "The address for {credential} is not an http:// or https:// address",
                credential=credential,
            )
        )
    if endpoint.scheme != "https" and not endpoint.is_loopback:
        raise BadInputError(
            msg(
                "{endpoint}: {credential} is not sent unencrypted to another machine; use an "
                "https:// address",
                endpoint=endpoint,
                credential=credential,
            )
        )
