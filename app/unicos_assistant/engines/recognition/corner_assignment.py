"""Gives each group of letters to the body and corner that it belongs to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Body, Corner, Mark, Shape, Widget
from unicos_assistant.engines.recognition.box_index import BoxIndex
from unicos_assistant.engines.recognition.classifier import Letters

# Distances are in letter heights, which makes them the same at any scaling.
_REACH = 4
_NOT_IN_LEGEND = 2.5
_TOO_CLOSE_TO_CALL = 0.25
_SURE = 0.8
_ODDS_OF_UNLISTED = 0.08
_USUAL_LETTER_HEIGHT = 8


class _Seat(NamedTuple):
    cost: float
    body: int
    corner: Corner


@dataclass
class _Draft:
    body: Body
    frame: Box | None
    seated: dict[Corner, Letters] = field(default_factory=dict)
    doubtful: set[Corner] = field(default_factory=set)


def assemble(
    bodies: Sequence[Body],
    letters: Sequence[Letters],
    frames: Sequence[Box],
    view: Box,
    profile: Profile,
) -> list[Widget]:
    near_frames, near_bodies = BoxIndex(frames), BoxIndex(body.box for body in bodies)
    drafts = [_Draft(body, _own_frame(body, frames, near_frames, near_bodies)) for body in bodies]
    choices = [(sorted(_seats(each, drafts, near_bodies, profile)), each) for each in letters]
    for seats, each in sorted(
        (choice for choice in choices if choice[0]), key=lambda choice: choice[0][0]
    ):
        _seat(each, seats, drafts)
    heights = sorted(each.box.height for each in letters) or [_USUAL_LETTER_HEIGHT]
    return [
        _finished(draft, view, heights[len(heights) // 2], profile)
        for draft in drafts
        # A white or pipe-coloured symbol with no letters is part of the drawing, not a widget.
        if draft.seated or draft.body.colour is None or draft.body.colour in profile.bodies
    ]


def _own_frame(
    body: Body, frames: Sequence[Box], near_frames: BoxIndex, near_bodies: BoxIndex
) -> Box | None:
    around = [
        frames[index]
        for index in near_frames.within(0, body.box)
        if body.box.share_inside(frames[index]) > 0.9
    ]
    own = [
        frame
        for frame in around
        if len(near_bodies.within(0, frame)) == 1 and frame.area > 1.3 * body.box.area
    ]
    return min(own, key=lambda frame: frame.area, default=None)


def _seats(
    letters: Letters, drafts: Sequence[_Draft], near_bodies: BoxIndex, profile: Profile
) -> Iterator[_Seat]:
    box, (x, y) = letters.box, letters.box.centre
    for index in near_bodies.within(2 * _REACH * box.height, box):
        body, frame = drafts[index].body.box, drafts[index].frame
        is_framed = frame is not None and frame.holds(x, y)
        if body.gap(box) > _REACH * box.height and not is_framed:
            continue
        corner = Corner.at(left=x < body.centre[0], top=y < body.centre[1])
        # Letters belong beside a corner: a mark level with the body's middle is more likely another's.
        point = Box.at(
            body.x0 if corner.is_left else body.x1, body.y0 if corner.is_top else body.y1, 0, 0
        )
        cost = (point.gap(box) + abs(point.y0 - y) / 2) / box.height
        if letters.guess and not profile.meaning_of(corner, letters.guess):
            cost += _NOT_IN_LEGEND
        if frame:
            cost += -_REACH if is_framed else _REACH / 2
        yield _Seat(cost, index, corner)


def _seat(letters: Letters, seats: Sequence[_Seat], drafts: Sequence[_Draft]) -> None:
    free = [seat for seat in seats if seat.corner not in drafts[seat.body].seated]
    if not free or free[0].cost > seats[0].cost + _NOT_IN_LEGEND / 2:
        # Two groups in one corner: either may be the true one.
        rival = drafts[seats[0].body].seated[seats[0].corner]
        is_near = rival.box.gap(letters.box) < letters.box.height
        if is_near and (rival.guess != letters.guess or not rival.box.share_inside(letters.box)):
            drafts[seats[0].body].doubtful.add(seats[0].corner)
        return
    drafts[free[0].body].seated[free[0].corner] = letters
    if len(free) > 1 and free[1].cost - free[0].cost < _TOO_CLOSE_TO_CALL:
        for seat in free[:2]:
            drafts[seat.body].doubtful.add(seat.corner)


def _finished(draft: _Draft, view: Box, letter_height: float, profile: Profile) -> Widget:
    marks: dict[Corner, Mark] = {}
    extent, unreadable = draft.frame or draft.body.box, set(draft.doubtful)
    for corner in Corner:
        if letters := draft.seated.get(corner):
            extent = extent.union(letters.box)
            if corner not in unreadable and (mark := _sure_reading(letters, corner, profile)):
                marks[corner] = mark
            else:
                unreadable.add(corner)
        elif not draft.frame and not _is_in_view(draft.body, corner, view, letter_height):
            unreadable.add(corner)
    return Widget(draft.body, extent, marks, frozenset(unreadable))


def _sure_reading(letters: Letters, corner: Corner, profile: Profile) -> Mark | None:
    """A reading that the legend lacks is more often a misreading, so it counts for less."""
    weights = {
        mark: odds * (1 if profile.meaning_of(corner, mark) else _ODDS_OF_UNLISTED)
        for mark, odds in letters.readings
    }
    others = (1 - sum(odds for _, odds in letters.readings)) * _ODDS_OF_UNLISTED
    best = max(weights, key=weights.__getitem__, default=None)
    return (
        best
        if best and letters.legibility * weights[best] > _SURE * (sum(weights.values()) + others)
        else None
    )


def _is_in_view(body: Body, corner: Corner, view: Box, letter_height: float) -> bool:
    """Whether letters in this corner would have shown. If not, blank must not pass for healthy."""
    across = body.box.x0 - view.x0 if corner.is_left else view.x1 - body.box.x1
    down = body.box.y0 - view.y0 if corner.is_top else view.y1 - body.box.y1
    is_wide = body.shape in (Shape.BOX, Shape.VALUE)
    return across > letter_height * (0.4 if is_wide else 1.15) and down > letter_height * 0.15
