"""Turns the colours that code writes into the profile's colour words."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from unicos_assistant.adapters.tables.files import text_of
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Colour

_ENTRY = re.compile(r'^"([^"\n]+)" +(?:N +)?(.+)$', re.MULTILINE)
_FIRST_COLOUR = re.compile(
    r'([{\[])\s*(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)|"([^"]+)"'
)
_MAX_SHADE_DISTANCE = 100
_DATABASE_PATTERNS = ("colorDB/*", "*/colorDB/*", "../colorDB/*", "../../colorDB/*")
_MAX_ALIASES = 8
_MAX_BYTES = 5 * 10**6


def _definitions_in(path: Path) -> dict[str, str]:
    if path.is_file() and path.stat().st_size < _MAX_BYTES:
        with suppress(BadInputError):  # A file that is not text defines no colour.
            return dict(_ENTRY.findall(text_of(path.read_bytes())))
    return {}


class ColourDatabase:
    """Holds the colours that a project's `colorDB` files define.

    A blinking colour counts as the first of its colours.
    """

    def __init__(self, roots: Iterable[Path], profile: Profile) -> None:
        self._profile = profile
        self._definitions: dict[str, str] = {}
        for root in roots:
            paths = (path for pattern in _DATABASE_PATTERNS for path in root.glob(pattern))
            for path in sorted(paths):
                self._definitions = _definitions_in(path) | self._definitions

    def word_for(self, colour: str) -> Colour | None:
        """Returns the profile's word for a colour's name or RGB value, or None if none is close."""
        for _ in range(_MAX_ALIASES):
            match = _FIRST_COLOUR.search(self._definitions.get(colour, colour))
            if match is None:
                return next((each for each in Colour if each == colour.lower()), None)
            bracket, *components, alias = match.groups()
            if not alias:
                scale = 2.55 if bracket == "[" else 1  # Square brackets hold percentages.
                return self._nearest([float(each) * scale for each in components])
            colour = alias
        return None

    def _nearest(self, shade: list[float]) -> Colour | None:
        distance, word = min(
            (math.dist(shade, each), word)
            for word, paint in self._profile.palette.items()
            for each in paint.shades
        )
        return word if distance < _MAX_SHADE_DISTANCE else None
