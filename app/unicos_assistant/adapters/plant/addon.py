"""A live plant, through the CTRL add-on. ctrl_addon/openapi.yaml is the contract."""

import functools
from collections.abc import Collection, Sequence
from typing import Any
from urllib.parse import urlsplit

from unicos_assistant.adapters.plant.addon_client import AddonClient
from unicos_assistant.adapters.plant.plant_format import parse_plant
from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline
from unicos_assistant.adapters.plant.wincc_values import numeric_elements
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.plant import Snapshot, TroubleTest

BATCH = 500
_ARCHIVE_BATCH = 25
_MOST_SECONDS = 7 * 86_400


class LivePlant:
    is_live = True
    gives_everything = False

    def __init__(self, url: str, transport: AddonClient) -> None:
        parts = urlsplit(url)
        self.source = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._transport = transport

    def health(self, deadline: Deadline) -> Snapshot:
        return self._plant({"devices": [], **self._ask("health", deadline)})

    def catalogue(self, deadline: Deadline) -> AliasList:
        reply = self._ask("aliases", deadline)
        return AliasList(str(reply.get("system", "")), self._names(reply, "aliases"))

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,
    ) -> Snapshot:
        wanted = sorted(aliases)
        size = BATCH if seconds <= HISTORY_SECONDS else _ARCHIVE_BATCH
        batches = [wanted[start : start + size] for start in range(0, len(wanted), size)] or [[]]
        return functools.reduce(
            Snapshot.with_more,
            (self._batch(batch, history_of, deadline, seconds) for batch in batches),
        )

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        reply = self._ask("scan", deadline, {"tests": [test._asdict() for test in tests]})
        overview, troubled = self._plant({**reply, "devices": []}), self._names(reply, "aliases")
        return self.read(troubled, (), deadline).with_more(overview) if troubled else overview

    def _batch(
        self, aliases: Sequence[str], history_of: Collection[str], deadline: Deadline, seconds: int
    ) -> Snapshot:
        with_history = [alias for alias in aliases if alias in history_of]
        reply = self._ask(
            "devices",
            deadline,
            {
                "aliases": aliases,
                "history_of": with_history,
                "history_seconds": min(seconds, _MOST_SECONDS),
            },
        )
        snapshot = self._plant(reply)
        # Silence about a device must not pass for "it does not exist".
        if skipped := set(aliases) - {
            *snapshot.devices,
            *snapshot.unread,
            *self._names(reply, "unknown"),
        }:
            raise self._failure(f"its reply leaves out {min(skipped)}")
        return snapshot

    def _ask(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            return self._transport.ask(endpoint, deadline, body)
        except CouldNotLookError as error:
            raise self._failure(str(error)) from error

    def _plant(self, reply: dict[str, Any]) -> Snapshot:
        devices = reply.get("devices")
        for device in devices if isinstance(devices, list) else ():
            if isinstance(device, dict) and isinstance(device.get("elements"), dict):
                device["elements"] = numeric_elements(device["elements"])
        try:
            return parse_plant(reply)
        except BadInputError as error:
            raise self._failure(f"its reply is wrong: {error}") from error

    def _names(self, reply: dict[str, Any], key: str) -> list[str]:
        names = reply.get(key)
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise self._failure(f"its reply is wrong: {key}: should be a list of names")
        return names

    def _failure(self, reason: str) -> CouldNotLookError:
        return CouldNotLookError(f"The add-on at {self.source} could not be read: {reason}")
