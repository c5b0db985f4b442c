"""Gives each server the secret that was configured for it, and no other.

Settings come in layers (site, user, environment, command line), and a higher layer can change an
address while a lower one supplies the secret. So loading records which servers each secret was
meant for, and the functions here hand a secret out only for those.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from unicos_assistant.adapters.config import secrets
from unicos_assistant.adapters.config.locks import Lock, is_locked, lock_on
from unicos_assistant.adapters.config.settings import (
    LogbookSettings,
    MattermostSettings,
    ModelSettings,
    PlantSettings,
    SecretScope,
    ServerSettings,
    Settings,
)
from unicos_assistant.adapters.config.toml_files import Document
from unicos_assistant.domain.addresses import Endpoint, check_may_carry_credential, endpoint_of
from unicos_assistant.domain.errors import BadInputError


class _Secret(NamedTuple):
    table: str
    address_key: str
    file_key: str
    variable: str
    noun: str
    read: Callable[[str, Path | None], str]


_ADDON = _Secret(
    "plant", "sources", "token_file", secrets.ADDON_TOKEN, "the add-on's token", secrets.read_token
)
_MODEL = _Secret(
    "model", "url", "token_file", secrets.MODEL_TOKEN, "the model's token", secrets.read_token
)
_CHAT = _Secret(
    "mattermost", "url", "token_file", secrets.CHAT_TOKEN, "Mattermost's token", secrets.read_token
)
_LOGBOOK = _Secret(
    "logbook",
    "url",
    "password_file",
    secrets.LOGBOOK_PASSWORD,
    "the logbook's password",
    secrets.read_secret,
)
_SECRETS = (_ADDON, _MODEL, _CHAT, _LOGBOOK)


def addon_token(settings: PlantSettings, url: str) -> str:
    """Returns the token for one add-on, or an empty text if none was configured for it.

    Like the functions below, it raises `BadInputError` if the secret cannot be read, or would
    travel unencrypted to another machine.
    """
    return _read(_ADDON, settings, url)


def model_token(settings: ModelSettings) -> str:
    return _read(_MODEL, settings, settings.url)


def logbook_password(settings: LogbookSettings) -> str:
    return _read(_LOGBOOK, settings, settings.url)


def chat_token(settings: MattermostSettings) -> str:
    """Returns Mattermost's token.

    Its REST API is of no use without one, so a withheld token is an error.
    """
    token = _read(_CHAT, settings, settings.url)
    if not token and (reason := _why_withheld(_CHAT, settings, settings.url)):
        raise BadInputError(reason)
    return token


def chat_webhook(settings: MattermostSettings) -> str:
    """Returns the webhook's address, which is its own secret. No variable replaces a locked one."""
    is_fixed = settings.webhook_file and is_locked("mattermost.webhook_file")
    variable = "" if is_fixed else secrets.CHAT_WEBHOOK
    if address := secrets.read_token(variable, settings.webhook_file):
        check_may_carry_credential(address, "Mattermost's webhook")
    return address


def withheld_secrets(settings: Settings, table: str) -> list[str]:
    """Explains, for each address in a table of the settings, a secret that it will not be sent."""
    reasons = []
    for secret in _SECRETS:
        if secret.table == table:
            server = getattr(settings, table)
            for url in _urls(getattr(server, secret.address_key)):
                reasons.append(_why_withheld(secret, server, url))
    return [reason for reason in reasons if reason]


def with_scopes(settings: Settings, layers: Sequence[Document], locks: Sequence[Lock]) -> Settings:
    """Notes in freshly loaded settings which servers each of their secrets was configured for."""
    servers = {
        secret.table: getattr(settings, secret.table).with_scope(_scope(secret, layers, locks))
        for secret in _SECRETS
    }
    return settings.model_copy(update=servers)


def with_site_scopes(settings: Settings, configured: Settings, locks: Sequence[Lock]) -> Settings:
    """Keeps the site's secrets with the site's servers, in settings that a program made.

    These are a secret in a variable, and a secret's file that a lock has put there.
    """
    servers = {}
    for secret in _SECRETS:
        own, site = getattr(settings, secret.table), getattr(configured, secret.table)
        scope = own.scope
        if getattr(site, secret.file_key) and lock_on(f"{secret.table}.{secret.file_key}", locks):
            scope = SecretScope(site.scope.file or scope.file, site.scope.variable)
        elif scope.variable is None:
            scope = scope._replace(variable=site.scope.variable)
        servers[secret.table] = own.with_scope(scope)
    return settings.model_copy(update=servers)


def endpoints_of(addresses: str | Sequence[str]) -> frozenset[Endpoint]:
    return frozenset(filter(None, map(endpoint_of, _urls(addresses))))


def _scope(secret: _Secret, layers: Sequence[Document], locks: Sequence[Lock]) -> SecretScope:
    """Finds the servers that a secret is for. A file is for the address in force in the layer that names it.

    Nothing tells who set a variable, so it is taken to be for the address of the lowest layer that
    gives one. With no address in any layer, both are for whichever the command line gives.
    """

    def table_in(document: Document) -> Document:
        table = document.get(secret.table)
        return table if isinstance(table, dict) else {}

    def endpoints(document: Document) -> frozenset[Endpoint]:
        return endpoints_of(table_in(document).get(secret.address_key, ()))

    def in_force(level: int) -> frozenset[Endpoint] | None:
        nearest_first = [*reversed(layers[: level + 1]), *layers[level + 1 :]]
        return next(filter(None, map(endpoints, nearest_first)), None)

    def names_file(document: Document) -> bool:
        return secret.file_key in table_in(document)

    file_lock = lock_on(f"{secret.table}.{secret.file_key}", locks)
    if file_lock and names_file(file_lock.document):
        return SecretScope(file=endpoints(file_lock.document) or in_force(0), variable=frozenset())
    if address_lock := lock_on(f"{secret.table}.{secret.address_key}", locks):
        locked = endpoints(address_lock.document)
        return SecretScope(file=locked, variable=locked)
    level = max((level for level, layer in enumerate(layers) if names_file(layer)), default=0)
    return SecretScope(file=in_force(level), variable=in_force(0))


def _urls(addresses: str | Sequence[str]) -> list[str]:
    given = addresses.split(",") if isinstance(addresses, str) else addresses
    return [each.strip() for each in given if "://" in each]


def _places(secret: _Secret, server: ServerSettings, url: str) -> tuple[str, Path | None]:
    """Returns the variable and the file from which this server's secret may be read."""
    endpoint, scope = endpoint_of(url), server.scope
    has_variable = scope.variable is None or endpoint in scope.variable
    has_file = scope.file is None or endpoint in scope.file
    return (
        secret.variable if has_variable else "",
        getattr(server, secret.file_key) if has_file else None,
    )


def _read(secret: _Secret, server: ServerSettings, url: str) -> str:
    value = secret.read(*_places(secret, server, url))
    if value:
        check_may_carry_credential(url, secret.noun)
    return value


def _why_withheld(secret: _Secret, server: ServerSettings, url: str) -> str:
    variable, path = _places(secret, server, url)
    if path or secrets.read_secret(variable, None):
        return ""
    if not (getattr(server, secret.file_key) or secrets.read_secret(secret.variable, None)):
        return ""
    return (
        f"{endpoint_of(url)}: {secret.noun} was configured for another server, so it is not sent "
        f"here; set {secret.table}.{secret.file_key} together with this address"
    )
