"""Puts what a view shows into the language of its answer."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias, TypeVar

from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.text import Language, rendered, translated

Translator: TypeAlias = Callable[[str], str]

_Value = TypeVar("_Value")


def in_language(value: _Value, language: Language) -> _Value:
    """Returns the value with every message in it rendered in that language."""
    return translated(value, catalogue(language))


def translator(language: Language) -> Translator:
    """Returns a function that renders one message in that language, and leaves other text alone."""
    return partial(rendered, catalogue=catalogue(language))
