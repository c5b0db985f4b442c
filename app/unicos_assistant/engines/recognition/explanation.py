"""Puts what was seen of a widget into the words of the site profile."""

from collections import Counter
from collections.abc import Iterator, Sequence

from unicos_assistant.domain.answer import Reading, Statement
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.profile import Meaning, Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.widget import Corner, Fill, Mark, Motion, Shape, Widget
from unicos_assistant.domain.wording import counted, lower_first

_FILL_WORDS = {Fill.FULL: "Filled", Fill.HALF: "Half filled", Fill.EMPTY: "Outline only"}
_TROUBLES = {
    Severity.UNTRUSTED: "with data not to be trusted",
    Severity.ALARM: "in alarm",
    Severity.UNKNOWN: "not fully known",
    Severity.WARNING: "with a warning",
}
_CROP_MARGIN = 5


def explain(widget: Widget, picture: Picture, profile: Profile) -> Reading:
    found = [*_corners(widget, profile), *_body(widget, profile), *_motion(widget, profile)]
    statements = tuple(sorted(found, key=lambda statement: statement.severity.rank))
    crop = picture[widget.extent.grown(_CROP_MARGIN).slices].copy()
    return Reading(widget, statements, _summary(statements), crop)


def conclude(readings: Sequence[Reading]) -> str:
    """One or two sentences on readings that are sorted worst first."""
    first = readings[0]
    if len(readings) == 1:
        return f"{first.name}: {first.summary}."
    troubled = Counter(each.severity for each in readings if each.severity.needs_attention)
    if troubled.total() == 1:
        return f"1 of {len(readings)} widgets needs attention. {first.name}: {first.summary}."
    if troubled:
        kinds = ", ".join(f"{count} {_TROUBLES[severity]}" for severity, count in troubled.items())
        return f"{troubled.total()} of {len(readings)} widgets need attention: {kinds}."
    noted = sum(reading.severity is Severity.NOTICE for reading in readings)
    notes = f" {counted(noted, 'has', 'have')} a note." if noted else ""
    return f"No warning shows on the {len(readings)} widgets found.{notes}"


def legend(profile: Profile) -> tuple[Statement, ...]:
    """Every letter and body colour, worded as it would be if it were seen."""
    letters = (
        _statement(_seen(corner, Mark(text, letter.colour)), letter)
        for corner, own in profile.letters.items()
        for text, letter in own.items()
    )
    bodies = (
        _statement(f"{colour.capitalize()} body", each) for colour, each in profile.bodies.items()
    )
    return (*bodies, *letters)


def _seen(corner: Corner, mark: Mark) -> str:
    return f"{mark.colour.capitalize()} {mark.text} at {corner.replace('_', ' ')}"


def _summary(statements: Sequence[Statement]) -> str:
    notable = [each for each in statements if each.severity is not Severity.NORMAL]
    if not notable:
        return "no warning shown"
    # One mark for the whole clause reads better than one after each of its words.
    if all(each.is_unverified for each in notable):
        return (
            ", ".join(dict.fromkeys(lower_first(each.meaning) for each in notable))
            + " (unverified)"
        )
    return ", ".join(dict.fromkeys(lower_first(each.marked_meaning) for each in notable))


def _statement(seen: str, meaning: Meaning | None) -> Statement:
    if meaning is None:
        return Statement(seen, f"{seen} is not in the site profile", Severity.UNKNOWN)
    return Statement(
        seen, meaning.meaning, meaning.severity, meaning.detail, not meaning.is_confirmed
    )


def _unreadable(part: str) -> Statement:
    advice = "It is covered, cut off or too blurred. Look at the panel itself."
    return Statement(part.capitalize(), f"Cannot read the {part}", Severity.UNKNOWN, advice)


def _corners(widget: Widget, profile: Profile) -> Iterator[Statement]:
    for corner in Corner:
        place = corner.replace("_", " ")
        if corner in widget.unreadable_corners:
            yield _unreadable(f"{place} corner")
        elif mark := widget.marks.get(corner):
            yield _statement(
                _seen(corner, mark),
                profile.meaning_of(corner, mark),
            )
        elif corner in profile.blank_corners and widget.body.shape is not Shape.ALARM:
            yield _statement(f"No letter at {place}", profile.blank_corners[corner])


def _body(widget: Widget, profile: Profile) -> Iterator[Statement]:
    body = widget.body
    if not body.is_readable:
        yield _unreadable("body's fill" if body.colour else "body's colour")
    if body.colour:
        yield _statement(f"{body.colour.capitalize()} body", profile.bodies.get(body.colour))
    if body.fill:
        yield _statement(_FILL_WORDS[body.fill], profile.fills.get(body.fill))


def _motion(widget: Widget, profile: Profile) -> Iterator[Statement]:
    colours = [widget.body.colour, *(mark.colour for mark in widget.marks.values())]
    colour = next((each for each in colours if each and each in profile.blinking), None)
    if widget.motion is Motion.BLINKING:
        yield _statement("Blinking", profile.blinking[colour] if colour else None)
    elif widget.motion is Motion.CHANGED:
        yield Statement(
            "Looked different a moment later",
            "Changed since the capture",
            Severity.UNKNOWN,
            "Capture it again.",
        )
    elif colour and widget.motion is Motion.STEADY and colour in profile.steady:
        yield _statement("Not blinking", profile.steady[colour])
    elif colour and widget.motion is Motion.NOT_WATCHED:
        yield Statement(
            "One picture cannot show blinking", "Acknowledgement not known", Severity.NOTICE
        )
