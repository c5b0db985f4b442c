"""What a model may call. Every tool only reads, and its docstring is its description."""

from collections.abc import Callable, Mapping
from pathlib import Path

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Remark, Route
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.domain.severity import Severity
from unicos_assistant.engines.search.questions import MOST_CHARACTERS
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.decoding import Capture

Tool = Callable[..., Answer]

_HITS = 3
_PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff")
PLANT_LOOK_UPS = (
    "master",
    "parents",
    "children",
    "alarms",
    "front_end_status",
    "device_status",
    "device_type",
)
CODE_SEARCHES = ("search_code", "code_in_file", "code_of_method", "method_in_file")
FOR_OTHER_PROGRAMS = (
    "decode",
    "root_cause",
    "trace",
    "search_documents",
    *CODE_SEARCHES,
    "search_logbook",
    "status",
    "anomalies",
    "on_call",
    "draft_procedure",
)
OF_ROUTE: Mapping[Route, tuple[str, ...]] = {
    Route.DECODE: ("search_documents", "status"),
    Route.ROOT_CAUSE: ("root_cause", "search_documents", "search_logbook", *PLANT_LOOK_UPS),
    Route.TRACE: ("trace", *CODE_SEARCHES),
    Route.KNOWLEDGE: ("search_documents", "search_logbook"),
    Route.STATUS: ("status", *PLANT_LOOK_UPS),
    Route.DIAGNOSTICS: ("anomalies", "status", "search_logbook"),
    Route.LOGBOOK: ("search_logbook", "search_documents"),
    Route.PROCEDURE: ("search_documents", "status"),
    Route.ESCALATION: ("on_call", "status"),
}


class Tools:
    def __init__(self, services: Services) -> None:
        self._services = services

    def master(self, alias: str) -> Answer:
        """The device's master."""
        return self._linked(alias, "master")

    def parents(self, alias: str) -> Answer:
        """The device's parents."""
        return self._linked(alias, "parents")

    def children(self, alias: str) -> Answer:
        """The device's children."""
        return self._linked(alias, "children")

    def alarms(self, alias: str) -> Answer:
        """The alarms attached to the device."""
        return self._linked(alias, "alarms")

    def front_end_status(self, alias: str) -> Answer:
        """The status code of the device's PLC link; 0 is healthy."""
        device, snapshot = self._read(alias)
        front_end = snapshot.front_ends.get(device.front_end)
        code = "unknown" if front_end is None or front_end.status is None else front_end.status
        return self._fact(
            f"{device.alias} is on {device.front_end}, which has status {code}.", snapshot
        )

    def device_status(self, alias: str) -> Answer:
        """The raw values of the device's elements."""
        device, snapshot = self._read(alias)
        front_end = snapshot.front_ends.get(device.front_end)
        if device.invalid or not front_end or front_end.status != 0:
            return self._fact(f"{device.alias}: no fresh data from {device.front_end}.", snapshot)
        values = ", ".join(
            f"{name} = {history[-1][1]}" for name, history in device.elements.items() if history
        )
        return self._fact(f"{device.alias}: {values}.", snapshot)

    def device_type(self, alias: str) -> Answer:
        """The device's UNICOS type."""
        device, snapshot = self._read(alias)
        return self._fact(f"{device.alias} is of type {device.type}.", snapshot)

    def search_documents(self, query: str) -> Answer:
        """Passages from the site's manuals and meeting notes."""
        return self._services.searcher.search(query, [Collection.DOCS, Collection.GUIDE], top=_HITS)

    def search_logbook(self, query: str) -> Answer:
        """Logbook entries, with their replies."""
        return self._services.searcher.search(query, [Collection.LOGBOOK], top=_HITS)

    def search_code(self, query: str) -> Answer:
        """CTRL functions, by what they do."""
        return self._services.searcher.search(query, [Collection.CODE], top=_HITS)

    def code_in_file(self, file: str) -> Answer:
        """The functions of a CTRL file."""
        return self._services.code.find(file=file)

    def code_of_method(self, method: str) -> Answer:
        """The source of a CTRL function."""
        return self._services.code.find(method)

    def method_in_file(self, file: str, method: str) -> Answer:
        """The source of a CTRL function in one file."""
        return self._services.code.find(method, file)

    def root_cause(self, alias: str = "") -> Answer:
        """Why a device is stopped or in alarm; with no alias, what tripped first."""
        diagnoser = self._services.diagnoser
        return diagnoser.why(alias) if alias.strip() else diagnoser.why_all()

    def status(self, alias: str = "") -> Answer:
        """A device's value and state now; with no alias, the whole plant's."""
        status = self._services.about(alias.split()).status
        return status.of(alias) if alias.strip() else status.overview()

    def anomalies(self, alias: str = "") -> Answer:
        """What was unusual in the last 8 hours of a device; with no alias, of the plant."""
        return self._services.about(alias.split()).anomalies.find([alias] * bool(alias.strip()))

    def trace(self, target: str) -> Answer:
        """Which DPEs animate the widget of a device, a device type or a function."""
        return self._services.tracer.trace(target, opens_files=False)

    def on_call(self, subject: str = "") -> Answer:
        """Who is on call for a subsystem or device, and a draft to them. It sends nothing."""
        return self._services.drafter.call(subject, aliases=subject.split())

    def decode(self, image: str) -> Answer:
        """What each UNICOS widget in a screenshot means. `image` is a file's path, or base64."""
        is_path = image.lower().endswith(_PICTURES)
        return self._services.decoder.decode(
            Capture.of_file(Path(image)) if is_path else Capture.of_base64(image)
        )

    def draft_procedure(self, request: str) -> Answer:
        """A procedure's tree, for a request or a goal. It runs nothing."""
        return self._services.planner.draft(request[:MOST_CHARACTERS])

    def _read(self, name: str) -> tuple[Device, Snapshot]:
        alias, snapshot = self._services.diagnoser.reading(name)
        if alias not in snapshot.devices:
            raise CouldNotLookError(f"{alias} could not be read.")
        return snapshot.devices[alias], snapshot

    def _linked(self, name: str, link: str) -> Answer:
        device, snapshot = self._read(name)
        related = ", ".join(snapshot.linked(device.alias, link)) or "none"
        return self._fact(f"{link.capitalize()} of {device.alias}: {related}.", snapshot)

    def _fact(self, text: str, snapshot: Snapshot) -> Answer:
        return Remark(
            conclusion=text,
            severity=Severity.NOTICE,
            origin=self._services.diagnoser.origin(snapshot),
        )
