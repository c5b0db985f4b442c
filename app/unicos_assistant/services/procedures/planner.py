"""Drafts procedures and makes dry runs of them. It only reads."""

import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

import tomlkit

from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.adapters.config.settings import MachineSettings
from unicos_assistant.adapters.config.toml_files import FORMAT, read_toml, validated
from unicos_assistant.adapters.control_system.connector import Connector, open_connector
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.errors import (
    AssistantError,
    BadInputError,
    CouldNotLookError,
    UnclearQuestionError,
)
from unicos_assistant.domain.machine import AllowList, Channel, Machine
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.procedures import Parallel, Procedure, Series
from unicos_assistant.domain.punctuation import as_sentence
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import joined, msg, msg_plural, sentences
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.procedures.checks import code_of, expanded, obstacles
from unicos_assistant.engines.procedures.devices import value_of
from unicos_assistant.engines.procedures.requests import (
    NotUnderstoodError,
    near_misses,
    parse_request,
    procedures_for_goal,
)
from unicos_assistant.engines.procedures.scripts import as_script
from unicos_assistant.engines.procedures.wording import outline
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.procedures.dry_run import DryRun

_MAX_OFFERED = 8
_SCRIPT = msg("A script")
_NOTHING_DONE = msg("Nothing has been done.")
_BY_HAND = msg("UNICOS is read-only: you make the marked steps, and the read-backs are watched.")


