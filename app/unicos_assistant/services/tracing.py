"""Answers "which DPE animates this?" and "why does it look like this now?"."""

import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

from unicos_assistant.domain.code import Trace, short_name
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError, UnclearNameError
from unicos_assistant.domain.plant import Device, Snapshot
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.widget import Widget
from unicos_assistant.domain.wording import counted, listed, local_time
from unicos_assistant.engines.ctrl import subjects
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.evaluator.animation import animate
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.engines.ctrl.library import Library
from unicos_assistant.engines.ctrl.predictions import compare_with_screen, with_predictions
from unicos_assistant.engines.ctrl.subjects import Subject
from unicos_assistant.engines.ctrl.tracing.driver import Findings, trace_subjects
from unicos_assistant.services.code import CodeBase, origin_of
from unicos_assistant.services.diagnosing import Diagnoser


class CodeTracer:
    """Every method blocks."""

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
        """`target` is a file, a function, `Class::method`, a device type or an alias.

        A model or a remote client must not choose which file is read, so for them it is one of the code's.
        """
        target = target.strip()
        if not target:
            raise BadInputError("Give a device, a device type, a function or a panel file.")
        file = Path(target).resolve() if opens_files and os.path.isfile(target) else None  # noqa: PTH113 - takes any text
        with self._code.opened(file) as library:
            if found := self._in_code(library, target, file):
                return self._answer(library, target, trace_subjects(library, found))
            return self._of_device(library, target, widget, from_ocr=from_ocr)

    @staticmethod
    def _in_code(library: Library, target: str, file: Path | None) -> list[Subject]:
        is_file_name = target.lower().endswith((".pnl", ".xml", ".ctl", ".ctc")) or "/" in target
        if file := file or (library.find_file(target, Path()) if is_file_name else None):
            if found := subjects.of_file(library, file):
                return found
            raise BadInputError(f"{file}: it holds no function that can be read")
        return subjects.of_function(library, target) or (
            subjects.of_type(library, target)
            if not subjects.placed_aliases(library).fitting(target)
            else []
        )

    def _of_device(
        self, library: Library, name: str, widget: Widget | None, *, from_ocr: bool
    ) -> Trace:
        device, snapshot, remark = self._read(name, from_ocr=from_ocr)
        placed = subjects.placed_aliases(library)
        fitting = placed.fitting(
            device.alias.rpartition(":")[2] if device else name, from_ocr=from_ocr and not device
        )
        if len(fitting) > 1:
            raise UnclearNameError(
                f"{name} fits more than one device: {listed(fitting, 8)}.", fitting
            )
        device_type = device.type if device else ""
        found = [
            each for alias in fitting for each in subjects.of_alias(library, alias, device_type)
        ]
        found = found or (
            subjects.of_type(library, device_type) if device else subjects.of_type(library, name)
        )
        if not found and (path := library.find_file(name, Path())):
            found = subjects.of_file(library, path)
        if not found and isinstance(remark, UnclearNameError) and remark.candidates:
            raise remark
        if not found and isinstance(remark, CouldNotLookError):
            raise CouldNotLookError(
                f"{name} is not in the code, and its type could not be asked for. {remark}"
            )
        if not found:
            raise subjects.no_such_target(library, f"{name} ({device_type})" if device else name)
        findings = trace_subjects(library, found)
        trace = self._answer(
            library, device.alias if device else "".join(fitting) or name, findings
        )
        if device and snapshot and trace.edges:
            return self._run(library, trace, findings[0].subject, device, snapshot, widget)
        return (
            replace(trace, notes=(*trace.notes, f"Not run on live values. {remark}."))
            if isinstance(remark, CouldNotLookError)
            else trace
        )

    def _read(
        self, name: str, *, from_ocr: bool
    ) -> tuple[Device | None, Snapshot | None, Exception | None]:
        if not self._diagnoser.has_plant:
            return None, None, None
        try:
            alias, snapshot = self._diagnoser.reading(name, from_ocr=from_ocr)
        except (CouldNotLookError, UnclearNameError) as error:
            return None, None, error
        return snapshot.devices.get(alias), snapshot, None

    def _run(
        self,
        library: Library,
        trace: Trace,
        subject: Subject,
        device: Device,
        snapshot: Snapshot,
        widget: Widget | None,
    ) -> Trace:
        front_end = snapshot.front_ends.get(device.front_end)
        points = DevicePoints(device, front_end)
        trace = with_predictions(trace, animate(library, subject, points), points)
        frozen = f" {device.front_end} is stalled, so the device's values are old." * bool(
            front_end and front_end.status
        )
        note = f"Run on the plant's values of {local_time(snapshot.taken_at)}.{frozen}"
        trace = replace(
            trace,
            notes=(*trace.notes, note),
            origin=replace(trace.origin, is_simulated=snapshot.is_simulated),
        )
        return (
            compare_with_screen(
                trace, widget, self._profile, ColourDatabase(library.roots, self._profile)
            )
            if widget
            else trace
        )

    def _answer(self, library: Library, target: str, findings: list[Findings]) -> Trace:
        edges = tuple(
            {
                (
                    edge.dpe,
                    edge.bits,
                    edge.shape,
                    edge.property,
                    edge.kind,
                    edge.place,
                    edge.value,
                ): edge
                for each in reversed(findings)
                for edge in each.edges
            }.values()
        )
        gaps = tuple(dict.fromkeys(gap for each in findings for gap in each.gaps))
        names = [
            name
            for name, _ in Counter(
                short_name(edge.dpe).partition(":")[0] for edge in edges
            ).most_common()
        ]
        parts = {(edge.shape, edge.property) for edge in edges}
        dpes = counted(len({edge.dpe for edge in edges}), "DPE")
        stopped = (
            f" The trace stopped in {counted(len(gaps), 'place')}, so there may be more."
            * bool(gaps)
        )
        conclusion = (
            f"{target}: {dpes} behind {counted(len(parts), 'property', 'properties')} ({listed(names, 4)})."
            if edges
            else f"{target}: no DPE was found to animate a shape."
        )
        starts = list(dict.fromkeys(str(each.subject) for each in findings))
        notes = [f"Traced from {listed(starts)}."] * (
            starts != [Path(target).name] and bool(edges)
        ) + self._code.staleness(library)
        return Trace(
            conclusion=conclusion + stopped,
            severity=Severity.NOTICE if edges else Severity.UNKNOWN,
            origin=origin_of(library.roots),
            target=target,
            edges=edges,
            unresolved=gaps,
            notes=tuple(notes),
        )
