"""Turns the colours that code writes into the profile's colour words."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Colour
from unicos_assistant.tables.files import text_of

_ENTRY = re.compile(r'^"([^"\n]+)" +(?:N +)?(.+)$', re.MULTILINE)
_FIRST_COLOUR = re.compile(
    r'([{\[])\s*(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)|"([^"]+)"'
)
_MAX_SHADE_DISTANCE = 100
_MAX_ALIASES = 8
_MAX_BYTES = 5 * 10**6


class ColourDatabase:
    """A blinking colour counts as its first."""

    def __init__(self, roots: Iterable[Path], profile: Profile) -> None:
        self._profile = profile
        self._definitions: dict[str, str] = {}
        for root in roots:
            for path in sorted(
                each
                for pattern in ("colorDB/*", "*/colorDB/*", "../colorDB/*", "../../colorDB/*")
                for each in root.glob(pattern)
            ):
                if path.is_file() and path.stat().st_size < _MAX_BYTES:
                    with suppress(BadInputError):  # A file that is not text defines no colour.
                        found = dict(_ENTRY.findall(text_of(path.read_bytes())))
                        self._definitions = found | self._definitions

    def word_for(self, colour: str) -> Colour | None:
        for _ in range(_MAX_ALIASES):
            match = _FIRST_COLOUR.search(self._definitions.get(colour, colour))
            if match is None:
                return next((each for each in Colour if each == colour.lower()), None)
            if not match[5]:
                return self._nearest(
                    [float(part) * (2.55 if match[1] == "[" else 1) for part in match.groups()[1:4]]
                )
            colour = match[5]
        return None

    def _nearest(self, shade: list[float]) -> Colour | None:
        distance, word = min(
            (math.dist(shade, each), word)
            for word, paint in self._profile.palette.items()
            for each in paint.shades
        )
        return word if distance < _MAX_SHADE_DISTANCE else None
