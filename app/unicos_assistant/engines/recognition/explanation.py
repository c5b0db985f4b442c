"""Puts what was seen of a widget into the words of the site profile."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.profile import Meaning, Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, msg_plural, sentences, translatable
from unicos_assistant.domain.widget import Colour, Corner, CornerMark, Fill, Motion, Shape, Widget
from unicos_assistant.domain.wording import lower_first, upper_first
from unicos_assistant.engines.recognition.wording import (
    COLOUR_WORDS,
    CORNER_NAMES,
    CORNER_POSITIONS,
    FILL_WORDS,
)

_CROP_MARGIN = 5


def explain(widget: Widget, picture: Picture, profile: Profile) -> Reading:
    """Returns the widget with a statement on each of its parts, worst first."""
    found = [*_corners(widget, profile), *_body(widget, profile), *_motion(widget, profile)]
    statements = tuple(sorted(found, key=lambda statement: statement.severity.rank))
    crop = picture[widget.extent.grown(_CROP_MARGIN).slices].copy()
    return Reading(widget, statements, _summary(statements), crop)


def conclude(readings: Sequence[Reading]) -> str:
    """Sums up readings, which must be sorted worst first, in one or two sentences."""
    total = len(readings)
    on_worst = msg("{name}: {summary}.", name=readings[0].name, summary=readings[0].summary)
    if total == 1:
        return on_worst
    troubled = Counter(each.severity for each in readings if each.severity.needs_attention)
    if troubled.total() == 1:
        return sentences(msg("1 of {total} widgets needs attention.", total=total), on_worst)
    if troubled:
        return msg(
            "{count} of {total} widgets need attention: {kinds}.",
            count=troubled.total(),
            total=total,
            kinds=joined(", ", (_trouble_count(*each) for each in troubled.items())),
        )
    all_clear = msg("No warning shows on the {total} widgets found.", total=total)
    if noted := sum(reading.severity is Severity.NOTICE for reading in readings):
        return sentences(
            all_clear, msg_plural("{count:,} has a note.", "{count:,} have a note.", noted)
        )
    return all_clear


def legend(profile: Profile) -> tuple[Statement, ...]:
    """Returns everything that the profile gives a meaning, worded as it would be if it were seen."""
    return (
        *(_colour_statement(colour, profile) for colour in profile.bodies),
        *(
            _mark_statement(corner, CornerMark(text, letter.colour), profile)
            for corner, letters in profile.letters.items()
            for text, letter in letters.items()
        ),
        *(_blank_statement(corner, profile) for corner in profile.blank_corners),
        *(_fill_statement(fill, profile) for fill in profile.fills),
        *(_blink_statement(colour, profile) for colour in profile.blinking),
    )


def _trouble_count(severity: Severity, count: int) -> str:
    return {
        Severity.UNTRUSTED: msg("{count} with data not to be trusted", count=count),
        Severity.ALARM: msg("{count} in alarm", count=count),
        Severity.UNKNOWN: msg("{count} not fully known", count=count),
        Severity.WARNING: msg("{count} with a warning", count=count),
    }[severity]


def _summary(statements: Sequence[Statement]) -> str:
    notable = [each for each in statements if each.severity is not Severity.NORMAL]
    if not notable:
        return msg("no warning shown")
    # One mark for the whole clause reads better than one after each of its words.
    if all(each.is_unverified for each in notable):
        meanings = dict.fromkeys(lower_first(each.meaning) for each in notable)
        return msg("{meaning} (unverified)", meaning=joined(", ", meanings))
    return joined(", ", dict.fromkeys(lower_first(each.marked_meaning) for each in notable))


def _corners(widget: Widget, profile: Profile) -> Iterator[Statement]:
    for corner in Corner:
        if corner in widget.unreadable_corners:
            yield replace(_unreadable(CORNER_NAMES[corner]), part=corner)
        elif mark := widget.marks.get(corner):
            yield _mark_statement(corner, mark, profile)
        elif corner in profile.blank_corners and widget.body.shape is not Shape.ALARM:
            yield _blank_statement(corner, profile)


def _body(widget: Widget, profile: Profile) -> Iterator[Statement]:
    body = widget.body
    if not body.colour:
        yield replace(_unreadable(msg("body's colour")), part="body")
    elif not body.is_readable:
        yield replace(_unreadable(msg("body's fill")), part="fill")
    if body.colour:
        yield _colour_statement(body.colour, profile)
    if body.fill:
        yield _fill_statement(body.fill, profile)


def _motion(widget: Widget, profile: Profile) -> Iterator[Statement]:
    colours = [widget.body.colour, *(mark.colour for mark in widget.marks.values())]
    colour = next((each for each in colours if each and each in profile.blinking), None)
    if widget.motion is Motion.BLINKING:
        yield _blink_statement(colour, profile)
    elif widget.motion is Motion.CHANGED:
        yield Statement(
            msg("Looked different a moment later"),
            msg("Changed since the capture"),
            Severity.UNKNOWN,
            msg("Capture it again."),
            part="motion",
        )
    elif colour and widget.motion is Motion.STEADY and colour in profile.steady:
        steady = _statement(msg("Not blinking"), profile.steady[colour])
        yield replace(steady, part="motion", colour=colour)
    elif colour and widget.motion is Motion.NOT_WATCHED:
        yield Statement(
            msg("One picture cannot show blinking"),
            msg("Acknowledgement not known"),
            Severity.NOTICE,
            part="motion",
        )


def _mark_statement(corner: Corner, mark: CornerMark, profile: Profile) -> Statement:
    seen = msg(
        "{colour} {letter} {position}",
        colour=COLOUR_WORDS[mark.colour],
        letter=mark.text,
        position=CORNER_POSITIONS[corner],
    )
    entry = profile.meaning_of(corner, mark)
    return replace(
        _statement(seen, entry),
        part=corner,
        colour=mark.colour,
        letter=mark.text,
        signals=entry.signals if entry else (),
    )


def _blank_statement(corner: Corner, profile: Profile) -> Statement:
    seen = msg("No letter {position}", position=CORNER_POSITIONS[corner])
    return replace(_statement(seen, profile.blank_corners[corner]), part=corner)


def _colour_statement(colour: Colour, profile: Profile) -> Statement:
    seen = msg("{colour} body", colour=COLOUR_WORDS[colour])
    return replace(_statement(seen, profile.bodies.get(colour)), part="body", colour=colour)


def _fill_statement(fill: Fill, profile: Profile) -> Statement:
    return replace(_statement(FILL_WORDS[fill], profile.fills.get(fill)), part="fill", fill=fill)


def _blink_statement(colour: Colour | None, profile: Profile) -> Statement:
    entry = profile.blinking[colour] if colour else None
    return replace(_statement(msg("Blinking"), entry), part="motion", colour=colour)


def _statement(seen: str, entry: Meaning | None) -> Statement:
    if entry is None:
        unlisted = msg("{seen} is not in the site profile", seen=seen)
        return Statement(seen, unlisted, Severity.UNKNOWN)
    return Statement(
        seen,
        translatable(entry.meaning),
        entry.severity,
        translatable(entry.detail),
        is_unverified=not entry.is_confirmed,
    )


def _unreadable(part_name: str) -> Statement:
    return Statement(
        upper_first(part_name),
        upper_first(msg("Cannot read the {part}", part=part_name)),
        Severity.UNKNOWN,
        msg("It is covered, cut off or too blurred. Look at the panel itself."),
    )
