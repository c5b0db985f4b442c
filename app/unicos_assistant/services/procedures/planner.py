"""Drafts and rehearses. It only reads."""

import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path

import tomlkit

from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import MachineSettings
from unicos_assistant.adapters.config.toml_files import FORMAT, read_toml, validated
from unicos_assistant.adapters.control_system.connector import Connector, open_connector
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import AssistantError, BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import AllowList, Channel, Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.procedures import Parallel, Procedure, Series
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted, listed
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.procedures.checks import code_of, expanded, obstacles
from unicos_assistant.engines.procedures.devices import value_of
from unicos_assistant.engines.procedures.requests import (
    NotUnderstoodError,
    near_misses,
    parse_request,
    procedures_for_goal,
)
from unicos_assistant.engines.procedures.wording import as_script, outline
from unicos_assistant.services.diagnosing import Diagnoser
from unicos_assistant.services.procedures.dry_run import DryRun

_MOST_OFFERED = 8
_NOTHING_DONE = "Nothing has been done."
_BY_HAND = "UNICOS is read-only: you make the marked steps, and the read-backs are watched."


class Planner:
    """Every method blocks."""

    def __init__(self, settings: MachineSettings, diagnoser: Diagnoser) -> None:
        self._settings, self._diagnoser = settings, diagnoser
        self.connection = f"{settings.connector} {sorted(settings.options.items())}"

    def machine(self) -> Machine:
        path = self._settings.description
        return validated(Machine, read_toml(path), path) if path else Machine()

    def allowed(self) -> AllowList | None:
        path = self._settings.allow_list
        return validated(AllowList, read_toml(path), path) if path else None

    @cached_property
    def connector(self) -> Connector:
        if not self._settings.connector:
            raise BadInputError("machine.connector is not set, so no channel can be read.")
        return open_connector(self._settings.connector, self.machine(), self._settings.options)

    def library(self) -> tuple[list[Procedure], list[str]]:
        """And what is wrong with the other files: one slip must not hide every procedure."""
        found, problems = [], []
        for path in (
            sorted(self._settings.procedures.glob("*.toml")) if self._settings.procedures else ()
        ):
            try:
                found.append(load_procedure(path))
            except BadInputError as error:
                problems.append(f"{error}.")
        return found, problems

    def draft(self, request: str, earlier: Sequence[str] = ()) -> Plan:
        """`earlier` are the devices that "these" may mean. Raises `NotUnderstoodError`."""
        machine, (library, problems) = self.machine(), self.library()
        known = procedures_for_goal(request, library)
        if len(known) > 1:
            choices = "; ".join(_described(each) for each in known[:_MOST_OFFERED])
            raise BadInputError(
                f"{len(known)} procedures of the site's library fit that. Say which: {choices}."
            )
        if known:
            return self.plan(known[0], "The site's library")
        try:
            procedure = parse_request(
                request, machine, self.names(), library, earlier, self._unit_of
            )
        except NotUnderstoodError as error:
            said = [_no_procedure(request, library), f"Nor could one be drafted. {error}"]
            raise NotUnderstoodError(" ".join([*said, *problems[:2]])) from error
        return self.plan(procedure, "Drafted from your words")

    def names(self) -> Names:
        return Names([*(each.name for each in self.machine().channels), *self._devices()])

    def named(self, name: str) -> Plan:
        """A file, or a procedure of the library."""
        if name.lower().endswith(".toml"):
            return self.plan(load_procedure(Path(name)), name)
        return self.draft(name)

    def plan(self, procedure: Procedure, source: str = "A script") -> Plan:
        machine = self.machine()
        procedure = expanded(procedure, self.library()[0])
        lines = outline(procedure, machine)
        found = obstacles(procedure, machine, self.allowed(), self._device_test())
        actions = sum(not isinstance(step, Series | Parallel) for _, step in procedure.walk())
        kind = "checklist" if any(each.is_manual for each in lines) else "draft"
        return Plan(
            conclusion=f"A {kind} of {counted(actions, 'step')}: {procedure.name}.",
            severity=Severity.WARNING if found else Severity.NOTICE,
            origin=Origin(
                source, datetime.now().astimezone(), True, self._settings.connector == "simulator"
            ),
            advice=f"{_NOTHING_DONE} {_BY_HAND}" if kind == "checklist" else _NOTHING_DONE,
            procedure=procedure,
            outline=lines,
            code=code_of(procedure, machine, self.connection),
            obstacles=tuple(found),
        )

    def rehearse(self, procedure: Procedure, source: str = "A script") -> Plan:
        """Makes a dry run: reads all that the procedure uses, and says what would keep it from running."""
        return DryRun(self.plan(procedure, source), self, self._diagnoser).result()

    def set_point(self, channel: Channel) -> float:
        value, is_valid = self.connector.read(channel.written_at)
        if not is_valid:
            raise CouldNotLookError(f"The set point of {channel.name} is marked invalid.")
        return value

    def read(self, name: str, machine: Machine, *, as_state: bool = False) -> tuple[float, str]:
        if channel := machine.channel(name):
            value, is_valid = self.connector.read(channel.read_at)
            if not is_valid:
                raise CouldNotLookError(f"{name} is marked invalid.")
            return value, channel.unit
        alias, snapshot = self._diagnoser.reading(name)
        return value_of(Judge(self._diagnoser.inquiry(snapshot)), alias, as_state=as_state)

    @staticmethod
    def save(procedure: Procedure, path: Path) -> None:
        """As TOML, or as a script if the name ends in .py."""
        document = {"format": FORMAT} | procedure.model_dump(mode="json", exclude_none=True)
        text = (
            as_script(procedure)
            if path.suffix == ".py"
            else tomlkit.dumps({key: each for key, each in document.items() if each})
        )
        write_atomically(path, text.encode())

    def _unit_of(self, name: str) -> str:
        """Gives a UNICOS device's unit. It raises if the plant cannot be asked, since 5 mbar is not 5 bar."""
        if not self._diagnoser.has_plant:
            return ""
        alias, snapshot = self._diagnoser.reading(name)
        if alias not in snapshot.devices:
            raise CouldNotLookError(f"{name} could not be read, so its unit is not known.")
        return snapshot.devices[alias].unit

    def _device_test(self) -> Callable[[str], bool]:
        """Gives a test of whether a name is a UNICOS device.

        A plant that cannot be reached is not said to lack a device. The dry run reports it as unread.
        """
        try:
            return set(self._diagnoser.aliases() if self._diagnoser.has_plant else ()).__contains__
        except AssistantError:
            return lambda _: True

    def _devices(self) -> Sequence[str]:
        with suppress(AssistantError):
            return self._diagnoser.aliases()
        return ()


def load_procedure(path: Path) -> Procedure:
    return validated(Procedure, read_toml(path), path)


def _no_procedure(request: str, library: Sequence[Procedure]) -> str:
    """Says that the library has nothing for a request, and why the nearest procedure does not fit."""
    said = "The site's library has no procedure for that."
    if misses := near_misses(request, library):
        nearest, words = misses[0]
        return f"{said} {_described(nearest)} is not known to cover “{words}”."
    if library:
        return f"{said} It has: {listed([each.name for each in library], _MOST_OFFERED)}."
    return said


def _described(procedure: Procedure) -> str:
    description = textwrap.shorten(procedure.description, 200, placeholder="…").rstrip(".")
    return f"“{procedure.name}” ({description})" if description else f"“{procedure.name}”"
