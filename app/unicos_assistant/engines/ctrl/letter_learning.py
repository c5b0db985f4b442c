"""Learns which status bit shows which letter, by running a site's code on one bit at a time."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple, TypeAlias

from unicos_assistant.domain.plant import Device, FrontEnd
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Corner
from unicos_assistant.engines.ctrl.evaluator.animation import Drawing
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints

_REGISTERS = ("StsReg01", "StsReg02")
_STALLED_STATUS = 10
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class InputBit(NamedTuple):
    """Identifies one bit that the widget's code reads."""

    register: str
    bit: int


STALLED, INVALID = InputBit("FrontEndFault", 0), InputBit("Invalid", 0)
_BITS = [InputBit(register, bit) for register in _REGISTERS for bit in range(16)]
_ShownLetters: TypeAlias = Mapping[Corner, tuple[str, str]]


@dataclass(frozen=True)
class LetterTrigger:
    """Records that changing one input bit shows a letter in a corner."""

    input: InputBit
    when_clear: bool
    """True if the letter shows when the bit is 0."""
    corner: Corner
    letter: str
    colour: str
    """The colour as the code writes it."""


@dataclass(frozen=True)
class LearntLetters:
    """Holds all that was learnt about the letters of one device type."""

    triggers: tuple[LetterTrigger, ...]
    precedence: frozenset[tuple[Corner, str, str]]
    """Each entry is a corner and two letters, of which the first hides the second."""


def learn(
    device_type: str, draw: Callable[[DevicePoints], Drawing], profile: Profile
) -> LearntLetters:
    """Draws the widget with each bit changed, then with pairs of bits to rank the letters."""

    @cache
    def shown(set_bits: frozenset[InputBit]) -> _ShownLetters:
        return _letters(draw(_points(device_type, set_bits)), profile)

    def letter_at(corner: Corner, set_bits: frozenset[InputBit]) -> str:
        return shown(set_bits).get(corner, ("", ""))[0]

    # A bit that takes a letter away is one whose normal value is 1.
    normal: frozenset[InputBit] = frozenset()
    for bit in _BITS:
        if len(shown(normal | {bit})) < len(shown(normal)):
            normal |= {bit}
    triggers = tuple(
        LetterTrigger(bit, bit in normal, corner, letter, colour)
        for bit in (INVALID, STALLED, *_BITS)
        for corner, (letter, colour) in shown(normal ^ {bit}).items()
        if letter_at(corner, normal) != letter
    )
    precedence = frozenset(
        (one.corner, one.letter, other.letter)
        for one, other in itertools.permutations(triggers, 2)
        if one.corner is other.corner
        and one.letter != other.letter
        and letter_at(one.corner, normal ^ {one.input, other.input}) == one.letter
    )
    return LearntLetters(triggers, precedence)


def _points(device_type: str, set_bits: frozenset[InputBit]) -> DevicePoints:
    words = Counter[str]()
    for register, bit in set_bits:
        words[register] |= 1 << bit
    device = Device(
        "DEVICE",
        device_type,
        "PLC",
        elements={name: ((_EPOCH, words[name]),) for name in _REGISTERS},
        invalid=INVALID in set_bits,
    )
    return DevicePoints(device, FrontEnd("PLC", _STALLED_STATUS if STALLED in set_bits else 0))


def _letters(drawing: Drawing, profile: Profile) -> _ShownLetters:
    """Returns the visible letter in each corner, with its colour."""
    values = {
        (shape.rpartition(".")[2], name): drawn.value
        for (shape, name), drawn in drawing.properties.items()
    }
    shapes = {
        corner: profile.shapes[corner.value].name
        for corner in Corner
        if corner.value in profile.shapes
    }
    return {
        corner: (text, values.get((shape, "foreCol"), ""))
        for corner, shape in shapes.items()
        if (text := values.get((shape, "text"), "").strip())
        and values.get((shape, "visible")) not in ("FALSE", "0")
    }
