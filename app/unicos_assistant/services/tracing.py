"""Finds which DPEs animate a widget, and runs its animation on the plant's values."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from unicos_assistant.domain.code import Edge, short_name
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError, UnclearNameError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.trace import Trace
from unicos_assistant.domain.widget import Widget
from unicos_assistant.domain.wording import listed, local_time
from unicos_assistant.engines.ctrl import subjects
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.evaluator.animation import animate
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.engines.ctrl.gap_wording import gaps_notice
from unicos_assistant.engines.ctrl.library import Library
from unicos_assistant.engines.ctrl.predictions import compare_with_screen, with_predictions
from unicos_assistant.engines.ctrl.subjects import Subject
from unicos_assistant.engines.ctrl.tracing.driver import Findings, trace_subjects
from unicos_assistant.services.code import CodeBase, origin_of
from unicos_assistant.services.diagnoser import Diagnoser

_CODE_SUFFIXES = (".pnl", ".xml", ".ctl", ".ctc")


class _PlantLookup(NamedTuple):
    """What the plant says of a name: the device with its snapshot, or why it could not say."""

    device: Device | None = None
    snapshot: Snapshot | None = None
    error: CouldNotLookError | UnclearNameError | None = None


class CodeTracer:
    """Traces a device, a type, a function or a panel through the site's code. Every method blocks."""

    def __init__(self, code: CodeBase, diagnoser: Diagnoser, profile: Profile) -> None:
        self._code, self._diagnoser, self._profile = code, diagnoser, profile

    def trace(
        self,
        target: str,
        widget: Widget | None = None,
        *,
        from_ocr: bool = False,
        opens_files: bool = True,
    ) -> Trace:
        """Traces a file, a function, `Class::method`, a device type or an alias.

        Given the `widget` that a capture showed, it compares that with what the code draws. A model
        or a remote client must not choose which file is read, so they pass `opens_files=False`,
        which allows only the files of the indexed code.
        """
        target = target.strip()
        if not target:
            raise BadInputError(msg("Give a device, a device type, a function or a panel file."))
        is_file = opens_files and os.path.isfile(target)  # noqa: PTH113 - it takes any text
        file = Path(target).resolve() if is_file else None
        with self._code.opened(file) as library:
            if found := _subjects_in_code(library, target, file):
                return self._answer(library, target, trace_subjects(library, found))
            return self._trace_device(library, target, widget, from_ocr=from_ocr)

    def _trace_device(
        self, library: Library, name: str, widget: Widget | None, *, from_ocr: bool
    ) -> Trace:
        device, snapshot, error = self._look_up(name, from_ocr=from_ocr)
        alias = _placed_alias(library, name, device, from_ocr=from_ocr)
        found = _subjects_of_device(library, name, alias, device)
        if not found:
            raise _not_found(library, name, device, error)
        findings = trace_subjects(library, found)
        trace = self._answer(library, device.alias if device else alias or name, findings)
        if device and snapshot and trace.edges:
            trace = _with_live_values(library, trace, findings[0].subject, device, snapshot)
            if widget:
                colours = ColourDatabase(library.roots, self._profile)
                return compare_with_screen(trace, widget, self._profile, colours)
        elif isinstance(error, CouldNotLookError):
            note = msg("Not run on live values. {reason}.", reason=error)
            return replace(trace, notes=(*trace.notes, note))
        return trace

    def _look_up(self, name: str, *, from_ocr: bool) -> _PlantLookup:
        if not self._diagnoser.has_plant:
            return _PlantLookup()
        try:
            alias, snapshot = self._diagnoser.reading(name, from_ocr=from_ocr)
        except (CouldNotLookError, UnclearNameError) as error:
            return _PlantLookup(error=error)
        return _PlantLookup(snapshot.devices.get(alias), snapshot)

    def _answer(self, library: Library, target: str, findings: list[Findings]) -> Trace:
        edges = _distinct_edges(findings)
        gaps = tuple(dict.fromkeys(gap for each in findings for gap in each.gaps))
        starts = list(dict.fromkeys(str(each.subject) for each in findings))
        notes: list[str] = []
        if edges and starts != [Path(target).name]:
            notes.append(msg("Traced from {starts}.", starts=listed(starts)))
        if staleness := self._code.staleness(library):
            notes.append(staleness)
        return Trace(
            conclusion=sentences(_summary(target, edges), gaps_notice(gaps)),
            severity=Severity.NOTICE if edges else Severity.UNKNOWN,
            outcome=Outcome.ANSWERED if edges else Outcome.UNKNOWN,
            origin=origin_of(library.roots),
            target=target,
            edges=edges,
            unresolved=gaps,
            notes=tuple(notes),
        )


