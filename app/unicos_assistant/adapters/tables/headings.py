"""Matches a row of headings to the fields that a caller wants: exactly first, then loosely."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from unicos_assistant.adapters.tables.dates import DATE_FORMAT
from unicos_assistant.adapters.tables.spelling import plain_words
from unicos_assistant.adapters.tables.zones import without_zone

_MAX_HEADING_CHARACTERS = 100
_ABOUT_FORMAT = re.compile(
    r"\bhh[:h]?mm(?::?ss)?\b|\(s\)|\biso ?8601\b|[(\[](?:local(?: time)?|heure locale|iso|lt)[)\]]"
    r"|(?<=[ _])locale?$|^local(?=[ _])"
)


@dataclass(frozen=True, eq=False)
class Field:
    """One meaning that a column can have. Patterns are matched against `normal_heading`."""

    name: str
    exact: Sequence[str]
    """Patterns for a whole heading, best first."""
    loose: str = ""
    """A pattern to search for in the headings that no field has matched exactly."""
    fits: Callable[[str], bool] | None = None
    """If given, one of the column's first values must pass this test."""
    is_repeatable: bool = False
    """Whether it takes every column that matches exactly, and not only the best."""


@dataclass(frozen=True)
class Layout:
    """The kind of table that a caller expects."""

    fields: Sequence[Field]
    is_complete: Callable[[Collection[str]], bool]
    """Whether a row that has headings for these fields is the heading row."""
    needs: str
    """Completes the message `no heading row with …`."""


class Match(NamedTuple):
    """The field that a column's heading was matched to."""

    field: str
    is_loose: bool = False
    has_rival: bool = False
    """Whether another column matched the same field just as well."""


@lru_cache(maxsize=4096)
def normal_heading(heading: str) -> str:
    """Returns a heading's words without case, accents, time zone or date format.

    `UTC` alone gives no words.
    """
    text = without_zone(heading)
    if DATE_FORMAT.search(text.lower()) or _ABOUT_FORMAT.search(text.lower()):
        text = _ABOUT_FORMAT.sub(" ", DATE_FORMAT.sub(" ", text.lower()))
    words = plain_words(text)
    return words if words or text != heading else heading


def match_headings(
    headings: Mapping[int, str], fields: Sequence[Field], values: Callable[[int], Sequence[str]]
) -> dict[int, Match]:
    """Returns the match of each column that has one.

    `values` gives the first few values of a column, and is called only if needed.
    """
    normal = {
        column: normal_heading(heading)
        for column, heading in headings.items()
        if len(heading) <= _MAX_HEADING_CHARACTERS
    }
    matches: dict[int, Match] = {}
    for is_loose in (False, True):
        for field in fields:
            if any(each.field == field.name for each in matches.values()):
                continue
            ranked = sorted(
                (not values(column), rank, column)
                for column, heading in normal.items()
                if column not in matches
                and (rank := _rank(field, heading, is_loose=is_loose)) is not None
                and _fits(field, values(column))
            )
            if field.is_repeatable and not is_loose:
                matches |= {column: Match(field.name) for *_, column in ranked}
            elif ranked:
                has_rival = len(ranked) > 1 and ranked[1][:2] == ranked[0][:2]
                matches[ranked[0][2]] = Match(field.name, is_loose, has_rival)
    return matches


@lru_cache(maxsize=16_384)
def _rank(field: Field, heading: str, *, is_loose: bool) -> int | None:
    if is_loose:
        return 0 if field.loose and re.search(field.loose, heading) else None
    return next((n for n, each in enumerate(field.exact) if re.fullmatch(each, heading)), None)


def _fits(field: Field, values: Sequence[str]) -> bool:
    return field.fits is None or not values or any(map(field.fits, values))
