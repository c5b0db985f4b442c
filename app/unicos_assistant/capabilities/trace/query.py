"""Reads what a question about code asks: its target, and which part of the widget.

This is the only module of the capability that looks at the question's words.
"""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from unicos_assistant.capabilities.decode import query as widget_query
from unicos_assistant.capabilities.decode.states import ShownState, shows
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.widget import Corner
from unicos_assistant.engines.recognition.explanation import legend
from unicos_assistant.engines.search.words import folded


class Attribute(Enum):
    """A kind of property. Its value is what the names of such properties hold in CTRL."""

    COLOUR = "col"
    FILL = "fill"
    TEXT = "text"
    VISIBILITY = "visible"
    TOOLTIP = "tooltip"


ShapeRole = Corner | Literal["body", "frame"]


class WantedLetter(NamedTuple):
    text: str
    corner: Corner | None = None


@dataclass(frozen=True)
class CodeQuestion:
    """The fields after `file` narrow a trace. Each that is empty leaves it whole."""

    name: str = ""
    """The device, device type or function."""
    other_names: tuple[str, ...] = ()
    """Further names, which may turn out to be shapes of the target's widget."""
    file: str = ""
    elements: tuple[str, ...] = ()
    """DPE leaves such as StsReg01, and CTRL built-ins, neither of which can be traced."""
    roles: tuple[ShapeRole, ...] = ()
    attributes: tuple[Attribute, ...] = ()
    letters: tuple[WantedLetter, ...] = ()

    @property
    def target(self) -> str:
        return self.name or self.file


_FILE = re.compile(r"[\w./-]+\.(?:ctl|ctc|pnl|xml)\b")
_ELEMENT = re.compile(r"(?i:(?:Sts|Man|Ev|Config)\w*Reg\d+)|[A-Za-z]+St")
_BUILT_IN = re.compile(r"dp[A-Z]\w+|(?:set|get)(?:Multi)?Value")
_PROPERTY = re.compile(r"(?:fore|back)Col|toolTipText")
_ROLES: dict[ShapeRole, str] = {
    "body": "body|corps",
    "frame": "frame|border|cadre|bordure",
    Corner.TOP_RIGHT: "alarme?s?",
    Corner.TOP_LEFT: "warnings?|avertissements?",
    Corner.BOTTOM_RIGHT: "modes?",
}
_ATTRIBUTES = {
    # WinCC OA makes a shape blink by giving it a blinking colour.
    Attribute.COLOUR: r"colou?rs?|couleurs?|(?:fore|back)col|blink\w*|flash\w*|clignot\w*",
    Attribute.FILL: r"fill\w*|rempli\w*",
    Attribute.TEXT: "texte?s?|letters?|lettres?",
    Attribute.VISIBILITY: r"visib\w*",
    Attribute.TOOLTIP: r"tool ?tip\w*|info-?bulles?",
}
_WHOLE_CORNERS = (ShownState.ALARM, ShownState.WARNING)


def read_question(query: Query, profile: Profile) -> CodeQuestion:
    """Reads a query. One with no text comes from a command or a button, and its subject is the target."""
    if not query.text:
        return CodeQuestion(next(iter(query.devices()), ""), query.devices()[1:])
    files = _FILE.findall(query.text)
    seen = widget_query.read_question(query, profile)
    typed_letters = {each.letter for each in seen.features}
    names = [
        each
        for each in query.devices()
        if each not in typed_letters
        and not _PROPERTY.fullmatch(each)
        and not _is_part_of_file(each, files, query.text)
    ]
    elements = [each for each in names if _ELEMENT.fullmatch(each) or _BUILT_IN.fullmatch(each)]
    shape_names = {each.name for each in profile.shapes.values()}
    names = sorted((each for each in names if each not in elements), key=shape_names.__contains__)
    roles, attributes, letters = _wanted_parts(query.text, seen, profile)
    if query.earlier_text and not (roles or attributes):
        roles, attributes, letters = _wanted_parts(query.earlier_text, seen, profile)
    return CodeQuestion(
        name=names[0] if names else "",
        other_names=(*names[1:], *files[1:]),
        file=files[0] if files else "",
        elements=tuple(elements),
        roles=roles,
        attributes=attributes,
        letters=letters,
    )


def _is_part_of_file(name: str, files: list[str], text: str) -> bool:
    """Tells whether a name occurs only inside a file's path, as `valve` does in `lib/valve.ctl`."""
    return any(name in each for each in files) and name not in _FILE.sub(" ", text)


def _wanted_parts(
    text: str, seen: widget_query.WidgetQuestion, profile: Profile
) -> tuple[tuple[ShapeRole, ...], tuple[Attribute, ...], tuple[WantedLetter, ...]]:
    plain = folded(_FILE.sub(" ", text))

    def has(words: str) -> bool:
        return bool(re.search(rf"\b(?:{words})\b", plain))

    if letters := _wanted_letters(seen, profile):
        return (), (), letters
    roles = [role for role, words in _ROLES.items() if has(words)]
    roles += [each.part for each in seen.features if isinstance(each.part, Corner)]
    attributes = [attribute for attribute, words in _ATTRIBUTES.items() if has(words)]
    if any(each.colour for each in seen.features):
        attributes.append(Attribute.COLOUR)
    if any(state in (ShownState.ON, ShownState.OFF) for state, _ in seen.states):
        attributes.append(Attribute.FILL)
    return tuple(dict.fromkeys(roles)), tuple(dict.fromkeys(attributes)), ()


def _wanted_letters(
    seen: widget_query.WidgetQuestion, profile: Profile
) -> tuple[WantedLetter, ...]:
    """Returns the letters that were typed, or else those of the legend for the states that were named."""
    typed = [
        WantedLetter(each.letter, each.part if isinstance(each.part, Corner) else None)
        for each in seen.features
        if each.letter
    ]
    states = [state for state, _ in seen.states if state not in _WHOLE_CORNERS]
    implied = [
        WantedLetter(entry.letter, entry.part)
        for entry in legend(profile)
        if entry.signals
        and isinstance(entry.part, Corner)
        and any(shows(entry, each) for each in states)
    ]
    return tuple(typed or implied)