def _subjects_in_code(library: Library, target: str, file: Path | None) -> list[Subject]:
    """Returns where to start if the target is a file, a function or a device type."""
    if not file and (target.lower().endswith(_CODE_SUFFIXES) or "/" in target):
        file = library.find_file(target, Path())
    if file:
        if found := subjects.of_file(library, file):
            return found
        raise BadInputError(msg("{file}: it holds no function that can be read", file=file))
    if found := subjects.of_function(library, target):
        return found
    is_alias = subjects.placed_aliases(library).fitting(target)
    return [] if is_alias else subjects.of_type(library, target)


def _placed_alias(
    library: Library, name: str, device: Device | None, *, from_ocr: bool
) -> str | None:
    """Returns the alias under which some panel places the device, if one does."""
    placed = subjects.placed_aliases(library)
    if device:
        fitting = placed.fitting(device.alias.rpartition(":")[2])
    else:
        fitting = placed.fitting(name, from_ocr=from_ocr)
    if len(fitting) > 1:
        problem = msg(
            "{name} fits more than one device: {names}.", name=name, names=listed(fitting, 8)
        )
        raise UnclearNameError(problem, fitting)
    return fitting[0] if fitting else None


def _subjects_of_device(
    library: Library, name: str, alias: str | None, device: Device | None
) -> list[Subject]:
    """Tries the widget that a panel places, then the device's type, then a file of that name."""
    if alias and (found := subjects.of_alias(library, alias, device.type if device else "")):
        return found
    if found := subjects.of_type(library, device.type if device else name):
        return found
    path = library.find_file(name, Path())
    return subjects.of_file(library, path) if path else []


def _not_found(
    library: Library, name: str, device: Device | None, error: Exception | None
) -> Exception:
    if isinstance(error, UnclearNameError) and error.candidates:
        return error
    if isinstance(error, CouldNotLookError):
        return CouldNotLookError(
            msg(
                "{name} is not in the code, and its type could not be asked for. {reason}",
                name=name,
                reason=error,
            )
        )
    return subjects.no_such_target(library, f"{name} ({device.type})" if device else name)


def _with_live_values(
    library: Library, trace: Trace, subject: Subject, device: Device, snapshot: Snapshot
) -> Trace:
    """Runs the animation on the device's values, and adds what it draws to the trace."""
    front_end = snapshot.front_ends.get(device.front_end)
    points = DevicePoints(device, front_end)
    trace = with_predictions(trace, animate(library, subject, points), points)
    note = msg("Run on the plant's values of {time}.", time=local_time(snapshot.taken_at))
    if front_end and front_end.status:
        stalled = msg(
            "{front_end} is stalled, so the device's values are old.", front_end=device.front_end
        )
        note = sentences(note, stalled)
    origin = replace(trace.origin, is_simulated=snapshot.is_simulated)
    return replace(trace, notes=(*trace.notes, note), origin=origin)


def _distinct_edges(findings: Sequence[Findings]) -> tuple[Edge, ...]:
    """Keeps one edge for each write. Where several starts reach it, the first one's is kept."""
    edges = {}
    for each in reversed(findings):
        for edge in each.edges:
            write = (edge.shape, edge.property, edge.place, edge.value)
            edges[edge.dpe, edge.bits, edge.kind, write] = edge
    return tuple(edges.values())


def _summary(target: str, edges: Sequence[Edge]) -> str:
    if not edges:
        return msg("{target}: no DPE was found to animate a shape.", target=target)
    uses = Counter(short_name(edge.dpe).partition(":")[0] for edge in edges)
    dpe_count = len({edge.dpe for edge in edges})
    property_count = len({(edge.shape, edge.property) for edge in edges})
    return msg(
        "{target}: {dpes} behind {properties} ({names}).",
        target=target,
        dpes=msg_plural("{count:,} DPE", "{count:,} DPEs", dpe_count),
        properties=msg_plural("{count:,} property", "{count:,} properties", property_count),
        names=listed([name for name, _ in uses.most_common()], 4),
    )
