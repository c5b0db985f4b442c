"""Turns the letters learnt from a site's code into changes to the site profile."""

import graphlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from unicos_assistant.domain.profile import Change, Layout, Letter, Profile
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.widget import Corner
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.letter_learning import (
    INVALID,
    STALLED,
    LearntLetters,
    LetterTrigger,
)

_CONFIRMED = "confirmed"
_BitPositions: TypeAlias = frozenset[tuple[str, str, int]]
"""Each entry is a register, a signal, and the signal's bit in that register."""


def propose(
    learnt: Mapping[str, LearntLetters], profile: Profile, colours: ColourDatabase
) -> tuple[list[Change], list[str]]:
    """Returns the changes, and doubts about whatever was seen but cannot be settled."""
    doubts: list[str] = []
    bits = {name: _bits(name, each.triggers, profile, doubts) for name, each in learnt.items()}
    changes = [*_letter_changes(learnt, profile, colours, doubts), *_layout_changes(bits, profile)]
    return changes, list(dict.fromkeys(doubts))


def _letter_changes(
    learnt: Mapping[str, LearntLetters],
    profile: Profile,
    colours: ColourDatabase,
    doubts: list[str],
) -> Iterator[Change]:
    written: defaultdict[tuple[Corner, str], set[str]] = defaultdict(set)
    for trigger in (trigger for each in learnt.values() for trigger in each.triggers):
        written[trigger.corner, trigger.letter].add(trigger.colour)
    ranks = _ranks(learnt, doubts)
    for (corner, text), names in written.items():
        known = profile.letters.get(corner, {}).get(text)
        words = {colours.word_for(name) for name in names}
        colour = words.pop() if len(words) == 1 else None
        if colour is None:
            doubts.append(
                msg(
                    "The colour of {letter} at {corner} is not settled: the code writes {colours}.",
                    letter=text,
                    corner=corner,
                    colours=sorted(names),
                )
            )
        wanted: dict[str, Any] = {
            key: value
            for key, value in (
                ("colour", colour and colour.value),
                ("priority", ranks.get((corner, text))),
            )
            if value
        }
        if known:
            yield from (
                Change(("letters", corner.value, text, key), getattr(known, key), value)
                for key, value in wanted.items()
                if getattr(known, key) != value
            )
        elif colour and re.fullmatch("[A-Z]{1,2}|e", text):
            entry = wanted | {
                "meaning": f"Site letter {text}",
                "severity": "warning",
                "status": "unverified",
            }
            yield Change(("letters", corner.value, text), None, entry)
            doubts.append(
                msg(
                    "{letter} at {corner} is new: give it its meaning in the profile.",
                    letter=text,
                    corner=corner,
                )
            )


def _ranks(learnt: Mapping[str, LearntLetters], doubts: list[str]) -> dict[tuple[Corner, str], int]:
    """Returns each letter's priority in its corner. The letter of rank 1 hides all the others."""
    ranks: dict[tuple[Corner, str], int] = {}
    for corner in Corner:
        sorter = graphlib.TopologicalSorter[str]()
        for where, winner, loser in sorted(
            pair for each in learnt.values() for pair in each.precedence
        ):
            if where is corner:
                sorter.add(loser, winner)
        try:
            ranks |= {(corner, text): rank for rank, text in enumerate(sorter.static_order(), 1)}
        except graphlib.CycleError:
            doubts.append(
                msg("The device types rank the letters at {corner} differently.", corner=corner)
            )
    return ranks


def _layout_of(profile: Profile, device_type: str) -> tuple[str, Layout | None]:
    return next(
        ((name, each) for name, each in profile.layouts.items() if device_type in each.types),
        ("", None),
    )


def _bits(
    device_type: str, triggers: Sequence[LetterTrigger], profile: Profile, doubts: list[str]
) -> _BitPositions:
    """Pairs bits with signals, wherever a letter leaves only one way to do so."""
    layout = _layout_of(profile, device_type)[1]
    listed = {
        (register, entry.bit): signal
        for register, bits in (layout.registers if layout else {}).items()
        for signal, entry in bits.items()
    }
    by_letter: defaultdict[tuple[Corner, str], list[LetterTrigger]] = defaultdict(list)
    for trigger in triggers:
        if trigger.input not in (INVALID, STALLED):
            by_letter[trigger.corner, trigger.letter].append(trigger)
    found = set()
    for (corner, text), group in by_letter.items():
        signals = _signals(profile.letters.get(corner, {}).get(text), set(listed.values()))
        agreed = {
            each: listed[each.input]
            for each in group
            if _with_polarity(listed.get(each.input, ""), each) in signals
        }
        spare = [name for name in signals if name.lstrip("!") not in agreed.values()]
        rest = [each for each in group if each not in agreed]
        if len(rest) == len(spare) == 1 and spare[0].startswith("!") is rest[0].when_clear:
            agreed[rest.pop()] = spare[0].lstrip("!")
        found |= {(each.input.register, signal, each.input.bit) for each, signal in agreed.items()}
        for each in rest:
            doubts.append(
                msg(
                    "{device_type}: {register} bit {bit} brings up {letter} "
                    "at {corner}, but which signal it is cannot be told.",
                    device_type=device_type,
                    register=each.input.register,
                    bit=each.input.bit,
                    letter=text,
                    corner=corner,
                )
            )
    return frozenset(found)


def _with_polarity(signal: str, trigger: LetterTrigger) -> str:
    """Spells a signal as the profile does, where `!` means that the letter shows when it is 0."""
    return f"!{signal}" if trigger.when_clear else signal


def _signals(letter: Letter | None, of_the_type: set[str]) -> list[str]:
    signals = list(letter.signals) if letter else []
    return [name for name in signals if name.lstrip("!") in of_the_type] or signals


def _layout_changes(bits: Mapping[str, _BitPositions], profile: Profile) -> Iterator[Change]:
    """Yields the corrections to the layouts.

    Types that shared a layout and no longer agree are given layouts of their own.
    """
    groups: defaultdict[tuple[str, _BitPositions], list[str]] = defaultdict(list)
    for device_type, found in bits.items():
        if found:
            groups[_layout_of(profile, device_type)[0], found].append(device_type)
    left = {name: list(layout.types) for name, layout in profile.layouts.items()}
    for (name, found), types in groups.items():
        old = profile.layouts[name].model_dump()["registers"] if name else {}
        new = _corrected(old, found)
        if name and set(types) == set(left[name]):
            yield from _differences(("layouts", name, "registers"), old, new)
        elif new != old:
            yield Change(("layouts", types[0].lower()), None, {"types": types, "registers": new})
            left[name] = [each for each in left.get(name, ()) if each not in types]
    for name, layout in profile.layouts.items():
        if left[name] != list(layout.types):
            yield Change(("layouts", name, "types"), list(layout.types), left[name])


def _corrected(registers: dict[str, Any], found: _BitPositions) -> dict[str, Any]:
    signals = {signal for _, signal, _ in found}
    places = {(register, bit) for register, _, bit in found}
    new = {
        register: {
            signal: entry
            for signal, entry in bits.items()
            if signal not in signals and (register, entry["bit"]) not in places
        }
        for register, bits in registers.items()
    }
    for register, signal, bit in sorted(found):
        new.setdefault(register, {})[signal] = {"bit": bit, "status": _CONFIRMED}
    return new


def _differences(
    path: tuple[str, ...], old: dict[str, Any], new: dict[str, Any]
) -> Iterator[Change]:
    for key in {**old, **new}:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _differences((*path, key), before, after)
        elif before != after:
            yield Change((*path, key), before, after)
