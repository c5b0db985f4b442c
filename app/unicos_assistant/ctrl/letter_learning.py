"""Learns from a site's own code which bit brings up which letter, by running it on one bit at a time."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple, TypeAlias

from unicos_assistant.ctrl.evaluator.animation import Drawing
from unicos_assistant.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.domain.plant import Device, FrontEnd
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Corner

_REGISTERS = ("StsReg01", "StsReg02")
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


class InputBit(NamedTuple):
    register: str
    bit: int


STALLED, INVALID = InputBit("FrontEndFault", 0), InputBit("Invalid", 0)
_BITS = [InputBit(register, bit) for register in _REGISTERS for bit in range(16)]
_ShownLetters: TypeAlias = Mapping[Corner, tuple[str, str]]


@dataclass(frozen=True)
class LetterTrigger:
    input: InputBit
    when_clear: bool
    corner: Corner
    letter: str
    colour: str
    """As the code writes it."""


@dataclass(frozen=True)
class LearntLetters:
    triggers: tuple[LetterTrigger, ...]
    precedence: frozenset[tuple[Corner, str, str]]
    """In a corner, the first letter hides the second."""


def learn(
    device_type: str, draw: Callable[[DevicePoints], Drawing], profile: Profile
) -> LearntLetters:
    @cache
    def shown(raised: frozenset[InputBit]) -> _ShownLetters:
        return _letters(draw(_points(device_type, raised)), profile)

    # A bit that takes a letter away is one whose normal value is 1.
    normal: frozenset[InputBit] = frozenset()
    for each in _BITS:
        normal |= {each} if len(shown(normal | {each})) < len(shown(normal)) else set()
    triggers = [
        LetterTrigger(each, each in normal, corner, *letter)
        for each in (INVALID, STALLED, *_BITS)
        for corner, letter in shown(normal ^ {each}).items()
        if shown(normal).get(corner, ("",))[0] != letter[0]
    ]
    precedence = set()
    for one, other in itertools.permutations(triggers, 2):
        if (
            one.corner is other.corner
            and one.letter != other.letter
            and shown(normal ^ {one.input, other.input}).get(one.corner, ("",))[0] == one.letter
        ):
            precedence.add((one.corner, one.letter, other.letter))
    return LearntLetters(tuple(triggers), frozenset(precedence))


def _points(device_type: str, raised: frozenset[InputBit]) -> DevicePoints:
    words = Counter[str]()
    for register, bit in raised:
        words[register] |= 1 << bit
    device = Device(
        "DEVICE",
        device_type,
        "PLC",
        elements={name: ((_EPOCH, words[name]),) for name in _REGISTERS},
        invalid=INVALID in raised,
    )
    return DevicePoints(device, FrontEnd("PLC", 10 * (STALLED in raised)))


def _letters(drawing: Drawing, profile: Profile) -> _ShownLetters:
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
