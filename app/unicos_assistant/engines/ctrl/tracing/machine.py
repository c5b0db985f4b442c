"""Holds the state of a trace: variables, the call stack, and all that has been found."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from unicos_assistant.domain.code import CallStep, CodeLocation, UnresolvedName
from unicos_assistant.domain.text import msg_context
from unicos_assistant.engines.ctrl.language.panel import PanelReference
from unicos_assistant.engines.ctrl.language.syntax import Class, Expression, Function, Statement
from unicos_assistant.engines.ctrl.library import Library, UnresolvedError
from unicos_assistant.engines.ctrl.scopes import OpenPanel, Resolution, ScriptThread, look_up
from unicos_assistant.engines.ctrl.tracing.conditions import Conditions
from unicos_assistant.engines.ctrl.tracing.diagrams import (
    choose,
    conjunction,
    is_never,
    meter,
    restrict,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    FALSE,
    NO_SOURCES,
    TRUE,
    Sources,
    Value,
    code_text,
    fresh_key,
)

MAX_IDLE_LIBRARY_WORK = 30_000
_WORK_PER_STATEMENT = 10


class OutOfStepsError(Exception):
    """An entry point has used all the work that it is allowed."""


class IdleLibraryCallError(Exception):
    """A call into a library has long been working without writing a shape or connecting a DPE."""


@dataclass(slots=True, eq=False)
class Cell:
    """Holds a variable's symbolic value."""

    name: str
    type: str
    value: Value
    frame: "Frame | None" = None
    """The call that owns it, or None if it outlives every call."""
    declared_under: Value = TRUE
    is_untouched: bool = False
    """It still has its default, so a function that we cannot see may be about to fill it."""
    seen_sources: Sources = NO_SOURCES
    """Every source on which it has depended so far."""
    version: int = 0
    """Rises whenever it comes to depend on something new."""


@dataclass(eq=False)
class Instance(Value):
    """Represents an object of a CTRL class."""

    lineage: list[tuple[Class, Path]]
    """Its class and then each base class, with the files that declare them."""
    fields: dict[str, Cell] = field(default_factory=dict)
    key: int = field(default_factory=fresh_key)
    sources: Sources = NO_SOURCES

    def __str__(self) -> str:
        return msg_context("traced value", "a {class_name}", class_name=self.lineage[0][0].name)


@dataclass(eq=False)
class Routine(Value):
    """Represents a function that can be called, with the object that it belongs to."""

    function: Function
    file: Path
    owner: Class | None = None
    receiver: Instance | None = None
    thread: ScriptThread | None = None
    """It is set only if the function runs in a thread other than its caller's."""
    sources: Sources = NO_SOURCES

    def __post_init__(self) -> None:
        self.key = hash((self.function, self.receiver and self.receiver.key))

    def __str__(self) -> str:
        return f"{self.owner.name}::{self.function.name}" if self.owner else self.function.name


@dataclass(slots=True, eq=False)
class Frame:
    """Holds the state of one call."""

    thread: ScriptThread
    file: Path
    chain: tuple[CallStep, ...]
    routine: Routine | None = None
    depth: int = 0
    line: int = 0
    scopes: list[dict[str, Cell]] = field(default_factory=list)
    live: Value = TRUE
    """The condition under which the current statement runs, given that this function was called."""
    result: Value | None = None
    jumps: dict[str, Value] = field(default_factory=dict)
    """The condition under which each of break, continue and throw is still pending."""
    conditions: dict[tuple[int, int], Value] = field(default_factory=dict)
    """Caches `live` combined with that of the callers from some depth, which cannot change
    meanwhile.
    """
    exit_count: int = 0
    """How many returns and throws have been met."""
    dollars: Mapping[str, Value] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class PropertyWrite:
    """Records one write to a shape's property, and the condition under which it happens."""

    shape: str
    property: str
    value: Value
    condition: Value
    decided_by: Sources
    place: CodeLocation
    chain: tuple[CallStep, ...]
    replaced_when: list[Value] = field(default_factory=list)
    """The conditions of the next writes to this property in the same run."""


@dataclass(eq=False)
class EntryPoint:
    """Represents code that WinCC OA calls: a script or a callback."""

    run: Callable[[], object]
    thread: ScriptThread
    place: CodeLocation
    chain: tuple[CallStep, ...] = ()
    condition: Value = TRUE
    runs_once: bool = False
    read_versions: dict[Cell, int] | None = None
    """The version of each global that its last run read, or None if it is yet to run."""


