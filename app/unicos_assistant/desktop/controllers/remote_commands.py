"""Acts on what other programs of this login ask of the panel."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.root_cause import RootCauseController
from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.picture import Picture
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.pictures import picture_from_base64


class RemoteCommands:
    def __init__(
        self, panel: Panel, decoding: PictureController, diagnosing: RootCauseController
    ) -> None:
        self._panel, self._decoding, self._diagnosing = panel, decoding, diagnosing
        self._lane = JobQueue("messages")

    def receive(self, message: Mapping[str, str]) -> None:
        match message:
            case {"command": "capture"}:
                self._decoding.capture()
            case {"command": "explain", "alias": str(alias), "attachment": str(encoded)}:
                self._lane.run(
                    partial(picture_from_base64, encoded, "The UNICOS panel's picture"),
                    partial(self._explain, alias),
                    partial(self._explain_without_picture, alias),
                )
            case {"command": "explain", "alias": str(alias)}:
                self._diagnosing.why(alias)
            case {"command": "ping"}:
                pass
            case _:
                self._panel.summon()

    def stop(self) -> None:
        self._lane.stop()

    def _explain(self, alias: str, picture: Picture) -> None:
        origin = Origin("UNICOS panel", datetime.now().astimezone(), is_time_known=True)
        self._decoding.read_capture(Capture(picture, origin, alias=alias))
        self._diagnosing.why(alias, picture)

    def _explain_without_picture(self, alias: str, reason: str) -> None:
        self._decoding.refuse("That could not be read.", reason)
        self._diagnosing.why(alias)
