"""Reads a plant and diagnoses it: why a device is as it is, and what tripped first."""

import copy
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime, timedelta

from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.plant_format import collection_paused
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.diagnosis import Diagnosis, Verdict
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Device, Family, Snapshot
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import (
    msg,
)
from unicos_assistant.engines.diagnosis.diagnose import Findings, diagnose_device, diagnose_plant
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Tolerances
from unicos_assistant.engines.diagnosis.phrases import WHOLE_PLANT, as_sentence
from unicos_assistant.engines.diagnosis.plant_index import PlantIndex
from unicos_assistant.engines.diagnosis.report import Judgement, judgement_of, report
from unicos_assistant.engines.diagnosis.signals import SignalDecoder
from unicos_assistant.services.exploration import (
    MAX_DEVICES_PER_LEVEL,
    explore,
    may_have_unseen_links,
)
from unicos_assistant.services.origins import origin_of, source_notes
from unicos_assistant.services.plants import Plant

NO_PLANT = msg(
    "No plant is set. Give --plant with the add-on's URL or a plant file, "
    "or set plant.sources in the settings."
)


class Diagnoser:
    """Joins a plant to the diagnosis engine. Every method blocks, for the plant's timeout at most."""

    def __init__(self, plant: Plant | None, profile: Profile, settings: PlantSettings) -> None:
        self._plant, self.timeout = plant, settings.timeout_seconds
        self._decoder = SignalDecoder(profile)
        self._recording_index: PlantIndex | None = None
        self._tolerances = Tolerances(
            timedelta(hours=settings.standing_hours), timedelta(seconds=settings.clock_seconds)
        )

    def with_timeout(self, seconds: float) -> "Diagnoser":
        """Returns a copy whose timeout is this many seconds at most."""
        other = copy.copy(self)
        other.timeout = min(seconds, self.timeout)
        return other

    @property
    def has_plant(self) -> bool:
        return self._plant is not None

    @property
    def plant(self) -> Plant:
        if self._plant is None:
            raise BadInputError(NO_PLANT)
        return self._plant

    def why(self, name: str, *, from_ocr: bool = False) -> Diagnosis:
        """Diagnoses a device or a front-end. It raises `UnclearNameError` unless exactly one fits."""
        deadline = Deadline(self.timeout)
        if not name.strip():
            raise BadInputError(msg("Give the name of a device."))
        try:
            alias, snapshot = self._find(name, deadline, from_ocr=from_ocr)
            if not self.plant.reader.gives_everything and alias not in snapshot.front_ends:
                snapshot = replace(snapshot, covers=alias)
            answer = self._answer(
                alias, snapshot, lambda inquiry: diagnose_device(inquiry, alias), deadline
            )
        except CouldNotLookError as error:
            return self._unreadable(name, str(error))
        if alias == name:
            return answer
        note = msg("{name} was taken to mean {alias}.", name=name, alias=alias)
        return replace(answer, notes=(note, *answer.notes))

    def why_all(self) -> Diagnosis:
        """Diagnoses the whole plant, to say what tripped first."""
        deadline = Deadline(self.timeout)
        try:
            with collection_paused():
                snapshot = self.survey(deadline)
                return self._answer(None, snapshot, diagnose_plant, deadline)
        except CouldNotLookError as error:
            return self._unreadable(None, str(error))

    def reading(self, name: str, *, from_ocr: bool = False) -> tuple[str, Snapshot]:
        """Returns a device's own alias, and a snapshot that holds it."""
        return self.plant.find(name, Deadline(self.timeout), from_ocr=from_ocr)

    def judge_by_name(self, name: str) -> tuple[str, Judge]:
        """Returns the own name of a device or a front-end, and a judge that has all it needs for it."""
        deadline = Deadline(self.timeout)
        alias, snapshot = self._find(name, deadline, from_ocr=False)
        if alias in snapshot.front_ends and alias not in snapshot.devices:
            return alias, self.judge(snapshot)
        return alias, self.judge_with_links(snapshot, [alias], deadline)

    def judge_with_links(
        self, snapshot: Snapshot, aliases: Collection[str], deadline: Deadline | None = None
    ) -> Judge:
        """Reads the alarms and members of some devices. What cannot be read is marked as unread."""
        deadline = deadline or Deadline(self.timeout)

        def examine(inquiry: Inquiry) -> Judge:
            judge = Judge(inquiry)
            for alias in aliases:
                judge.health(alias)
            return judge

        def explored(start: Snapshot) -> tuple[Inquiry, Judge]:
            return explore(
                self.plant, self.inquiry(start), aliases, examine, deadline, tolerates_failure=True
            )

        inquiry, judge = explored(snapshot)
        if any(may_have_unseen_links(self.plant, judge, alias) for alias in aliases):
            inquiry, _ = explored(self._with_troubled(inquiry.snapshot, deadline))
        snapshot = inquiry.snapshot
        unread = {**{name: inquiry.unread[name] for name in inquiry.absent}, **snapshot.unread}
        if self.plant.reader.is_live:
            # A device that is both given and unread lacks only its history.
            unread = {name: why for name, why in unread.items() if name not in snapshot.devices}
        if unread != snapshot.unread:
            snapshot = replace(snapshot, unread=unread).sharing_links_of(snapshot)
        return Judge(self.inquiry(snapshot))

    def judge(self, snapshot: Snapshot) -> Judge:
        """Returns a judge for a snapshot of the whole plant, or for a survey of it."""
        return Judge(self.inquiry(snapshot), is_survey=snapshot.is_survey)

    def survey(self, deadline: Deadline | None = None) -> Snapshot:
        """Reads every front-end, and at least the devices that show anything."""
        return self.plant.survey(
            list(self._decoder.trouble_tests()), deadline or Deadline(self.timeout)
        )

    def survey_with_inputs(self, deadline: Deadline | None = None) -> Snapshot:
        """Adds to a survey the devices that its alarms read, which show no trouble themselves."""
        deadline = deadline or Deadline(self.timeout)
        snapshot = self.survey(deadline)
        if self.plant.reader.gives_everything:
            return snapshot
        inputs = {
            name
            for device in snapshot.devices.values()
            if self._decoder.family_of(device) is Family.ALARM
            for name in (*device.inputs, *device.children, device.master)
            if name and name not in snapshot.devices
        }
        if not inputs or len(inputs) > MAX_DEVICES_PER_LEVEL:
            return snapshot
        return snapshot.with_more(self.plant.read(inputs, (), deadline))

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        """Starts one question's view of a snapshot. Questions about a recording share its index."""
        index = self._recording_index
        if index is None or not index.covers(snapshot):
            index = PlantIndex(snapshot, self._decoder)
            if self._plant and self._plant.is_recording(snapshot):
                self._recording_index = index
        return Inquiry(snapshot, self._decoder, self._tolerances, index)

    def family_of(self, device: Device) -> Family | None:
        return self._decoder.family_of(device)

    def health(self) -> Snapshot:
        """Reads the system's name and clock, which shows whether the plant answers."""
        return self.plant.reader.health(Deadline(self.timeout))

    def aliases(self) -> tuple[str, ...]:
        return self.plant.names(Deadline(self.timeout)).aliases

    def _find(self, name: str, deadline: Deadline, *, from_ocr: bool) -> tuple[str, Snapshot]:
        """Finds a device, or else a front-end, since one of those can be a cause too."""
        try:
            return self.plant.find(name, deadline, from_ocr=from_ocr)
        except UnclearNameError:
            health = self.plant.reader.health(deadline)
            fitting = Names(health.front_ends).fitting(name)
            if len(fitting) != 1 or self.plant.names(deadline).fitting(name):
                raise
            return fitting[0], self.survey_with_inputs(deadline)

    def _answer(
        self,
        subject: str | None,
        snapshot: Snapshot,
        diagnose: Callable[[Inquiry], Findings],
        deadline: Deadline,
    ) -> Diagnosis:
        def examine(inquiry: Inquiry) -> tuple[Findings, Judgement | None]:
            findings = diagnose(inquiry)
            return findings, judgement_of(inquiry, findings, subject)

        def explored(start: Snapshot) -> tuple[Inquiry, tuple[Findings, Judgement | None]]:
            subjects = [subject] if subject else []
            return explore(self.plant, self.inquiry(start), subjects, examine, deadline)

        inquiry, (findings, judgement) = explored(snapshot)
        if subject and judgement and may_have_unseen_links(self.plant, judgement.judge, subject):
            inquiry, (findings, judgement) = explored(
                self._with_troubled(inquiry.snapshot, deadline)
            )
        answer = report(inquiry, findings, judgement, subject, self.origin(inquiry.snapshot))
        max_offset = self._tolerances.clock_difference + timedelta(seconds=self.timeout)
        notes = source_notes(self.plant, inquiry.snapshot, max_offset)
        return replace(answer, notes=(*answer.notes, *notes))

    def _with_troubled(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        """Adds every device that is in trouble, with those above it."""
        troubled = self.plant.with_superiors(self.survey_with_inputs(deadline), deadline)
        # What was read first is kept, since it may hold histories.
        devices = {**troubled.devices, **snapshot.devices}
        return replace(snapshot.with_more(troubled), devices=devices)

    def origin(self, snapshot: Snapshot) -> Origin:
        return origin_of(self.plant.reader, snapshot)

    def _unreadable(self, subject: str | None, reason: str) -> Diagnosis:
        if subject:
            conclusion = msg("The state of {name} is not known.", name=subject)
        else:
            conclusion = msg("The state of the plant is not known.")
        return Diagnosis(
            conclusion=conclusion,
            severity=Severity.UNKNOWN,
            origin=Origin(
                self.plant.reader.source, datetime.now().astimezone(), is_time_known=True
            ),
            advice=as_sentence(reason),
            could_not_look=True,
            subject=subject,
            verdict=Verdict.UNKNOWN,
            unread={subject or WHOLE_PLANT: reason},
        )