class Machine(ABC):
    """Holds the state of a symbolic execution. `Tracer` adds statements and expressions."""

    def __init__(self, library: Library) -> None:
        self.library, self.conditions = library, Conditions()
        self.frames: list[Frame] = []
        self.globals: dict[Hashable, Cell] = {}
        self.entries: dict[Hashable, EntryPoint] = {}
        self.listeners: dict[
            tuple[Hashable, str], dict[Hashable, tuple[Routine, list[Value], Value]]
        ] = {}
        self.writes: list[PropertyWrite] = []
        self.replaceable: dict[tuple[int, str], list[PropertyWrite]] = {}
        self.gaps: dict[UnresolvedName, None] = {}
        self.read_versions: dict[Cell, int] = {}
        self.too_long: set[Function] = set()
        self.idle_runs = Counter[tuple[Function, bool]]()
        self.effects = 0
        """Counts what outlasts a call: writes, connections, and new sources of globals."""
        self.written_cells: dict[Cell, None] = {}
        self.connected_names: set[int] = set()
        """The keys of the names that have been connected."""
        self.called: set[Function] = set()
        self.open_panels: dict[str, OpenPanel] = {}
        self.device_type = ""
        self.work_limit = self.library_call_limit = self.source_gains = self.runs = 0
        self.is_first_run = True
        self._found: dict[tuple[str, ScriptThread, Path], Resolution | None] = {}

    @abstractmethod
    def evaluate(self, expression: Expression) -> Value: ...

    @abstractmethod
    def perform(self, expression: Expression) -> None:
        """Evaluates an expression as a statement, in which `shape.property(value)` is a write."""

    @abstractmethod
    def assign(self, target: Expression, value: Value) -> None: ...

    @abstractmethod
    def execute(self, statement: Statement) -> None: ...

    @abstractmethod
    def invoke(self, routine: Routine, arguments: list[Value | Cell]) -> Value: ...

    @abstractmethod
    def coerce(self, value: Value | None, type_name: str, name: str = "") -> Value:
        """Converts a value for a variable of this type and name. None gives the type's default."""

    @abstractmethod
    def open(self, open_panel: OpenPanel, reference: PanelReference) -> None:
        """Adds the scripts of a reference that is placed in a panel."""

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def place(self) -> CodeLocation:
        return CodeLocation(self.frame.file, self.frame.line)

    def take_step(self) -> None:
        """Counts the work of one statement, and raises an error once a limit is passed."""
        meter.work += _WORK_PER_STATEMENT
        if meter.work > self.work_limit:
            raise OutOfStepsError
        if 0 < self.library_call_limit < meter.work:
            raise IdleLibraryCallError

    def note_progress(self) -> None:
        """Records a write or a connection, which renews the current library call's allowance."""
        self.effects += 1
        if self.library_call_limit:
            self.library_call_limit = meter.work + MAX_IDLE_LIBRARY_WORK

    def record_gap(self, name: str | Value | CodeLocation, reason: str) -> None:
        """Records that the trace cannot follow something at the current line."""
        self.gaps[UnresolvedName(code_text(name), reason, self.place)] = None

    def look_up(self, name: str, file: Path | None = None) -> Resolution | None:
        key = name, self.frame.thread, file or self.frame.file
        if key not in self._found:
            try:
                self._found[key] = look_up(self.library, *key)
            except UnresolvedError as error:
                self._found[key] = None
                self.record_gap(name, str(error))
        return self._found[key]

    def condition(self, since: Frame | None = None) -> Value:
        """Returns when the current statement runs: at all, or given that `since` was called."""
        is_open = since and since.depth < len(self.frames) and self.frames[since.depth] is since
        return self._condition(since.depth if since and is_open else 0, self.frame)

    def _condition(self, depth: int, frame: Frame) -> Value:
        if frame.depth == depth:
            return frame.live
        key = depth, frame.live.key
        if key not in frame.conditions:
            frame.conditions[key] = self.conditions.bounded(
                conjunction(self._condition(depth, self.frames[frame.depth - 1]), frame.live)
            )
        return frame.conditions[key]

    def narrow(self, condition: Value) -> None:
        """Adds a condition to that of the current statement."""
        self.frame.live = self.conditions.bounded(conjunction(self.frame.live, condition))

    def jump(self, word: str) -> None:
        """Records a return, break, continue or throw, after which the current path is dead."""
        frame = self.frame
        frame.jumps[word] = self.conditions.bounded(
            choose(frame.live, TRUE, frame.jumps.get(word, FALSE))
        )
        frame.live = FALSE
        if word in ("return", "throw"):
            frame.exit_count += 1

    @contextmanager
    def under(self, condition: Value) -> Iterator[bool]:
        """Runs a block under a further condition, and yields whether that can hold."""
        frame, before = self.frame, self.frame.live
        self.narrow(condition)
        yield not is_never(frame.live)
        frame.live = before

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[Frame]:
        """Runs a block with a frame pushed on the call stack."""
        frame.depth = len(self.frames)
        self.frames.append(frame)
        yield frame
        self.frames.pop()

    def read(self, cell: Cell) -> Value:
        """Returns a variable's value, without the branches that the current condition rules out."""
        if cell.frame is None:
            self.read_versions.setdefault(cell, cell.version)
        value = cell.value
        return restrict(value, self.condition(cell.frame)) if value.is_choice else value

    def guard_of(self, cell: Cell) -> Value:
        """Returns the condition under which a write to the variable would happen now."""
        condition = self.condition(cell.frame)
        return TRUE if condition.key == cell.declared_under.key else condition

    def write(self, cell: Cell, value: Value) -> None:
        """Assigns to a variable under the current condition, keeping its old value elsewhere."""
        self.put(
            cell, choose(self.guard_of(cell), self.coerce(value, cell.type, cell.name), cell.value)
        )

    def put(self, cell: Cell, value: Value) -> None:
        """Replaces a variable's value unconditionally."""
        if not value.sources <= cell.seen_sources or (cell.frame is None and cell.version == 0):
            cell.seen_sources |= value.sources
            cell.version += 1
            self.source_gains += 1
            if cell.frame is None:
                self.effects += 1
        if cell.frame is None:
            self.written_cells[cell] = None
        cell.value, cell.is_untouched = self.conditions.bounded(value), False

    def schedule(self, key: Hashable, run: Callable[[], object]) -> None:
        """Adds an entry point that may run at any time from now on, any number of times."""
        frame = self.frame
        self.note_progress()
        key = (key, frame.thread, self.place)
        if key in self.entries:
            entry = self.entries[key]
            wider = self.conditions.bounded(choose(entry.condition, TRUE, self.condition()))
            if not wider.sources <= entry.condition.sources:
                entry.read_versions = None
            entry.condition = wider
        else:
            self.entries[key] = EntryPoint(
                run, frame.thread, self.place, frame.chain, self.condition()
            )
