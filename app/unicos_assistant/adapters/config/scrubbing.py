"""Removes secrets from a text before it is stored or sent."""

from contextlib import suppress

from unicos_assistant.adapters.config.locations import home
from unicos_assistant.adapters.config.secrets import (
    ADDON_TOKEN,
    CHAT_TOKEN,
    CHAT_WEBHOOK,
    LOGBOOK_PASSWORD,
    MODEL_TOKEN,
    SERVICE_TOKEN,
    read_secret,
)
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.passwords import REMOVED, without_passwords


def scrubbed(text: str, settings: Settings) -> str:
    """Removes typed passwords, and the configured secrets, which a server may repeat in an error."""
    places = {
        CHAT_TOKEN: settings.mattermost.token_file,
        CHAT_WEBHOOK: settings.mattermost.webhook_file,
        LOGBOOK_PASSWORD: settings.logbook.password_file,
        SERVICE_TOKEN: home() / "token",
        MODEL_TOKEN: settings.model.token_file,
        ADDON_TOKEN: settings.plant.token_file,
    }
    for variable, path in places.items():
        with suppress(BadInputError):
            secret = read_secret(variable, path)
            secret = secret.rstrip("/").rpartition("/")[2] if variable == CHAT_WEBHOOK else secret
            text = text.replace(secret, REMOVED) if len(secret) > 3 else text
    return without_passwords(text)
