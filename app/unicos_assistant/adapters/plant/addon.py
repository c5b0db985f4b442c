"""Reads a live plant through the CTRL add-on, whose contract is ctrl_addon/openapi.yaml."""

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
from unicos_assistant.domain.text import msg

BATCH = 500
_ARCHIVE_BATCH = 25
_MAX_HISTORY_SECONDS = 7 * 86_400


class LivePlant:
    """A `PlantReader` for one WinCC OA system. It asks for devices in batches."""

    is_live = True
    gives_everything = False

    def __init__(self, url: str, client: AddonClient) -> None:
        parts = urlsplit(url)
        self.source = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        self._client = client

    def health(self, deadline: Deadline) -> Snapshot:
        return self._snapshot_of({"devices": [], **self._ask("health", deadline)})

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
            (self._read_batch(batch, history_of, deadline, seconds) for batch in batches),
        )

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:
        reply = self._ask("scan", deadline, {"tests": [test._asdict() for test in tests]})
        overview, troubled = (
            self._snapshot_of({**reply, "devices": []}),
            self._names(reply, "aliases"),
        )
        return self.read(troubled, (), deadline).with_more(overview) if troubled else overview

    def _read_batch(
        self, aliases: Sequence[str], history_of: Collection[str], deadline: Deadline, seconds: int
    ) -> Snapshot:
        with_history = [alias for alias in aliases if alias in history_of]
        reply = self._ask(
            "devices",
            deadline,
            {
                "aliases": aliases,
                "history_of": with_history,
                "history_seconds": min(seconds, _MAX_HISTORY_SECONDS),
            },
        )
        snapshot = self._snapshot_of(reply)
        # Silence about a device must not pass for "it does not exist".
        if skipped := set(aliases) - {
            *snapshot.devices,
            *snapshot.unread,
            *self._names(reply, "unknown"),
        }:
            raise self._failure(msg("its reply leaves out {name}", name=min(skipped)))
        return snapshot

    def _ask(
        self, endpoint: str, deadline: Deadline, body: dict[str, Any] | None = None
    ) -> dict[str, Any]:
        try:
            return self._client.ask(endpoint, deadline, body)
        except CouldNotLookError as error:
            raise self._failure(str(error)) from error

    def _snapshot_of(self, reply: dict[str, Any]) -> Snapshot:
        devices = reply.get("devices")
        for device in devices if isinstance(devices, list) else ():
            if isinstance(device, dict) and isinstance(device.get("elements"), dict):
                device["elements"] = numeric_elements(device["elements"])
        try:
            return parse_plant(reply)
        except BadInputError as error:
            raise self._failure(msg("its reply is wrong: {error}", error=error)) from error

    def _names(self, reply: dict[str, Any], key: str) -> list[str]:
        names = reply.get(key)
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise self._failure(
                msg("its reply is wrong: {key}: should be a list of names", key=key)
            )
        return names

    def _failure(self, reason: str) -> CouldNotLookError:
        return CouldNotLookError(
            msg(
                "The add-on at {source} could not be read: {reason}",
                source=self.source,
                reason=reason,
            )
        )