class Planner:
    """Turns requests and files into checked plans. Every method blocks."""

    def __init__(self, settings: MachineSettings, diagnoser: Diagnoser) -> None:
        self._settings, self._diagnoser = settings, diagnoser
        self.connection = f"{settings.connector} {sorted(settings.options.items())}"

    def machine(self) -> Machine:
        """Reads the machine description anew. With none set, the machine has no channels."""
        path = self._settings.description
        return validated(Machine, read_toml(path), path) if path else Machine()

    def allowed(self) -> AllowList | None:
        """Reads the allow-list anew. With none set, nothing may be written."""
        path = self._settings.allow_list
        return validated(AllowList, read_toml(path), path) if path else None

    @cached_property
    def connector(self) -> Connector:
        if not self._settings.connector:
            raise BadInputError(msg("machine.connector is not set, so no channel can be read."))
        return open_connector(self._settings.connector, self.machine(), self._settings.options)

    def library(self) -> tuple[list[Procedure], list[str]]:
        """Returns the site's procedures, and what is wrong with the files that could not be loaded."""
        folder, found, problems = self._settings.procedures, [], list[str]()
        for path in sorted(folder.glob("*.toml")) if folder else ():
            try:
                found.append(load_procedure(path))
            except BadInputError as error:
                problems.append(as_sentence(error))
        return found, problems

    def draft(self, request: str, earlier: Sequence[str] = ()) -> Plan:
        """Returns the library's procedure for a request, or else one made from its words.

        `earlier` are the devices that "these" may mean. It raises `NotUnderstoodError` if neither
        works.
        """
        machine, (library, problems) = self.machine(), self.library()
        known = procedures_for_goal(request, library)
        if len(known) > 1:
            choices = joined("; ", map(_described, known[:_MAX_OFFERED]))
            raise UnclearQuestionError(
                msg(
                    "{count} procedures of the site's library fit that. Say which: {choices}.",
                    count=len(known),
                    choices=choices,
                )
            )
        if known:
            return self.with_present_obstacles(self.plan(known[0], msg("The site's library")))
        try:
            procedure = parse_request(
                request, machine, self.names(), library, earlier, self._unit_of
            )
        except NotUnderstoodError as error:
            said = [
                _no_procedure(request, library),
                msg("Nor could one be drafted. {reason}", reason=error),
            ]
            raise NotUnderstoodError(sentences(*said, *problems[:2])) from error
        return self.with_present_obstacles(self.plan(procedure, msg("Drafted from your words")))

    def names(self) -> Names:
        """Returns the names that a step may use: the machine's channels and the plant's devices."""
        return Names([*(each.name for each in self.machine().channels), *self._devices()])

    def named(self, name: str) -> Plan:
        """Returns the plan of a TOML file, or of a procedure of the library."""
        if name.lower().endswith(".toml"):
            return self.plan(load_procedure(Path(name)), name)
        return self.draft(name)

    def plan(self, procedure: Procedure, source: str = _SCRIPT) -> Plan:
        """Outlines a procedure and checks it against the site's files, without reading any channel."""
        machine = self.machine()
        procedure = expanded(procedure, self.library()[0])
        lines = outline(procedure, machine)
        found = obstacles(procedure, machine, self.allowed(), self._device_test())
        actions = sum(not isinstance(step, Series | Parallel) for _, step in procedure.walk())
        is_checklist = any(each.is_manual for each in lines)
        # The name alone may not say which of several alike circuits the procedure is for.
        name = _described(procedure) if procedure.description else procedure.name
        return Plan(
            conclusion=_conclusion(name, actions, is_checklist=is_checklist),
            result=Result(count=actions),
            severity=Severity.WARNING if found else Severity.NOTICE,
            origin=Origin(
                source, datetime.now().astimezone(), True, self._settings.connector == "simulator"
            ),
            advice=sentences(_NOTHING_DONE, _BY_HAND) if is_checklist else _NOTHING_DONE,
            procedure=procedure,
            outline=lines,
            code=code_of(procedure, machine, self.connection),
            obstacles=tuple(found),
        )

    def with_present_obstacles(self, plan: Plan) -> Plan:
        """Adds to a checklist what would stop it now, since no dry run need precede steps done by hand."""
        if plan.obstacles or not any(each.is_manual for each in plan.outline):
            return plan
        found = DryRun(plan, self, self._diagnoser).result().obstacles
        if not found:
            return plan
        conclusion = sentences(plan.conclusion, msg("Do not follow it as it is."), found[0])
        return replace(plan, conclusion=conclusion, severity=Severity.WARNING, obstacles=found)

    def rehearse(self, procedure: Procedure, source: str = _SCRIPT) -> Plan:
        """Makes a dry run: reads all that the procedure uses, and says what would keep it from running."""
        return DryRun(self.plan(procedure, source), self, self._diagnoser).result()

    def set_point(self, channel: Channel) -> float:
        value, is_valid = self.connector.read(channel.written_at)
        if not is_valid:
            raise CouldNotLookError(
                msg("The set point of {name} is marked invalid.", name=channel.name)
            )
        return value

    def read(self, name: str, machine: Machine, *, as_state: bool = False) -> tuple[float, str]:
        """Returns the value and unit of a channel or a UNICOS device."""
        if channel := machine.channel(name):
            value, is_valid = self.connector.read(channel.read_at)
            if not is_valid:
                raise CouldNotLookError(msg("{name} is marked invalid.", name=name))
            return value, channel.unit
        alias, snapshot = self._diagnoser.reading(name)
        return value_of(Judge(self._diagnoser.inquiry(snapshot)), alias, as_state=as_state)

    @staticmethod
    def save(procedure: Procedure, path: Path) -> None:
        """Saves a procedure as TOML, or as a script if the name ends in .py."""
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
            raise CouldNotLookError(
                msg("{name} could not be read, so its unit is not known.", name=name)
            )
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
    said = msg("The site's library has no procedure for that.")
    if misses := near_misses(request, library):
        nearest, words = misses[0]
        return sentences(
            said,
            msg(
                "{procedure} is not known to cover “{words}”.",
                procedure=_described(nearest),
                words=words,
            ),
        )
    if library:
        return sentences(
            said,
            msg("It has: {names}.", names=listed([each.name for each in library], _MAX_OFFERED)),
        )
    return said


def _described(procedure: Procedure) -> str:
    description = textwrap.shorten(procedure.description, 200, placeholder="…").rstrip(".")
    return (
        msg("“{name}” ({description})", name=procedure.name, description=description)
        if description
        else msg("“{words}”", words=procedure.name)
    )


def _conclusion(name: str, steps: int, *, is_checklist: bool) -> str:
    if is_checklist:
        return msg_plural(
            "A checklist of {count:,} step: {name}.",
            "A checklist of {count:,} steps: {name}.",
            steps,
            name=name,
        )
    return msg_plural(
        "A draft of {count:,} step: {name}.",
        "A draft of {count:,} steps: {name}.",
        steps,
        name=name,
    )
