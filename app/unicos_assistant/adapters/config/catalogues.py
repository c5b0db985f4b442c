"""Loads the translations of the product's messages.

Each folder of the package keeps the messages of its own modules in a gettext file, such as `fr.po`.
"""

import io
import logging
from collections.abc import Iterator
from functools import cache
from gettext import GNUTranslations
from pathlib import Path

from unicos_assistant.adapters.config.locations import PACKAGE, RESOURCES
from unicos_assistant.domain.text import ENGLISH, Catalogue, Language


def catalogue_files(language: Language) -> Iterator[Path]:
    yield from sorted({*PACKAGE.rglob(f"{language}.po"), *RESOURCES.glob(f"{language}.po")})


@cache
def catalogue(language: Language) -> Catalogue:
    """Returns all of a language's messages. English needs no file, since it gives the ids.

    If the files cannot be loaded it returns English, so that no answer is lost to a translation,
    least of all the emergency number.
    """
    if language == "en":
        return ENGLISH
    try:
        return _compiled(language)
    except Exception:
        logging.getLogger(__name__).exception("The %s messages could not be loaded", language)
        return ENGLISH


def _compiled(language: Language) -> Catalogue:
    from babel.messages import mofile, pofile  # noqa: PLC0415 - only French needs it

    merged, *others = (
        pofile.read_po(io.BytesIO(path.read_bytes())) for path in catalogue_files(language)
    )
    for other in others:
        for message in other:
            if message.id:
                merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    compiled.seek(0)
    return GNUTranslations(compiled)
