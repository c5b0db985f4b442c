"""Reads one clause as the steps that it asks for."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.procedures import (
    Ask,
    Cycle,
    Log,
    Ramp,
    Read,
    Scan,
    Series,
    Set,
    Step,
    Wait,
    WaitUntil,
)
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.language.plain import any_of
from unicos_assistant.engines.procedures.requests.clause import Clause, NotUnderstoodError
from unicos_assistant.engines.procedures.requests.phrases import QUOTATION
from unicos_assistant.engines.procedures.requests.quantities import (
    COUNT,
    DURATION,
    check_unit,
    count_of,
    number_of,
    quantity_pattern,
    seconds_of,
)
from unicos_assistant.engines.procedures.requests.subjects import ChannelFinder
from unicos_assistant.engines.procedures.requests.verbs import CONDITION, Verb

_DEFAULT_ENTRY = "The result of the procedure."
_ABOUT_AN_ENTRY = any_of(
    """results? resultats? outcome summary readings? values? entry it this everything e?log(?:book)?
    electronic journal(?:_de_bord)? cahier the an? to in(?:to)? on le la les dans au"""
)
_SAYING = "(?:that|que|saying|:)"
_SLOWLY = any_of("slowly gently gradually lentement doucement")
_ON = any_of("on open(?:ed)? running started ouverte? en_marche")
_OFF = any_of("off closed stopped fermee? arretee?")
_COMPARISONS: dict[Literal["above", "below", "near"], str] = {
    "above": ">=?|"
    + any_of("above over exceeds? (?:greater|more|higher)_than at_least au.dessus_de depasse"),
    "below": "<=?|" + any_of("below under (?:less|lower|smaller)_than (?:au.|en_)dessous_de"),
    "near": "==?|" + any_of("is near at to reach(?:es)? equals? a atteigne"),
}
_BECOMES = any_of("is has goes gets drops falls rises to until till for jusqu.a_ce que soit est")


class ActionReader:
    """Turns clauses into steps. It remembers the last channels, for "it" and "them"."""

    def __init__(
        self, machine: Machine, names: Names, earlier: Sequence[str], unit_of: Callable[[str], str]
    ) -> None:
        self._unit_of = unit_of
        self._machine, self._channels = machine, ChannelFinder(machine, names, earlier)
        self._quantity = quantity_pattern(machine)
        self._target = rf"(?:(?:to|at|a|sur) |= ?){self._quantity}"
        self._readers: dict[Verb, Callable[[Clause], list[Step]]] = {
            Verb.READ: self._read,
            Verb.SET: partial(self._moves, is_ramp=False),
            Verb.RAMP: partial(self._moves, is_ramp=True),
            Verb.ZERO: self._zero,
            Verb.CYCLE: self._cycle,
            Verb.SCAN: self._scan,
            Verb.WAIT: self._wait,
            Verb.LOG: self._log,
            Verb.START: partial(self._switch, is_on=True),
            Verb.STOP: partial(self._switch, is_on=False),
            Verb.SWITCH: partial(self._switch, is_on=None),
        }

    def steps(self, verb: Verb, clause: Clause) -> list[Step]:
        """Returns the steps of a clause, or raises if any word of it is not understood."""
        if verb is Verb.ASK:
            return [Ask(text=clause.typed)]
        if verb is Verb.USE:
            raise NotUnderstoodError(
                msg("“{words}” names no procedure of the library.", words=clause.typed)
            )
        clause.take(f"^{verb.value}")
        if verb is not Verb.LOG and (condition := clause.take(CONDITION)):
            # No model is tried: its grammar could only leave the condition out.
            raise BadInputError(
                msg(
                    "A procedure cannot hold the “{condition}” of “{words}”. Say just what is to be done.",
                    condition=condition[0],
                    words=clause.typed,
                )
            )
        return self._readers[verb](clause)

    def _read(self, clause: Clause) -> list[Step]:
        return [Read(channel=each) for each in self._channels.of(clause)]

    def _zero(self, clause: Clause) -> list[Step]:
        return [Set(channel=each, to=0) for each in self._channels.of(clause)]

    def _cycle(self, clause: Clause) -> list[Step]:
        said = clause.take(rf"({COUNT}) ?(?:times?|fois|x)|(once|twice)")
        times = count_of(said[1] or said[2]) if said else 1
        return [Cycle(channel=each, times=times) for each in self._channels.of(clause)]

    def _moves(self, clause: Clause, *, is_ramp: bool) -> list[Step]:
        """Reads one or several moves. In "A to 1 and B to 2 over 5 s", the time at the end is for both."""
        is_ramp = bool(clause.take(_SLOWLY)) or is_ramp
        # "Set it in 5 minutes" may mean then, and not over that time.
        over = rf"(?:over|en{'|in|within' if is_ramp else ''}) ({DURATION})"
        pieces = self._one_target_each(clause)
        times = [piece.take(over) for piece in pieces]
        return [
            step
            for piece, time in zip(pieces, times, strict=True)
            for step in self._move(piece, time or times[-1], is_ramp=is_ramp)
        ]

    def _one_target_each(self, clause: Clause) -> list[Clause]:
        pieces, waiting = list[str](), list[str]()
        for part in re.split(r",? (?:and|et) |, ", clause.left):
            waiting.append(part)
            if Clause(part).has(self._target):
                pieces.append(" and ".join(waiting))
                waiting = []
        if len(pieces) < 2:
            return [clause]
        return [Clause(each) for each in (*pieces[:-1], " and ".join([pieces[-1], *waiting]))]

    def _move(self, clause: Clause, time: list[str], *, is_ramp: bool) -> list[Step]:
        is_back = clause.take("back(?= (?:up |down )?to )")
        start = clause.take(rf"(?:from|de) {self._quantity}(?= (?:up |down )?(?:to|a) )")
        target = clause.take(self._target)
        # After "lower" or "ramp down", a bare number may be by how much.
        if not target and re.match(r"(?i)set\b", clause.typed):
            target = clause.take(f"{self._quantity}$")
        if not target:
            raise NotUnderstoodError(
                msg("“{words}” needs a target, as in “to 2.5”.", words=clause.typed)
            )
        clause.take("up|down")
        steps: list[Step] = []
        for name in self._channels.of(Clause("it") if is_back and not clause.left else clause):
            to, seconds = self._value(target, name), seconds_of(time[1]) if time else None
            step: Step = (
                Ramp(channel=name, to=to, seconds=seconds)
                if is_ramp or time
                else Set(channel=name, to=to)
            )
            if start:
                step = Series(steps=(Ramp(channel=name, to=self._value(start, name)), step))
            steps.append(step)
        return steps

    def _switch(self, clause: Clause, *, is_on: bool | None) -> list[Step]:
        if clause.has(self._target):
            return self._moves(clause, is_ramp=False)
        if is_on is None:
            if not (way := clause.take("(on)|off")):
                raise NotUnderstoodError(msg("“{words}” needs “on” or “off”.", words=clause.typed))
            is_on = bool(way[1])
        else:
            clause.take("up" if is_on else "down|off")
        return [Set(channel=each, to=is_on) for each in self._switches(clause)]

    def _switches(self, clause: Clause) -> list[str]:
        names = self._channels.of(clause)
        for name in names:
            if (channel := self._machine.channel(name)) and channel.unit:
                raise NotUnderstoodError(msg("{name} is not a switch. Give it a value.", name=name))
        return names

    def _scan(self, clause: Clause) -> list[Step]:
        clause.take("(?:at|for) (?:each|every) (?:point|step)|a chaque (?:point|pas)")
        quantity = self._quantity
        span = clause.take(rf"(?:from|between|de|entre) {quantity} (?:to|and|a|et) {quantity}")
        count = clause.take(rf"(?:in|en|with|at) ({COUNT}) (?:steps|points|pas)")
        size = clause.take(
            rf"(?:in|with|par) (?:a )?(?:steps?(?: size)?(?: of)?|pas de) {quantity}"
        ) or clause.take(rf"in {quantity} steps")
        watched = clause.take(rf"(?:while |and |en |et )?{Verb.READ.value} (.+)")
        moved = self._channels.of(clause)
        if not span or len(moved) != 1 or (count and size):
            raise NotUnderstoodError(
                msg(
                    "“{words}” needs one channel and one range, as in “from -1 to 1 in 9 points”.",
                    words=clause.typed,
                )
            )
        start, end = self._value(span, moved[0]), self._value(span[2:], moved[0])
        reads = self._channels.of(Clause(watched[1])) if watched else ()
        scan = partial(Scan, channel=moved[0], start=start, to=end, reads=tuple(reads))
        if size:
            return [scan(points=_points(abs(end - start), abs(self._value(size, moved[0]))))]
        return [scan(points=count_of(count[1])) if count else scan()]

    def _wait(self, clause: Clause) -> list[Step]:
        if time := clause.take(rf"^(?:for |pendant )?({DURATION})$"):
            return [Wait(seconds=seconds_of(time[1]))]
        time = clause.take(
            rf"(?:within|(?:for )?(?:at most|up to)|(?:with a )?timeout(?: of)?|au plus) ({DURATION})"
        )
        wait = partial(WaitUntil, seconds=seconds_of(time[1])) if time else WaitUntil
        for goes, words in _COMPARISONS.items():
            if limit := clause.take(rf"(?:{words}) ?{self._quantity}"):
                clause.drop(rf"{_BECOMES}(?! ?\d)")
                return [
                    wait(channel=each, goes=goes, value=self._value(limit, each))
                    for each in self._channels.of(clause)
                ]
        if not (state := clause.take(f"(?:({_ON})|{_OFF})$")):
            raise NotUnderstoodError(
                msg("“{words}” needs a time, or a value to wait for.", words=clause.typed)
            )
        clause.drop(_BECOMES)
        return [
            wait(channel=each, goes="near", value=bool(state[1])) for each in self._switches(clause)
        ]

    def _log(self, clause: Clause) -> list[Step]:
        if written := clause.take(rf"^{self._quantity} (?:to|into|dans|sur)"):
            names = self._channels.of(clause)
            return [Set(channel=each, to=self._value(written, each)) for each in names]
        text = clause.take(rf"(?:{_SAYING} )?{QUOTATION}$|{_SAYING} (.+)|{QUOTATION}")
        clause.drop(_ABOUT_AN_ENTRY)
        if text:
            clause.finish()
            return [Log(text="".join(text[1:]).strip())]
        return [*(self._read(clause) if clause.left else ()), Log(text=_DEFAULT_ENTRY)]

    def _value(self, taken: list[str], name: str) -> float:
        """Returns the number in a match whose first two groups are a quantity's, after checking its unit."""
        if channel := self._machine.channel(name):
            check_unit(taken[2], channel)
        elif taken[2]:
            check_unit(taken[2], Channel(name=name, unit=self._unit_of(name)))
        return number_of(taken[1])


def _points(span: float, step: float) -> int:
    if not step or not math.isclose(span / step, round(span / step)):
        raise BadInputError(
            msg("Steps of {step:g} do not divide the range of {span:g}.", step=step, span=span)
        )
    return round(span / step) + 1
