"""Saves an answer with its evidence as one plant file, to be replayed after the plant has recovered."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.adapters.plant.files import RecordedPlant, read_plant_file
from unicos_assistant.adapters.plant.plant_format import plant_document, to_json
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.dialogue import Focus, Reply, Route
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.subjects import subjects_of
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.phrases import WHOLE_PLANT
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.pictures import as_png, picture_from_base64
from unicos_assistant.services.plant_reading import PlantReading
from unicos_assistant.services.plants import Plant
from unicos_assistant.views.as_json import as_json

_HISTORY_SECONDS = 32 * 3600


@dataclass(frozen=True, eq=False)
class Recording:
    """A saved incident, opened so that its question can be asked again."""

    diagnoser: Diagnoser
    """Reads the plant as it was."""
    taken_at: datetime
    kind: str
    """The `Answer.kind` of the answer that was saved."""
    subject: str
    question: str
    focus: Focus
    said: str
    """The conclusion that was given at the time."""
    picture: Picture | None
    region: Box | None


class Incidents:
    """Saves and opens incidents. Every method blocks."""

    def __init__(self, profile: Callable[[], Profile], settings: Settings, live: Diagnoser) -> None:
        self._profile, self._settings, self._live = profile, settings.plant, live

    def save(
        self, path: Path, answer: Answer, picture: Picture | None = None, reply: Reply | None = None
    ) -> None:
        """Saves an answer. A diagnosis holds what it read, and for any other the plant is read now."""
        if isinstance(answer, Diagnosis) and answer.snapshot is None:
            raise BadInputError(
                msg(
                    "{path}: nothing was read from the plant, so there is nothing to save",
                    path=path,
                )
            )
        subject = getattr(answer, "subject", None) or getattr(answer, "target", None)
        subject = subject or "".join(getattr(answer, "subjects", ())[:1]) or None
        incident: dict[str, Any] = {
            "kind": answer.kind,
            "subject": subject,
            "answer": as_json(answer),
            "release": version("unicos-assistant"),
        }
        if picture is not None:
            incident["picture"] = base64.b64encode(as_png(picture)).decode()
        if isinstance(answer, Decoding) and len(answer.readings) == 1:
            incident["region"] = list(answer.readings[0].widget.body.box.whole_pixels())
        if reply:
            incident |= {
                "question": reply.question,
                "earlier": reply.focus.question,
                "reply": as_json(reply),
            }
            incident |= {"route": reply.route, "devices": reply.focus.devices}
        snapshot = getattr(answer, "snapshot", None) or self._read_now(answer, subject)
        write_atomically(path, to_json(plant_document(snapshot) | {"incident": incident}))

    def open(self, path: Path) -> Recording:
        """Opens an incident. For any other plant file, the question is what tripped first."""
        snapshot, document = read_plant_file(path)
        given = document["incident"] if isinstance(document.get("incident"), dict) else {}
        encoded = given.get("picture")
        try:
            route = Route(given["route"]) if given.get("route") else None
            return Recording(
                Diagnoser(
                    Plant(RecordedPlant(snapshot, str(path))), self._profile(), self._settings
                ),
                snapshot.taken_at,
                str(given.get("kind", "Diagnosis")),
                str(given.get("subject") or ""),
                str(given.get("question", "")),
                Focus(
                    route, tuple(map(str, given.get("devices", ()))), str(given.get("earlier", ""))
                ),
                str(given.get("answer", {}).get("conclusion", "")),
                picture_from_base64(str(encoded), f"{path}: incident.picture") if encoded else None,
                Box(*map(int, given["region"])) if "region" in given else None,
            )
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            raise BadInputError(
                msg("{path}: incident: it is not as it was saved", path=path)
            ) from error

    def _read_now(self, answer: Answer, subject: str | None) -> Snapshot:
        """Reads the plant. If that fails the snapshot says why, so that a replay does not look calm."""
        names = [each for each in (subject, *subjects_of(answer)) if each]
        unread: dict[str, str] = {}
        try:
            if self._live.has_plant:
                reading = PlantReading(self._live, uses_archive=True)
                return reading.with_history(reading.everything(), names, _HISTORY_SECONDS)
        except AssistantError as error:
            reason = msg("when this was saved: {error}", error=error)
            unread = dict.fromkeys(names or [WHOLE_PLANT], reason)
        return Snapshot(
            "", answer.origin.taken_at, unread=unread, is_simulated=answer.origin.is_simulated
        )
