"""Acts on the commands that other programs of this login send to the panel."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial

from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.query import Query, Selection
from unicos_assistant.domain.text import msg
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.services.pictures import picture_from_base64


class RemoteCommandController(Controller):
    """Handles `unicos-assistant capture`, `unicos-assistant show`, and a second start of the panel."""

    def __init__(
        self,
        panel: Panel,
        services: Services,
        pictures: PictureController,
        queries: QueryController,
    ) -> None:
        super().__init__(panel, services, "commands")
        self._pictures = pictures
        self._queries = queries

    def receive(self, message: Mapping[str, str]) -> None:
        match message:
            case {"command": "capture"}:
                self._pictures.capture()
            case {"command": "explain", "alias": str(alias), "attachment": str(encoded)}:
                self.jobs.run(
                    partial(picture_from_base64, encoded, "The UNICOS panel's picture"),
                    partial(self._on_picture, alias),
                    partial(self._on_bad_picture, alias),
                )
            case {"command": "explain", "alias": str(alias)}:
                self._diagnose(alias)
            case {"command": "ping"}:
                pass
            case _:
                self.panel.bring_to_front()

    def _on_picture(self, alias: str, picture: Picture) -> None:
        origin = Origin(msg("UNICOS panel"), datetime.now().astimezone(), is_time_known=True)
        self._pictures.read_capture(Capture(picture, origin, alias=alias))
        self._diagnose(alias, picture)

    def _on_bad_picture(self, alias: str, reason: str) -> None:
        self._pictures.refuse(msg("That could not be read."), reason)
        self._diagnose(alias)

    def _diagnose(self, alias: str, picture: Picture | None = None) -> None:
        # `Query.about` would drop an empty name, and so ask about the whole plant instead.
        query = Query(intent="why", subjects=(Selection.named(alias),), has_typed_names=True)
        self._queries.ask(query, picture)
