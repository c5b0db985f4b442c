"""The commands `serve` and `mcp`."""

import socket
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli.output import PlantOption, complain, plants_of
from unicos_assistant.domain.addresses import endpoint_of
from unicos_assistant.domain.errors import BadInputError


def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    host: Annotated[
        str, typer.Option(help="Beyond loopback, it needs --certificate or --behind-proxy.")
    ] = "127.0.0.1",
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its private key, if not in the same file.")
    ] = None,
    behind_proxy: Annotated[
        bool,
        typer.Option("--behind-proxy", help="Only a TLS proxy or a container's host reaches it."),
    ] = False,
    queue: Annotated[
        int, typer.Option(min=1, max=1000, help="Requests that may wait or run.")
    ] = 40,
    plant: PlantOption = None,
) -> None:
    """Serve the assistant over REST."""
    _check_extra("fastapi_offline")
    _check_encryption(host, certificate, key, is_behind_proxy=behind_proxy)
    import uvicorn

    from unicos_assistant.adapters.config.locations import home
    from unicos_assistant.adapters.config.secrets import SERVICE_TOKEN
    from unicos_assistant.assistant.assistant import Assistant
    from unicos_assistant.server.rest import application
    from unicos_assistant.server.tokens import service_token
    from unicos_assistant.services.assembly import build_services

    token = service_token(home() / "token")
    with Assistant(build_services(plants=plants_of(context, plant))) as assistant:
        try:
            listener = socket.create_server((host, port))
        except OSError as error:
            raise BadInputError(f"{host}:{port}: {error.strerror}") from error
        assistant.warm_up(fully=True)
        scheme = "https" if certificate else "http"
        complain(
            f"Serving on {scheme}://{host}:{listener.getsockname()[1]} with the token of "
            f"{SERVICE_TOKEN}, or else {home() / 'token'}"
        )
        config = uvicorn.Config(
            application(assistant, token, queue),
            log_level="warning",
            ws="none",
            ssl_certfile=certificate,
            ssl_keyfile=key,
        )
        uvicorn.Server(config).run([listener])


def mcp(context: typer.Context, plant: PlantOption = None) -> None:
    """Offer the assistant's tools to an MCP client, on standard input and output."""
    _check_extra("mcp")
    from unicos_assistant.server.mcp_tools import mcp_server
    from unicos_assistant.services.assembly import build_services

    mcp_server(build_services(plants=plants_of(context, plant))).run()


def _check_encryption(
    host: str, certificate: Path | None, key: Path | None, *, is_behind_proxy: bool
) -> None:
    """Every client sends the bearer token, which must not cross a network unencrypted."""
    import ssl

    if certificate:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, key, password="")
        except ssl.SSLError as error:
            raise BadInputError(
                f"{certificate}: not a PEM certificate with a matching, unencrypted key"
            ) from error
        except OSError as error:
            names = " or ".join(str(path) for path in (certificate, key) if path)
            raise BadInputError(f"{names}: {error.strerror}") from error
        return
    if key:
        raise BadInputError("--key needs --certificate.")
    endpoint = endpoint_of(f"http://{host}")
    if not (is_behind_proxy or (endpoint and endpoint.is_loopback)):
        raise BadInputError(
            f"--host {host}: clients would send the token unencrypted; "
            "give --certificate, or --behind-proxy if a TLS proxy stands in front"
        )


def _check_extra(module: str) -> None:
    if not find_spec(module):
        raise BadInputError("This command needs the extra `server`, which is not installed.")
