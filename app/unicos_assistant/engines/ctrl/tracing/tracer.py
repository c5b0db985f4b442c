"""Runs each script and callback symbolically, until none of them learns anything new."""

from collections.abc import Hashable
from functools import partial

from unicos_assistant.domain.code import CodeLocation, Definition, UnresolvedName
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.panel import INITIALIZE, PanelReference
from unicos_assistant.engines.ctrl.library import Library, UnresolvedError
from unicos_assistant.engines.ctrl.scopes import OpenPanel, ScriptThread
from unicos_assistant.engines.ctrl.tracing import (
    calls,
    expressions,
    invocation,
    objects,
    statements,
)
from unicos_assistant.engines.ctrl.tracing.diagrams import conjunction, meter
from unicos_assistant.engines.ctrl.tracing.machine import (
    Cell,
    EntryPoint,
    Frame,
    Instance,
    Machine,
    OutOfStepsError,
    Routine,
)
from unicos_assistant.engines.ctrl.tracing.symbols import Value

_MAX_WORK_PER_ENTRY = 250_000
_MAX_TOTAL_WORK = 1_500_000
_MAX_ROUNDS = 8
_MAX_PANELS = 2_000


class Tracer(Machine):
    """Collects the entry points of panels and functions, and executes them symbolically."""

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._opened: set[Hashable] = set()

    def evaluate(self, expression: syntax.Expression) -> Value:
        return expressions.evaluate(self, expression)

    def perform(self, expression: syntax.Expression) -> None:
        if isinstance(expression, syntax.Call):
            calls.call(self, expression, is_statement=True)
        else:
            self.evaluate(expression)

    def assign(self, target: syntax.Expression, value: Value) -> None:
        expressions.assign(self, target, value)

    def execute(self, statement: syntax.Statement) -> None:
        statements.execute(self, statement)

    def invoke(self, routine: Routine, arguments: list[Value | Cell]) -> Value:
        return invocation.invoke(self, routine, arguments)

    def coerce(self, value: Value | None, type_name: str, name: str = "") -> Value:
        return expressions.coerce(self, value, type_name, name)

    def open(self, open_panel: OpenPanel, reference: PanelReference) -> None:
        # References need no name, and may share one.
        key = open_panel, reference.name, reference.file, *reference.dollars.items()
        if key in self._opened:
            return
        self._opened.add(key)
        try:
            if len(self._opened) > _MAX_PANELS:
                raise UnresolvedError(
                    msg("more than {limit:,} panels are nested in this one", limit=_MAX_PANELS)
                )
            self.add_panel(open_panel.child(self.library, reference))
        except (UnresolvedError, BadInputError) as error:
            self.gaps[
                UnresolvedName(
                    reference.file, str(error), CodeLocation(open_panel.file, reference.line)
                )
            ] = None

    def add_panel(self, open_panel: OpenPanel) -> None:
        """Adds the scripts of a panel and of its references as entry points."""
        self.open_panels.setdefault(open_panel.name, open_panel)
        for script_text, script in open_panel.source.scripts:
            name, place = (
                script_text.shape or open_panel.file.name,
                CodeLocation(open_panel.file, script_text.first_line),
            )
            for problem in script.problems:
                reason = msg("this script does not parse ({problem})", problem=problem)
                self.gaps[UnresolvedName(name, reason, place)] = None
        # References first: a panel may ask them for objects that they make as they open.
        for reference in open_panel.source.panel.references if open_panel.source.panel else ():
            self.open(open_panel, reference)
        for thread in open_panel.threads():
            if thread.entry:
                runs_once = thread.script_text.event == INITIALIZE or not open_panel.source.panel
                self._add(thread, thread.entry, runs_once=runs_once)

    def add_uncalled(self, open_panel: OpenPanel) -> None:
        """Adds a panel's public functions, which only the panels around it would call."""
        for function in open_panel.scope_lib.functions.values():
            if function.is_public and function not in self.called:
                self._add(ScriptThread(open_panel, open_panel.scope_lib), function, runs_once=False)

    def add_function(self, definition: Definition) -> None:
        """Adds a function, a method or a class as an entry point, with unknown arguments."""
        if definition.event:
            open_panel = self.open_panels.get("self") or OpenPanel(
                definition.file, self.library.source(definition.file)
            )
            threads = [*open_panel.threads(), ScriptThread(open_panel, open_panel.scope_lib)]
        else:
            threads = [ScriptThread(OpenPanel(definition.file))]
        class_name = definition.name if definition.kind == "class" else definition.owner
        for thread in threads:
            script = thread.script if definition.event else self.library.parsed(definition)
            function = script.functions.get(definition.name)
            if class_name and (class_name in script.classes or not definition.event):
                self.entries[definition] = EntryPoint(
                    partial(self._use_class, class_name, definition.name),
                    thread,
                    CodeLocation(definition.file, definition.first_line),
                    runs_once=True,
                )
            elif function and function.span.first_line == definition.first_line:
                self._add(thread, function, runs_once=True)

    def run_to_fixed_point(self) -> None:
        """Runs the entry points until none has anything new to read, or a limit is reached."""
        budget = _MAX_TOTAL_WORK
        for _ in range(_MAX_ROUNDS):
            done: set[EntryPoint] = set()
            while due := [
                each for each in self.entries.values() if each not in done and _is_due(each)
            ]:
                done.update(due)
                for entry in sorted(due, key=lambda each: not each.runs_once):
                    budget -= self._run(entry, min(budget, _MAX_WORK_PER_ENTRY))
            if not done:
                break

    def _add(self, thread: ScriptThread, function: syntax.Function, *, runs_once: bool) -> None:
        def run() -> None:
            self.invoke(
                Routine(function, thread.open_panel.file), objects.unknown_arguments(self, function)
            )

        self.entries[thread, function] = EntryPoint(
            run,
            thread,
            CodeLocation(thread.open_panel.file, function.span.first_line),
            runs_once=runs_once,
        )

    def _use_class(self, class_name: str, method_name: str) -> None:
        instance = objects.construct(self, class_name, None)
        if (
            isinstance(instance, Instance)
            and method_name != class_name
            and (method := next(objects.methods(instance.lineage, method_name, instance), None))
        ):
            self.schedule(
                method.function,
                lambda: self.invoke(method, objects.unknown_arguments(self, method.function)),
            )

    def _run(self, entry: EntryPoint, steps: int) -> int:
        """Runs an entry point within a limit of work, and returns the work that it took."""
        start = meter.work
        self.work_limit, self.is_first_run = start + steps, entry.read_versions is None
        self.runs += 1
        self.read_versions = entry.read_versions = {}
        self.replaceable.clear()
        live = (
            entry.condition
            if entry.runs_once
            else conjunction(entry.condition, self.conditions.unknown_test())
        )
        self.frames = [
            Frame(entry.thread, entry.place.file, entry.chain, line=entry.place.line, live=live)
        ]
        try:
            entry.run()
        except (OutOfStepsError, RecursionError) as error:
            reason = (
                invocation.TOO_LONG
                if isinstance(error, OutOfStepsError)
                else msg("it is nested too deeply")
            )
            self.record_gap(self.frame.routine or entry.place, reason)
            entry.read_versions = {}
        if entry.runs_once:
            entry.read_versions = {}
        for cell in self.written_cells:
            cell.value = self.conditions.widen(cell.value)
        self.written_cells.clear()
        return meter.work - start


def _is_due(entry: EntryPoint) -> bool:
    """Returns whether an entry point is yet to run, or read something that has since gained a
    source.
    """
    return entry.read_versions is None or any(
        cell.version != version for cell, version in entry.read_versions.items()
    )
