"""Finds the channels that a clause is about, once all else has been taken from it."""

import re
from collections.abc import Sequence

from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.channels import channels_in, words_beyond
from unicos_assistant.engines.procedures.requests.clause import Clause, NotUnderstoodError


class ChannelFinder:
    """Finds each clause's channels in turn. It remembers the last ones, for "it" and "them"."""

    def __init__(self, machine: Machine, names: Names, earlier: Sequence[str]) -> None:
        self._machine, self._names, self._earlier = machine, names, list(earlier)

    def of(self, clause: Clause) -> list[str]:
        clause.drop("please|again|first$")
        self._earlier = self._found(clause)
        return self._earlier

    def _found(self, clause: Clause) -> list[str]:
        whole, beyond = self._reading(clause.left)
        if whole and not beyond:
            return whole
        # Each may be meant in its own way, as in "COR1 and the two magnets".
        parts = [self._reading(each) for each in re.split(r",? (?:and|et) |, ", clause.left)]
        if all(names and not other for names, other in parts):
            return list(dict.fromkeys(name for names, _ in parts for name in names))
        if whole:
            raise clause.not_understood(beyond)
        raise NotUnderstoodError(
            msg("It is not clear which channels “{words}” means. Name them.", words=clause.typed)
        )

    def _reading(self, text: str) -> tuple[list[str], str]:
        found = channels_in(text, self._machine, self._names, self._earlier)
        return found, words_beyond(text, found, self._machine, self._names)
