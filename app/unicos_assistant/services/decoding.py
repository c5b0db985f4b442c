"""Turns a captured picture into an answer that says what each widget in it means."""

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Protocol

import numpy as np

from unicos_assistant.adapters.inference.ocr import LineReader
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.decoding import Decoding, Reading
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.widget import Widget
from unicos_assistant.engines.recognition.aliases import AliasReader
from unicos_assistant.engines.recognition.explanation import conclude, explain
from unicos_assistant.engines.recognition.motion import Appearance, Frame, follow
from unicos_assistant.engines.recognition.reader import WidgetReader
from unicos_assistant.services.pictures import load_picture, picture_from_base64

_MAX_BLACK_LEVEL = 16
_ROW_HEIGHT = 40


@dataclass(frozen=True, eq=False)
class Capture:
    """A picture to read, with where it came from and which part of it is asked about."""

    picture: Picture
    origin: Origin
    focus: Box | None = None
    """The area that the user selected. The rest is there so that no letter or label is cut off."""
    alias: str | None = None
    """The one device that is asked about, if its name can be found in the picture."""

    @classmethod
    def of_file(cls, path: Path) -> "Capture":
        return cls(load_picture(path), Origin(str(path), datetime.now().astimezone()))

    @classmethod
    def of_base64(cls, encoded: str) -> "Capture":
        """Reads a picture that a client sent, as base64 or as a data URL."""
        picture = picture_from_base64(encoded.rpartition("base64,")[2], msg("The picture"))
        return cls(picture, Origin(msg("A picture that was sent"), datetime.now().astimezone()))

    def is_about(self, widget: Widget) -> bool:
        """Tells whether a widget lies in the selected area."""
        if self.focus is None:
            return True
        return (
            widget.body.box.share_inside(self.focus) > 0.3
            or self.focus.share_inside(widget.extent.grown(6)) > 0.6
        )


class WidgetDecoder(Protocol):
    """What the exact decoder and the vision model's stand-in have in common."""

    def glance(self, capture: Capture) -> Decoding: ...

    def decode(self, capture: Capture, later_frames: Sequence[Picture] = ()) -> Decoding: ...


class Decoder:
    """Reads widgets with the recognition engine.

    Every method blocks. `glance` may run beside `decode`, but two `decode` calls may not overlap.
    """

    def __init__(self, reader: WidgetReader, alias_reader: AliasReader, profile: Profile) -> None:
        self._reader, self._alias_reader, self._profile = reader, alias_reader, profile

    def glance(self, capture: Capture) -> Decoding:
        """Reads the states and not the names, which take far longer."""
        widgets = filter(capture.is_about, self._reader.read(capture.picture).widgets)
        return self._answer(
            capture, [explain(widget, capture.picture, self._profile) for widget in widgets]
        )

    def decode(self, capture: Capture, later_frames: Sequence[Picture] = ()) -> Decoding:
        """Reads states and names. Given later frames of the same region, it also detects blinking."""
        if any(picture.shape != capture.picture.shape for picture in later_frames):
            raise BadInputError(msg("Later frames must have the size of the first."))
        read = self._frame_reader(capture.is_about)
        frames = [read(picture) for picture in (capture.picture, *later_frames)]
        return self._answer(
            capture, [explain(*each, self._profile) for each in follow(frames, self._rank)]
        )

    def _frame_reader(self, is_wanted: Callable[[Widget], bool]) -> Callable[[Picture], Frame]:
        """Returns a function that reads a frame, and reads identical frames only once."""
        known: dict[bytes, Frame] = {}

        def read(picture: Picture) -> Frame:
            key = hashlib.sha256(picture.tobytes()).digest()
            if key not in known:
                recognition = self._reader.read(picture)
                widgets = self._alias_reader.named(picture, recognition, is_wanted)
                known[key] = Frame(picture, widgets)
            return known[key]

        return read

    def _rank(self, appearance: Appearance) -> tuple[int, ...]:
        """Returns a sort key that is lowest for the phase of a blink that shows the most trouble."""
        statements = explain(*appearance, self._profile).statements
        counts = Counter(each.severity for each in statements)
        return tuple(-counts[severity] for severity in Severity if severity is not Severity.UNKNOWN)

    def _answer(self, capture: Capture, readings: list[Reading]) -> Decoding:
        if not readings:
            return _nothing_found(capture)
        if capture.alias:
            asked = Names([capture.alias.rpartition(":")[2]])
            named = [each for each in readings if asked.fitting(each.widget.alias or "")]
            readings = named or readings
        readings.sort(key=_worst_then_topmost)
        return Decoding(
            conclusion=conclude(readings),
            severity=readings[0].severity,
            origin=capture.origin,
            picture=capture.picture,
            readings=tuple(readings),
        )


def _worst_then_topmost(reading: Reading) -> tuple[float, ...]:
    x, y = reading.widget.body.box.centre
    counts = [
        -sum(each.severity is severity for each in reading.statements)
        for severity in Severity
        if severity.needs_attention
    ]
    return (reading.severity.rank, *counts, y // _ROW_HEIGHT, x)


def _nothing_found(capture: Capture) -> Decoding:
    picture = capture.picture
    answer = Decoding(
        conclusion=msg("No widget found."),
        outcome=Outcome.UNKNOWN,
        severity=Severity.UNKNOWN,
        origin=capture.origin,
        picture=picture,
        advice=msg(
            "This says nothing about the plant. "
            "Capture a part of a UNICOS panel, with some margin around the widgets."
        ),
    )
    if np.count_nonzero(picture > _MAX_BLACK_LEVEL) <= picture.size // 2_000:
        return replace(
            answer,
            conclusion=msg("The picture is black, so nothing could be checked."),
            advice=msg(
                "The desktop may block capture (Wayland, a locked or minimised remote session). "
                "Take a screenshot with the desktop's own tool, then paste it or open the file."
            ),
            could_not_look=True,
        )
    is_grey = (picture[..., :1] == picture).all()
    if is_grey:
        return replace(
            answer,
            advice=msg(
                "The picture has no colour, and widgets are read by their colour. "
                "Try a colour screenshot of a UNICOS panel."
            ),
        )
    return answer


def build_decoder(weights: Path, profile: Profile, threads: int) -> Decoder:
    """Loads the networks from the folder `weights`."""
    return Decoder(
        WidgetReader(weights, profile, threads), AliasReader(LineReader(threads)), profile
    )
