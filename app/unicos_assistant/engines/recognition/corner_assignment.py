"""Builds widgets by assigning each group of letters to a body and to one of its corners."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.widget import Body, Corner, CornerMark, Shape, Widget
from unicos_assistant.engines.recognition.box_index import BoxIndex
from unicos_assistant.engines.recognition.classifier import Letters

# Distances are in letter heights, which makes them the same at any scaling.
_MAX_DISTANCE = 4
_UNLISTED_COST = 2.5
_MIN_COST_MARGIN = 0.25
_MIN_PROBABILITY = 0.8
_UNLISTED_WEIGHT = 0.08
_USUAL_LETTER_HEIGHT = 8


class _Candidate(NamedTuple):
    """A corner of a body to which letters might belong. The lower its cost, the likelier it is."""

    cost: float
    body: int
    corner: Corner


@dataclass
class _WidgetDraft:
    body: Body
    frame: Box | None
    assigned: dict[Corner, Letters] = field(default_factory=dict)
    doubtful: set[Corner] = field(default_factory=set)


def assemble(
    bodies: Sequence[Body],
    letters: Sequence[Letters],
    frames: Sequence[Box],
    view: Box,
    profile: Profile,
) -> list[Widget]:
    """Returns a widget for each body. A corner that is in doubt or outside `view` is unreadable."""
    near_frames, near_bodies = BoxIndex(frames), BoxIndex(body.box for body in bodies)
    drafts = [
        _WidgetDraft(body, _own_frame(body, frames, near_frames, near_bodies)) for body in bodies
    ]
    choices = [(sorted(_candidates(each, drafts, near_bodies, profile)), each) for each in letters]
    placeable = [(candidates, each) for candidates, each in choices if candidates]
    # Letters with the cheapest candidate choose first.
    for candidates, each in sorted(placeable, key=lambda choice: choice[0][0]):
        _assign(each, candidates, drafts)
    heights = sorted(each.box.height for each in letters) or [_USUAL_LETTER_HEIGHT]
    return [
        _finished(draft, view, heights[len(heights) // 2], profile)
        for draft in drafts
        # A white or pipe-coloured symbol with no letters is part of the drawing, not a widget.
        if draft.assigned or draft.body.colour is None or draft.body.colour in profile.bodies
    ]


def _own_frame(
    body: Body, frames: Sequence[Box], near_frames: BoxIndex, near_bodies: BoxIndex
) -> Box | None:
    """Returns the smallest frame that holds this body and no other."""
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


def _candidates(
    letters: Letters, drafts: Sequence[_WidgetDraft], near_bodies: BoxIndex, profile: Profile
) -> Iterator[_Candidate]:
    box, (x, y) = letters.box, letters.box.centre
    for index in near_bodies.within(2 * _MAX_DISTANCE * box.height, box):
        body, frame = drafts[index].body.box, drafts[index].frame
        is_framed = frame is not None and frame.holds(x, y)
        if body.gap(box) > _MAX_DISTANCE * box.height and not is_framed:
            continue
        corner = Corner.at(left=x < body.centre[0], top=y < body.centre[1])
        # Letters belong beside a corner: a mark level with the body's middle is more likely another's.
        point = Box.at(
            body.x0 if corner.is_left else body.x1, body.y0 if corner.is_top else body.y1, 0, 0
        )
        cost = (point.gap(box) + abs(point.y0 - y) / 2) / box.height
        if letters.guess and not profile.meaning_of(corner, letters.guess):
            cost += _UNLISTED_COST
        if frame:
            cost += -_MAX_DISTANCE if is_framed else _MAX_DISTANCE / 2
        yield _Candidate(cost, index, corner)


def _assign(
    letters: Letters, candidates: Sequence[_Candidate], drafts: Sequence[_WidgetDraft]
) -> None:
    """Puts letters in their cheapest free corner, and marks the corners that this leaves in doubt."""
    free = [
        candidate
        for candidate in candidates
        if candidate.corner not in drafts[candidate.body].assigned
    ]
    if not free or free[0].cost > candidates[0].cost + _UNLISTED_COST / 2:
        # Two groups in one corner: either may be the true one.
        rival = drafts[candidates[0].body].assigned[candidates[0].corner]
        is_near = rival.box.gap(letters.box) < letters.box.height
        if is_near and (rival.guess != letters.guess or not rival.box.share_inside(letters.box)):
            drafts[candidates[0].body].doubtful.add(candidates[0].corner)
        return
    drafts[free[0].body].assigned[free[0].corner] = letters
    if len(free) > 1 and free[1].cost - free[0].cost < _MIN_COST_MARGIN:
        for candidate in free[:2]:
            drafts[candidate.body].doubtful.add(candidate.corner)


def _finished(draft: _WidgetDraft, view: Box, letter_height: float, profile: Profile) -> Widget:
    marks: dict[Corner, CornerMark] = {}
    extent, unreadable = draft.frame or draft.body.box, set(draft.doubtful)
    for corner in Corner:
        if letters := draft.assigned.get(corner):
            extent = extent.union(letters.box)
            if corner not in unreadable and (mark := _certain_mark(letters, corner, profile)):
                marks[corner] = mark
            else:
                unreadable.add(corner)
        elif not draft.frame and not _is_in_view(draft.body, corner, view, letter_height):
            unreadable.add(corner)
    return Widget(draft.body, extent, marks, frozenset(unreadable))


def _certain_mark(letters: Letters, corner: Corner, profile: Profile) -> CornerMark | None:
    """Returns the likeliest reading if it is likely enough.

    A reading that the legend lacks is more often a misreading, so it counts for less.
    """
    weights = {
        mark: odds * (1 if profile.meaning_of(corner, mark) else _UNLISTED_WEIGHT)
        for mark, odds in letters.readings
    }
    others = (1 - sum(odds for _, odds in letters.readings)) * _UNLISTED_WEIGHT
    best = max(weights, key=weights.__getitem__, default=None)
    total = sum(weights.values()) + others
    if best and letters.legibility * weights[best] > _MIN_PROBABILITY * total:
        return best
    return None


def _is_in_view(body: Body, corner: Corner, view: Box, letter_height: float) -> bool:
    """Tells whether letters in this corner would be inside the picture.

    If they would not be, a blank corner must not pass for a healthy one.
    """
    across = body.box.x0 - view.x0 if corner.is_left else view.x1 - body.box.x1
    down = body.box.y0 - view.y0 if corner.is_top else view.y1 - body.box.y1
    is_wide = body.shape in (Shape.BOX, Shape.VALUE)
    return across > letter_height * (0.4 if is_wide else 1.15) and down > letter_height * 0.15
