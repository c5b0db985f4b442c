"""Asks a vision model about widgets: for a second opinion, or as the only reader, as the source paper
does.
"""

import base64
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.adapters.inference.chat.calls import Call, ChatMessage
from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.adapters.inference.network import Network
from unicos_assistant.domain.decoding import Decoding, Reading
from unicos_assistant.domain.picture import Picture, bounds
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity, worst
from unicos_assistant.domain.text import msg, translatable
from unicos_assistant.domain.widget import Colour, Corner, Widget
from unicos_assistant.domain.wording import lower_first
from unicos_assistant.engines.recognition import prompts
from unicos_assistant.engines.recognition.explanation import conclude, explain
from unicos_assistant.engines.recognition.frames import largest_frame
from unicos_assistant.engines.recognition.wording import COLOUR_WORDS, CORNER_NAMES
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.pictures import as_png, load_picture

_MODEL_SIDE = 512
_MAX_UPSCALED_SIDE = 256
_MAX_OPINIONS = 4
_CHOICE_TOKENS, _DESCRIPTION_TOKENS, _XML_TOKENS = 24, 40, 120
_UNCHECKED = msg("A vision model read this, and nothing checked it. Compare it with the panel.")


class VisionReader:
    """Puts pictures to a vision model and interprets its replies. Every method blocks for seconds."""

    def __init__(
        self, model: ModelProcess, profile: Profile, upscaler: Path | None, threads: int
    ) -> None:
        self._model, self._profile = model, profile
        self._upscaler = Network(upscaler, threads) if upscaler else None

    def second_opinions(self, decoding: Decoding, cancel_token: CancelToken) -> Iterator[str]:
        """Yields the model's guesses at what the exact reader could not read or identify."""
        if not decoding.readings and not decoding.could_not_look:
            said = self._describe(decoding.picture, cancel_token)
            yield msg("The picture may show: {description}", description=said)
        doubts = [
            (reading, part) for reading in decoding.readings for part in reading.widget.unreadable
        ]
        for reading, part in doubts[:_MAX_OPINIONS]:
            yield self._opinion(decoding.picture, reading, part, cancel_token)
        for reading in [each for each in decoding.readings if not each.widget.body.shape][:1]:
            said = self._describe(reading.crop, cancel_token)
            yield msg("{name} may be: {description}", name=reading.name, description=said)

    def read(self, picture: Picture, cancel_token: CancelToken) -> Widget:
        """Reads the one widget in a picture.

        The widget is cropped to its frame, enlarged, and shown to the model after four worked
        examples.
        """
        box = largest_frame(picture) or bounds(picture)
        messages = [
            *self._examples,
            self._question(self.enlarged(picture[box.slices]), prompts.AS_XML),
        ]
        return prompts.widget_in(
            self._model.complete(Call(messages, _XML_TOKENS), cancel_token), box
        )

    def decode(self, capture: Capture, cancel_token: CancelToken) -> Decoding:
        """Answers from the model's reading alone.

        Nothing checks it, so the severity is at best unknown.
        """
        picture = (
            capture.picture[capture.focus.grown(12).slices] if capture.focus else capture.picture
        )
        reading = explain(self.read(picture, cancel_token), picture, self._profile)
        return Decoding(
            conclusion=conclude([reading]),
            severity=worst([reading.severity, Severity.UNKNOWN]),
            origin=capture.origin,
            advice=_UNCHECKED,
            picture=picture,
            readings=(reading,),
            is_guessed=True,
        )

    def enlarged(self, picture: Picture) -> Picture:
        """Upscales a small picture with EDSR, if there is an upscaler."""
        if not self._upscaler or max(picture.shape) > _MAX_UPSCALED_SIDE:
            return picture
        return np.asarray(self._upscaler(picture[None])[0].round().clip(0, 255), np.uint8)

    @cached_property
    def _examples(self) -> list[ChatMessage]:
        return [
            message
            for path, xml in prompts.examples(RESOURCES / "examples")
            for message in (
                self._question(self.enlarged(load_picture(path)), prompts.AS_XML),
                {"role": "assistant", "content": xml},
            )
        ]

    def _opinion(
        self, picture: Picture, reading: Reading, part: str, cancel_token: CancelToken
    ) -> str:
        if part == "body":
            colours = {each.capitalize(): each.value for each in Colour}
            if colour := self._choose(reading.crop, prompts.COLOUR, colours, cancel_token):
                return msg(
                    "{name}: the body may be {colour}.",
                    name=reading.name,
                    colour=lower_first(COLOUR_WORDS[Colour(colour)]),
                )
            return msg("{name}: the model named no colour for the body.", name=reading.name)
        crop = picture[prompts.corner_box(reading.widget, Corner(part)).slices]
        legend = self._profile.letters.get(Corner(part), {})
        # Left to begin by itself, a small model starts a sentence, and its "A" is taken for the letter.
        replies = {f"The letter in the picture is {each}": each for each in (*legend, "hidden")}
        letters = self._choose(crop, prompts.LETTER, replies, cancel_token)
        corner = CORNER_NAMES[Corner(part)]
        if letters not in legend:
            return msg(
                "{name}: the model named no letter of the legend for the {corner}.",
                name=reading.name,
                corner=corner,
            )
        return msg(
            "{name}: the {corner} may be {letters} ({meaning}).",
            name=reading.name,
            corner=corner,
            letters=letters,
            meaning=translatable(legend[letters].meaning),
        )

    def _choose(
        self, picture: Picture, question: str, replies: Mapping[str, str], cancel_token: CancelToken
    ) -> str:
        """Has the model give one of some replies, and returns what that stands for.

        It returns an empty text if the model wrote anything else: no word is picked out of free text.
        """
        call = Call([self._question(picture, question)], _CHOICE_TOKENS, choices=list(replies))
        said = self._model.complete(call, cancel_token).strip('\n ".')
        if cancel_token.was_cut:
            return ""
        return said if said in replies.values() else replies.get(said, "")

    def _describe(self, picture: Picture, cancel_token: CancelToken) -> str:
        """Asks for one line on a picture. It is not upscaled, because EDSR did not measure better."""
        call = Call([self._question(picture, prompts.DESCRIPTION)], _DESCRIPTION_TOKENS)
        return self._model.complete(call, cancel_token).strip().split("\n")[0]

    def _question(self, picture: Picture, text: str) -> ChatMessage:
        square = ImageOps.pad(Image.fromarray(picture), (_MODEL_SIDE, _MODEL_SIDE))
        address = "data:image/png;base64," + base64.b64encode(as_png(np.asarray(square))).decode()
        parts = [
            {"type": "image_url", "image_url": {"url": address}},
            {"type": "text", "text": text},
        ]
        return {"role": "user", "content": parts}


class ModelDecoder:
    """Stands in for the exact decoder when the settings choose the vision model alone."""

    def __init__(self, vision_reader: VisionReader, seconds: float) -> None:
        self._vision_reader, self._seconds = vision_reader, seconds

    def glance(self, capture: Capture) -> Decoding:
        return Decoding(
            conclusion=msg("Waiting for the vision model…"),
            severity=Severity.UNKNOWN,
            origin=capture.origin,
            picture=capture.picture,
        )

    def decode(self, capture: Capture, later_frames: Sequence[Picture] = ()) -> Decoding:  # noqa: ARG002
        return self._vision_reader.decode(capture, CancelToken(self._seconds))
