"""What a site's letters, colours, bits and codes mean."""

import re
from collections import Counter
from typing import Annotated, Literal, NamedTuple, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.schema import StrictModel, Word
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.widget import Colour, Corner, CornerMark, Fill


def _from_hex(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise ValueError('write a shade as "#00ff00" or [0, 255, 0]')
    return tuple(bytes.fromhex(value[1:]))


def _readable_letters(text: str) -> str:
    if not re.fullmatch("[A-Z]{1,2}|e", text):
        raise ValueError('the reader knows one or two capitals, and "e"')
    return text


_Byte: TypeAlias = Annotated[int, Field(ge=0, le=255)]
_Shade: TypeAlias = Annotated[tuple[_Byte, _Byte, _Byte], BeforeValidator(_from_hex)]
_Letters: TypeAlias = Annotated[str, AfterValidator(_readable_letters)]


class Entry(StrictModel):
    """An entry of the profile, which the site has either confirmed or not."""

    status: Word[Literal["confirmed", "unverified"]]

    @property
    def is_confirmed(self) -> bool:
        return self.status == "confirmed"


class Paint(Entry):
    """The shades in which a colour is drawn."""

    shades: tuple[_Shade, ...] = Field(min_length=1)


class Meaning(Entry):
    """What a colour, a fill or a code tells the operator."""

    meaning: str = Field(min_length=1)
    detail: str = ""
    severity: Word[Severity]


class Letter(Meaning):
    """The meaning of a corner letter, with its colour and the signals that make it show."""

    colour: Word[Colour]
    signals: tuple[str, ...] = ()
    priority: int | None = Field(default=None, ge=1)
    """In its corner, a letter hides those with a higher number."""


class ShapeName(Entry):
    """The name that the site's widgets give to one of their shapes."""

    name: str = Field(min_length=1)


class Change(NamedTuple):
    """A change to one key of the profile. None stands for no entry."""

    key: tuple[str, ...]
    old: object
    new: object


class Signal(Entry):
    """The meaning of a status signal."""

    meaning: str = Field(min_length=1)
    confirmed_for: tuple[str, ...] = ()
    """The device types for which the meaning is confirmed, though `status` is unverified."""

    def is_confirmed_for(self, device_type: str) -> bool:
        return self.is_confirmed or device_type.casefold() in map(str.casefold, self.confirmed_for)


class Members(Entry):
    """The device types that belong to a family."""

    types: tuple[str, ...]


class Bit(Entry):
    """The position of a signal in a status register."""

    bit: int = Field(ge=0, le=31, strict=True)


class Layout(StrictModel):
    """Which bit of which register holds which signal, for some device types."""

    types: tuple[str, ...]
    registers: dict[str, dict[str, Bit]]

    @model_validator(mode="after")
    def _one_signal_to_a_bit(self) -> Self:
        for register, signals in self.registers.items():
            owners: dict[int, str] = {}
            for signal, entry in signals.items():
                if (other := owners.setdefault(entry.bit, signal)) != signal:
                    raise ValueError(f"{other} and {signal} are both bit {entry.bit} of {register}")
        return self


def _one_layout_to_a_type(layouts: dict[str, Layout]) -> dict[str, Layout]:
    for name, count in Counter(
        name for layout in layouts.values() for name in layout.types
    ).items():
        if count > 1:
            raise ValueError(f"the type {name} is listed more than once")
    return layouts


def _one_word_to_a_shade(palette: dict[Colour, Paint]) -> dict[Colour, Paint]:
    owners: dict[tuple[int, int, int], Colour] = {}
    for colour, paint in palette.items():
        for shade in paint.shades:
            if (other := owners.setdefault(shade, colour)) is not colour:
                raise ValueError(f"the shade #{bytes(shade).hex()} is both {other} and {colour}")
    return palette


class Profile(StrictModel):
    """All that is particular to a site's UNICOS: colours, letters, codes, signals and bit layouts."""

    palette: Annotated[dict[Word[Colour], Paint], AfterValidator(_one_word_to_a_shade)] = Field(
        min_length=1
    )
    bodies: dict[Word[Colour], Meaning]
    blinking: dict[Word[Colour], Meaning]
    steady: dict[Word[Colour], Meaning]
    fills: dict[Word[Fill], Meaning]
    blank_corners: dict[Word[Corner], Meaning]
    letters: dict[Word[Corner], dict[_Letters, Letter]]
    shapes: dict[
        Word[Literal["body", "top_left", "top_right", "bottom_left", "bottom_right"]], ShapeName
    ]
    front_end_codes: dict[int, Meaning]
    families: dict[Word[Family], Members]
    signals: dict[str, Signal]
    layouts: Annotated[dict[str, Layout], AfterValidator(_one_layout_to_a_type)]

    def meaning_of(self, corner: Corner, mark: CornerMark) -> Letter | None:
        """Looks up a corner mark. F, S and M each mean two things, so corner and colour must agree."""
        letter = self.letters.get(corner, {}).get(mark.text)
        return letter if letter and letter.colour is mark.colour else None
