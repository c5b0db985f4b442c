"""Says what a letter, a colour or a corner means, on a capture or in the legend."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unicos_assistant.capabilities.decode.query import Feature
from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.widget import Corner
from unicos_assistant.domain.wording import listed, lower_first

_MAX_WIDGETS = 3


class Finding(NamedTuple):
    """One part of a conclusion."""

    text: str
    is_known: bool = True
    yes: bool | None = None
    readings: tuple[Reading, ...] | None = None
    """The widgets that have what was asked for."""


def in_legend(feature: Feature, legend: Sequence[Statement]) -> Finding:
    """Gives the legend's entries for a feature, or says that it has none."""
    if entries := [each for each in legend if feature.fits(each)]:
        return Finding(legend_entries(entries))
    lacking = msg("The legend has no entry for “{words}”.", words=feature.words)
    same_letter = Feature(letter=feature.letter)
    if feature.letter and (others := [each for each in legend if same_letter.fits(each)]):
        lacking = sentences(lacking, msg("For that letter it has: {text}", text=meanings(others)))
    return Finding(lacking, is_known=False)


def legend_entries(entries: Iterable[Statement]) -> str:
    return msg("In the legend: {text}", text=meanings(entries))


def on_capture(
    feature: Feature, readings: Sequence[Reading], legend: Sequence[Statement]
) -> Finding:
    """Explains a feature on each widget that has it. If none has, the legend is asked."""
    matches = [
        (reading, statements)
        for reading in readings
        if (statements := [each for each in reading.statements if each.part and feature.fits(each)])
    ]
    found = tuple(reading for reading, _ in matches)
    hidden = [each.name for each in readings if each not in found and _may_hide(each, feature)]
    doubt = msg("A part of {names} cannot be read.", names=listed(hidden)) if hidden else ""
    if not matches:
        absent = msg("I see no “{words}” there.", words=feature.words)
        is_blank_corner = isinstance(feature.part, Corner) and not (
            feature.letter or feature.colour
        )
        if is_blank_corner:
            return Finding(msg("That corner has no letter."), readings=())
        entry = in_legend(feature, legend)
        return Finding(sentences(absent, doubt, entry.text), entry.is_known and not hidden)
    said = [
        msg("On {name}: {text}", name=reading.name, text=meanings(statements))
        for reading, statements in matches[:_MAX_WIDGETS]
    ]
    if rest := [reading.name for reading in found[_MAX_WIDGETS:]]:
        said.append(msg("Also on {names}.", names=listed(rest, 12)))
    is_known = any(each.severity is not Severity.UNKNOWN for _, own in matches for each in own)
    return Finding(sentences(*said, doubt), is_known, readings=found)


def meanings(statements: Iterable[Statement]) -> str:
    """Writes one sentence for each statement."""
    return sentences(*map(_meaning, statements))


def _meaning(statement: Statement) -> str:
    if statement.severity is Severity.UNKNOWN:
        return msg("{text}.", text=statement.marked_meaning)
    meaning = lower_first(statement.marked_meaning)
    return msg("{seen} means {meaning}.", seen=statement.seen, meaning=meaning)


def _may_hide(reading: Reading, feature: Feature) -> bool:
    """Tells whether the feature could be in a part of the widget that is unreadable."""
    widget = reading.widget
    if isinstance(feature.part, Corner):
        return feature.part in widget.unreadable_corners
    if feature.letter:
        return bool(widget.unreadable_corners)
    return not widget.body.is_readable if feature.part else bool(widget.unreadable)
