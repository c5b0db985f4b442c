"""Parses a request into a procedure, with its steps in series and in parallel."""

import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.machine import Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.procedures import Ask, Log, Parallel, Procedure, Series, Step, Use
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.plain import any_of
from unicos_assistant.engines.procedures.requests.actions import ActionReader
from unicos_assistant.engines.procedures.requests.clause import Clause, NotUnderstoodError
from unicos_assistant.engines.procedures.requests.goals import procedure_for_goal
from unicos_assistant.engines.procedures.requests.phrases import (
    AT_ONCE,
    Phrase,
    PhraseGroup,
    phrase_groups,
    without_framing,
)
from unicos_assistant.engines.procedures.requests.verbs import Verb

MAX_CHARACTERS = 10_000
_IN_TURN = any_of(
    """one_after_(?:the_other|another) one_by_one one_at_a_time in_(?:series|sequence|turn)
    sequentially en_serie l.une?_apres_l.autre"""
)
_REPEATABLE = (Verb.READ, Verb.SET, Verb.RAMP, Verb.CYCLE)
"""In "cycle A, then B", the verb goes without saying."""


class _PhraseSteps(NamedTuple):
    """The steps of one phrase, and whether it says that they run at the same time."""

    steps: list[Step]
    is_at_once: bool = False


def parse_request(
    request: str,
    machine: Machine,
    names: Names,
    library: Sequence[Procedure],
    earlier: Sequence[str] = (),
    unit_of: Callable[[str], str] = lambda _: "",
) -> Procedure:
    """Returns the procedure that a request describes, or raises `NotUnderstoodError`.

    `earlier` are the channels that "these" may mean. `unit_of` gives a UNICOS device's unit.
    """
    if len(request) > MAX_CHARACTERS:
        raise NotUnderstoodError(
            msg("A request may have {limit:,} characters.", limit=MAX_CHARACTERS)
        )
    request = without_framing(request)
    composer = _Composer(ActionReader(machine, names, earlier, unit_of), library)
    try:
        steps = [step for group in phrase_groups(request) for step in composer.group(group)]
        if not steps:
            raise NotUnderstoodError(msg("No step was recognised in it."))
        name = textwrap.shorten(request, 120, placeholder="…").strip(" .")
        return Procedure(name=name[0].upper() + name[1:], steps=tuple(steps))
    except ValidationError as error:
        raise BadInputError(
            msg("A step is beyond its limits: {reason}.", reason=error.errors()[0]["msg"])
        ) from error


class _Composer:
    def __init__(self, actions: ActionReader, library: Sequence[Procedure]) -> None:
        self._actions, self._library = actions, library
        self._last_verb: Verb | None = None

    def group(self, group: PhraseGroup) -> list[Step]:
        runs: list[list[Step]] = []
        for phrase in group.phrases:
            steps, is_at_once = self._phrase_steps(phrase)
            if is_at_once and len(steps) > 1 and not _all_alike(runs, steps):
                steps, is_at_once = [_side_by_side(steps)], False
            if phrase.is_beside:
                steps = [_side_by_side([_as_one(runs.pop()), _as_one(steps)])]
            elif is_at_once:
                runs, steps = [], [_side_by_side([*_flattened(runs), *steps])]
            runs.append(steps)
        steps = _flattened(runs)
        if not group.is_at_once:
            return steps
        # A report of the result comes after what it reports.
        actions = [step for step in steps if not isinstance(step, Log | Ask)]
        return [_side_by_side(actions), *(step for step in steps if isinstance(step, Log | Ask))]

    def _phrase_steps(self, phrase: Phrase) -> _PhraseSteps:
        clause, verb = Clause(phrase.typed), phrase.verb
        if verb in (Verb.LOG, Verb.ASK):
            self._last_verb = verb
            return _PhraseSteps(self._actions.steps(verb, clause))
        is_at_once = bool(clause.take(AT_ONCE))
        is_in_turn = not is_at_once and clause.take(_IN_TURN)
        if known := procedure_for_goal(clause.left, self._library):
            self._last_verb = Verb.USE
            return _PhraseSteps([Use(name=known.name)], is_at_once)
        if not verb and self._last_verb in _REPEATABLE:
            verb = self._last_verb
        if not verb:
            words = textwrap.shorten(clause.typed, 80, placeholder="…")
            raise NotUnderstoodError(msg("No step was recognised in “{words}”.", words=words))
        self._last_verb = verb
        steps = self._actions.steps(verb, clause)
        return _PhraseSteps([_as_one(steps)] if is_in_turn else steps, is_at_once)


def _all_alike(runs: list[list[Step]], steps: list[Step]) -> bool:
    """Whether it is like "read A and read B and C in parallel", which puts all three side by side."""
    return {type(step) for step in _flattened(runs)} == {type(steps[0])}


def _flattened(runs: list[list[Step]]) -> list[Step]:
    return [step for run in runs for step in run]


def _as_one(steps: list[Step]) -> Step:
    return steps[0] if len(steps) == 1 else Series(steps=tuple(steps))


def _side_by_side(steps: Sequence[Step]) -> Parallel:
    branches = _flattened(
        [list(each.steps) if isinstance(each, Parallel) else [each] for each in steps]
    )
    if len(branches) < 2:
        raise NotUnderstoodError(msg("It is not clear which steps are to run in parallel."))
    return Parallel(steps=tuple(branches))
