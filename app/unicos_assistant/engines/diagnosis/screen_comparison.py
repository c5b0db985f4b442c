"""Compares what a widget showed on the screen with what its device reports."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from unicos_assistant.domain.decoding import Decoding, Reading, Statement
from unicos_assistant.domain.plant import RUNNING_FAMILIES
from unicos_assistant.domain.profile import Letter, Profile
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import (
    msg,
    sentences,
    translatable,
)
from unicos_assistant.domain.widget import Corner, Fill, Widget
from unicos_assistant.domain.wording import listed, lower_first
from unicos_assistant.engines.diagnosis import caveats, status
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state import DeviceState


def compare(
    decoding: Decoding,
    aliases: Mapping[str, str],
    judge: Judge,
    source: Callable[[str | None], str],
    is_simultaneous: Callable[[str], bool],
) -> Decoding:
    """Adds the plant's view of each named widget to a decoding.

    `aliases` gives the device for each name that was read, where exactly one fits. A difference is
    called a disagreement only if the picture and that device's state are of the same moment.
    """
    profile = judge.inquiry.decoder.profile
    readings: list[Reading] = []
    differing, graver, unread = [], [], []
    for reading in decoding.readings:
        statements = list(reading.statements)
        if name := reading.widget.alias:
            alias = aliases.get(name)
            seen = source(alias)
            if alias not in (None, name):
                seen = msg("{source} of {alias}", source=seen, alias=alias)
            is_now = alias is not None and is_simultaneous(alias)
            state = judge.inquiry.state(alias) if alias else None
            differences = list(_differences(reading.widget, state, profile)) if state else []
            if differences:
                statements.append(_disagreement(seen, differences, is_now=is_now))
            else:
                statements.append(_without_difference(seen, alias, judge))
            if differences and is_now:
                differing.append(name)
            health = judge.health(alias) if alias else None
            if health and _is_graver(health.severity, reading.severity):
                said = msg("In the plant: {state}", state=status.device_summary(judge, health))
                statements.append(Statement(seen, said, health.severity))
                graver.append((health.alias, health.gravest_trouble))
                unread += [each.alias for each in judge.unread_with(health.alias)]
        statements.sort(key=lambda each: each.severity.rank)
        readings.append(replace(reading, statements=tuple(statements)))
    conclusion = decoding.conclusion
    if differing:
        disagreement = msg(
            "The screen and the plant disagree on {names}.", names=listed(differing, 3)
        )
        conclusion = sentences(conclusion, disagreement)
    found = caveats.of_unread(judge.inquiry.snapshot, unread, set(aliases.values()))
    return replace(
        decoding,
        readings=tuple(sorted(readings, key=lambda each: each.severity.rank)),
        conclusion=conclusion,
        severity=worst(each.severity for each in readings),
    ).with_caveats(caveats.with_troubled(found, graver))


def _is_graver(in_plant: Severity, on_screen: Severity) -> bool:
    """Whether a device is worse than its widget, which shows only the device's own bits."""
    return in_plant.needs_attention and in_plant.rank < on_screen.rank


def _disagreement(seen: str, differences: list[str], *, is_now: bool) -> Statement:
    detail = sentences(*differences)
    if is_now:
        return Statement(
            seen, msg("Disagrees with the screen"), Severity.UNKNOWN, detail, is_unverified=True
        )
    return Statement(
        seen, msg("Differs, but the picture may be from another time"), Severity.NOTICE, detail
    )


def _without_difference(seen: str, alias: str | None, judge: Judge) -> Statement:
    """Says that a widget agrees with its device, or why the two could not be compared."""
    state = judge.inquiry.state(alias) if alias else None
    if state and state.is_frozen:
        return Statement(seen, msg("No fresh data there either"), Severity.NORMAL)
    if state and not state.doubt:
        return Statement(seen, msg("Agrees with the screen"), Severity.NORMAL)
    reason = judge.inquiry.unread[alias] if alias else msg("no single device has this name")
    return Statement(seen, msg("Not compared: {reason}", reason=reason), Severity.NOTICE)


def _differences(widget: Widget, state: DeviceState, profile: Profile) -> Iterator[str]:
    """Yields the differences in what both sides know. Of a frozen device, that is only its staleness."""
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
            yield msg(
                "The screen shows {meaning}, and the plant does not.",
                meaning=lower_first(translatable(shown.meaning)),
            )
        elif due and (is_outranked or not mark):
            yield msg(
                "The plant reports {meaning}, and the screen does not.",
                meaning=lower_first(translatable(due[0].meaning)),
            )
    if state.family in RUNNING_FAMILIES and not state.unusable_reason:
        if widget.body.fill is Fill.FULL and state.is_off:
            yield msg("The screen shows it on, and the plant reports it off.")
        elif widget.body.fill is Fill.EMPTY and state.flag("OnSt"):
            yield msg("The screen shows it off, and the plant reports it on.")


def _is_due(letter: Letter, state: DeviceState) -> bool | None:
    """Whether the device's signals call for a letter. It is None if the device gives none of them."""
    flags = [_flag(signal, state) for signal in letter.signals]
    return any(flags) if any(flag is not None for flag in flags) else None


def _flag(signal: str, state: DeviceState) -> bool | None:
    if signal == "FrontEndFault":
        return state.is_frozen if state.front_end and state.front_end.status is not None else None
    if signal == "Invalid":
        return bool(state.device.invalid)
    flag = None if state.unusable_reason else state.flag(signal.removeprefix("!"))
    return None if flag is None else flag != signal.startswith("!")
