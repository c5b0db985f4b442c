"""A key combination, as typed in the settings."""

import re
from dataclasses import dataclass

from unicos_assistant.domain.errors import CouldNotLookError

MODIFIERS = ("Ctrl", "Alt", "Shift", "Super")
_SYNONYMS = {"Control": "Ctrl", "Win": "Super", "Meta": "Super"}
_KEY_ALONE = re.compile("F([1-9]|1[0-9]|2[0-4])|Pause|Print")
_KEY_WITH_MODIFIER = re.compile("[A-Z0-9]|Space")


@dataclass(frozen=True)
class Hotkey:
    """A key with its modifiers, which starts a capture from any window."""

    modifiers: frozenset[str]
    key: str

    @classmethod
    def parse(cls, text: str) -> "Hotkey":
        words = [word.capitalize() for word in re.split(r"[\s+-]+", text.strip())]
        *held, key = (_SYNONYMS.get(word, word) for word in words)
        if not set(held) <= set(MODIFIERS):
            raise ValueError(f"the modifiers are {', '.join(MODIFIERS)}")
        if _KEY_WITH_MODIFIER.fullmatch(key):
            if set(held) <= {"Shift"}:
                raise ValueError("that would take the key away from typing; add Ctrl or Super")
        elif not _KEY_ALONE.fullmatch(key):
            raise ValueError("end with a letter, a digit, Space, F1 to F24, Pause or Print")
        return cls(frozenset(held), key)

    def __str__(self) -> str:
        return "+".join([*(name for name in MODIFIERS if name in self.modifiers), self.key])


class HotkeyTakenError(CouldNotLookError):
    """Another program has already registered the key combination."""

    def __init__(self, hotkey: Hotkey) -> None:
        super().__init__(
            f"Another program has {hotkey}. Set capture.hotkey in the settings to a free key."
        )
