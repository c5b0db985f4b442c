"""Traces subjects, each with a tracer of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from unicos_assistant.domain.code import CodeLocation, Edge, UnresolvedName
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.library import Library
from unicos_assistant.engines.ctrl.scopes import OpenPanel
from unicos_assistant.engines.ctrl.subjects import Subject, of_callers
from unicos_assistant.engines.ctrl.tracing.edges import edges_of
from unicos_assistant.engines.ctrl.tracing.machine import PropertyWrite
from unicos_assistant.engines.ctrl.tracing.tracer import Tracer

_MAX_SUBJECTS = 400
_MAX_CALLERS = 12
_MAX_LEVELS_UP = 4


@dataclass
class Findings:
    """Holds what the trace of one subject found, and the places where it had to stop."""

    subject: Subject
    edges: list[Edge] = field(default_factory=list)
    gaps: list[UnresolvedName] = field(default_factory=list)
    writes: list[PropertyWrite] = field(default_factory=list)


def trace_subject(library: Library, subject: Subject) -> Findings:
    """Traces one panel, function or class."""
    start, tracer = subject.start, Tracer(library)
    tracer.device_type = subject.device_type
    if isinstance(start, OpenPanel):
        tracer.add_panel(start)
        tracer.run_to_fixed_point()
        tracer.add_uncalled(start)
    elif start.kind == "broken":
        reason = msg("it does not parse ({problem})", problem=start.source)
        place = CodeLocation(start.file, start.first_line)
        return Findings(subject, gaps=[UnresolvedName(start.name, reason, place)])
    else:
        if start.event:
            tracer.add_panel(OpenPanel(start.file, library.source(start.file)))
            tracer.run_to_fixed_point()
        if not any(
            function.name == start.name and function.span.first_line == start.first_line
            for function in tracer.called
        ):
            tracer.add_function(start)
    tracer.run_to_fixed_point()
    writes = [
        each
        for each in tracer.writes
        if not subject.through or any(step.function in subject.through for step in each.chain)
    ]
    passes_through = any(step.function in subject.through for each in writes for step in each.chain)
    return Findings(
        subject,
        edges_of(tracer.writes if passes_through and subject.device_type else writes),
        list(tracer.gaps),
        writes,
    )


def trace_subjects(library: Library, subjects: Sequence[Subject]) -> list[Findings]:
    """Traces each subject and, if none gives an edge, the functions that call them.

    A function that only receives its values as arguments shows no DPE by itself.
    """
    found: list[Findings] = []
    seen = {each.start for each in subjects}
    for level in range(_MAX_LEVELS_UP):
        tried: list[Findings] = []
        for subject in subjects[: _MAX_CALLERS if level else _MAX_SUBJECTS]:
            # Once a type's own panel has answered, its library functions would only repeat that.
            is_type_function = subject.device_type and not isinstance(subject.start, OpenPanel)
            if not (is_type_function and any(each.edges for each in tried)):
                tried.append(trace_subject(library, subject))
        if with_edges := [each for each in tried if each.edges]:
            return with_edges if level or subjects[0].device_type else tried
        found = found or tried
        subjects = [
            caller
            for each in tried
            if each.writes or each.subject.device_type or level
            for caller in of_callers(library, each.subject)
            if caller.start not in seen
        ]
        seen.update(each.start for each in subjects)
    return found
