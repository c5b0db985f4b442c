"""Tells blinking widgets from steady ones, over several frames of one region."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Motion, Widget
from unicos_assistant.engines.recognition.box_index import BoxIndex

_MIN_LEVEL_CHANGE = 70
_MIN_CHANGED_PIXELS = 6


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture of a watched region, with the widgets that were read in it."""

    picture: Picture
    widgets: Sequence[Widget]


class Appearance(NamedTuple):
    """A widget as one frame shows it, with that frame's picture."""

    widget: Widget
    picture: Picture


def follow(
    frames: Sequence[Frame], rank: Callable[[Appearance], tuple[int, ...]]
) -> list[Appearance]:
    """Returns each widget as the first frame shows it, with its motion.

    The first frame may have caught a blinking widget while it was dark or invisible. Such a widget
    is therefore given as it looked at its worst, which is the appearance with the lowest `rank`.
    """
    followed = []
    for track in _tracks(frames):
        seen = [
            Appearance(widget, frame.picture)
            for widget, frame in zip(track, frames, strict=True)
            if widget
        ]
        changes = _changes(track, frames, seen[0].widget.extent)
        if changes >= 2:
            chosen, motion = min(seen, key=rank), Motion.BLINKING
            alias = next((each.widget.alias for each in seen if each.widget.alias), None)
            followed.append(
                Appearance(replace(chosen.widget, motion=motion, alias=alias), chosen.picture)
            )
        elif track[0]:
            motion = Motion.CHANGED if changes else Motion.STEADY
            if len(seen) == 1:
                # Some window came over it after the first frame, so nothing was learnt.
                motion = Motion.NOT_WATCHED
            followed.append(Appearance(replace(track[0], motion=motion), frames[0].picture))
    return followed


def _tracks(frames: Sequence[Frame]) -> list[list[Widget | None]]:
    """Matches widgets across frames by position. A track has None for a frame that lacks its widget."""
    places: list[Box] = []
    tracks: list[list[Widget | None]] = []
    for moment, frame in enumerate(frames):
        known = BoxIndex(places)
        for widget in frame.widgets:
            matches = known.within(0, Box.at(*widget.body.box.centre, 0, 0))
            if not matches:
                places.append(widget.body.box)
                tracks.append([None] * len(frames))
            tracks[matches[0] if matches else -1][moment] = widget
    return tracks


def _changes(track: Sequence[Widget | None], frames: Sequence[Frame], area: Box) -> int:
    """Counts the frames in which a widget changed.

    Its reading and its pixels must both change, so that codec noise or a ticking number is no
    blink.
    """
    for widget in filter(None, track):
        area = area.union(widget.extent)
    looks = [widget and (widget.body.colour, widget.body.fill, widget.marks) for widget in track]
    return sum(
        before != after and _differ(earlier.picture[area.slices], later.picture[area.slices])
        for (before, earlier), (after, later) in itertools.pairwise(zip(looks, frames, strict=True))
    )


def _differ(one: Picture, other: Picture) -> bool:
    return bool(
        np.count_nonzero(cv2.absdiff(one, other).max(axis=2) > _MIN_LEVEL_CHANGE)
        >= _MIN_CHANGED_PIXELS
    )
