"""Holds what a widget showed against what its device reports."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from unicos_assistant.domain.answer import Decoding, Reading, Statement
from unicos_assistant.domain.plant import RUNNING_FAMILIES
from unicos_assistant.domain.profile import Letter, Profile
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.widget import Corner, Fill, Widget
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state import State

_DIFFERS = "Disagrees with the screen"
_MAY_HAVE_CHANGED = "Differs, but the picture may be from another time"


def compare(
    decoding: Decoding,
    aliases: Mapping[str, str],
    judge: Judge,
    source: Callable[[str | None], str],
    is_simultaneous: Callable[[str], bool],
) -> Decoding:
    """Add the plant's view of each named widget.

    `aliases` gives the device for each name that was read, where exactly one fits. A difference
    is called a disagreement only if the picture and that device's state are of the same moment.
    """
    readings: list[Reading] = []
    differing, graver, unread = [], [], []
    for reading in decoding.readings:
        statements = list(reading.statements)
        if name := reading.widget.alias:
            alias = aliases.get(name)
            seen = source(alias) if alias in (None, name) else f"{source(alias)} of {alias}"
            is_now = alias is not None and is_simultaneous(alias)
            statements.append(_verdict(reading.widget, alias, judge, seen, is_now=is_now))
            if statements[-1].meaning == _DIFFERS:
                differing.append(name)
            health = judge.health(alias) if alias else None
            if health and _is_graver(health.severity, reading.severity):
                lines = [
                    each for each in status.device_lines(judge, health) if each.name != "Before"
                ]
                said = ", ".join(each.text for each in lines)
                statements.append(Statement(seen, f"In the plant: {said}", health.severity))
                graver.append((health.alias, health.gravest_trouble))
                unread += [each.alias for each in judge.unread_with(health.alias)]
        statements.sort(key=lambda each: each.severity.rank)
        readings.append(replace(reading, statements=tuple(statements)))
    conclusion = decoding.conclusion
    if differing:
        conclusion += f" The screen and the plant disagree on {listed(differing, 3)}."
    found = caveats.of_unread(judge.inquiry.snapshot, unread, set(aliases.values()))
    return replace(
        decoding,
        readings=tuple(sorted(readings, key=lambda each: each.severity.rank)),
        conclusion=conclusion,
        severity=worst(each.severity for each in readings),
    ).with_caveats(caveats.with_troubled(found, graver))


def _is_graver(in_plant: Severity, on_screen: Severity) -> bool:
    """A widget shows only its device's own bits, so it can look calm when the device is not."""
    return in_plant.needs_attention and in_plant.rank < on_screen.rank


def _verdict(
    widget: Widget, alias: str | None, judge: Judge, seen: str, *, is_now: bool
) -> Statement:
    inquiry = judge.inquiry
    state = inquiry.state(alias) if alias else None
    if state and (found := list(_differences(widget, state, inquiry.decoder.profile))):
        if is_now:
            return Statement(seen, _DIFFERS, Severity.UNKNOWN, " ".join(found), is_unverified=True)
        return Statement(seen, _MAY_HAVE_CHANGED, Severity.NOTICE, " ".join(found))
    if state and state.is_frozen:
        return Statement(seen, "No fresh data there either", Severity.NORMAL)
    if state and not state.doubt:
        return Statement(seen, "Agrees with the screen", Severity.NORMAL)
    reason = inquiry.unread[alias] if alias else "no single device has this name"
    return Statement(seen, f"Not compared: {reason}", Severity.NOTICE)


def _differences(widget: Widget, state: State, profile: Profile) -> Iterator[str]:
    """Only what both sides know is compared. Of a frozen device, that is its staleness alone."""
    for corner in Corner:
        if corner in widget.unreadable_corners:
            continue
        mark = widget.marks.get(corner)
        shown = mark and profile.meaning_of(corner, mark)
        due = [
            letter for letter in profile.letters.get(corner, {}).values() if _is_due(letter, state)
        ]
        due.sort(key=lambda letter: letter.priority or math.inf)
        is_outranked = shown and due and (due[0].priority or math.inf) < (shown.priority or 0)
        if shown and _is_due(shown, state) is False:
            yield f"The screen shows {lower_first(shown.meaning)}, and the plant does not."
        elif due and (is_outranked or not mark):
            yield f"The plant reports {lower_first(due[0].meaning)}, and the screen does not."
    if state.family in RUNNING_FAMILIES and not state.blindness:
        if widget.body.fill is Fill.FULL and state.is_off:
            yield "The screen shows it on, and the plant reports it off."
        elif widget.body.fill is Fill.EMPTY and state.flag("OnSt"):
            yield "The screen shows it off, and the plant reports it on."


def _is_due(letter: Letter, state: State) -> bool | None:
    flags = [_flag(signal, state) for signal in letter.signals]
    return any(flags) if any(flag is not None for flag in flags) else None


def _flag(signal: str, state: State) -> bool | None:
    if signal == "FrontEndFault":
        return state.is_frozen if state.front_end and state.front_end.status is not None else None
    if signal == "Invalid":
        return bool(state.device.invalid)
    flag = None if state.blindness else state.flag(signal.removeprefix("!"))
    return None if flag is None else flag != signal.startswith("!")
