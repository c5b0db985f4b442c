"""Puts what a view shows into the language of its answer."""

from typing import TypeVar

from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.text import Language, translated

_Value = TypeVar("_Value")


def in_language(value: _Value, language: Language) -> _Value:
    """Returns the value with every message in it rendered in that language."""
    return translated(value, catalogue(language))
