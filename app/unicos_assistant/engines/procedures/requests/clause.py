"""Holds the words of one step, from which each rule takes what it understands."""

import re

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.search.words import folded_by_letter


class NotUnderstoodError(BadInputError):
    """A request that the rules cannot read. A language model may still be able to draft it."""


class Clause:
    """The words of one step. `typed` is all of them, and `left` is those that no rule has taken yet."""

    def __init__(self, typed: str) -> None:
        self.typed = self.left = " ".join(typed.split()).strip(" .,!?")

    def has(self, pattern: str) -> bool:
        return self._search(pattern) is not None

    def take(self, pattern: str) -> list[str]:
        """Removes the first match, and gives it and its groups as typed. Empty if there is none."""
        if not (match := self._search(pattern)):
            return []
        taken = [self.left[slice(*match.span(group))] for group in range(match.re.groups + 1)]
        self.left = " ".join(f"{self.left[: match.start()]} {self.left[match.end() :]}".split())
        return taken

    def drop(self, pattern: str) -> None:
        """Removes every match."""
        while self.take(pattern):
            pass

    def finish(self) -> None:
        """Raises `NotUnderstoodError` if any word is left."""
        if left := self.left.strip(" .,!?"):
            raise self.not_understood(left)

    def not_understood(self, words: str) -> NotUnderstoodError:
        return NotUnderstoodError(
            msg("In “{clause}”, “{words}” was not understood.", clause=self.typed, words=words)
        )

    def _search(self, pattern: str) -> re.Match[str] | None:
        # Whole words only: "A" must not be taken from the name CV-A.
        whole = rf"(?:(?<![\w:-])|(?=[=<>:]))(?:{pattern})(?![\w-]|:\w)"
        return re.search(whole, folded_by_letter(self.left))
