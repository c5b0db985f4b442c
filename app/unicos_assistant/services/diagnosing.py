"""Answers "why is it so?" and "what tripped first?"."""

import copy
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.plant_format import collection_paused
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.answer import Decoding, Origin
from unicos_assistant.domain.diagnosis import Diagnosis, Verdict
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError, UnclearNameError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Device, Family, Snapshot
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.wording import counted
from unicos_assistant.engines.diagnosis.comparing import compare
from unicos_assistant.engines.diagnosis.diagnose import Findings, diagnose_device, diagnose_plant
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry, Tolerances
from unicos_assistant.engines.diagnosis.reporting import Judgement, judgement_of, report
from unicos_assistant.engines.diagnosis.signals import SignalDecoder
from unicos_assistant.services.plants import Plant

_Result = TypeVar("_Result")
_SAME_MOMENT = timedelta(minutes=1)
"""A picture and a reading of the plant that are further apart may differ without disagreeing."""
_MOST_LEVELS = 24
_MOST_DEVICES_A_LEVEL = 5_000
_MOST_HISTORIES = 10_000
NO_PLANT = (
    "No plant is set. Give --plant with the add-on's URL or a plant file, "
    "or set plant.sources in the settings."
)
_SPARED = "not read, to spare the data server"
_NO_HIERARCHY = "The add-on cannot look up links between devices, so none were followed."


class Diagnoser:
    """Every method blocks, for the plant's timeout at most."""

    def __init__(self, plant: Plant | None, profile: Profile, settings: PlantSettings) -> None:
        self._plant, self.timeout = plant, settings.timeout_seconds
        self._decoder = SignalDecoder(profile)
        self._tolerances = Tolerances(
            timedelta(hours=settings.standing_hours), timedelta(seconds=settings.clock_seconds)
        )

    def hurried(self, seconds: float) -> "Diagnoser":
        """The same, with less patience."""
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
        """Raises `UnclearNameError`, with candidates, unless exactly one device fits the name."""
        deadline = Deadline(self.timeout)
        if not name.strip():
            raise BadInputError("Give the name of a device.")
        try:
            alias, snapshot = self._find(name, deadline, from_ocr=from_ocr)
            if not self.plant.reader.gives_everything and alias not in snapshot.front_ends:
                snapshot = replace(snapshot, covers=alias)
            answer = self._answer(
                alias, snapshot, lambda inquiry: diagnose_device(inquiry, alias), deadline
            )
        except CouldNotLookError as error:
            return self._blind(name, str(error))
        return (
            answer
            if alias == name
            else replace(answer, notes=(f"{name} was taken to mean {alias}.", *answer.notes))
        )

    def why_all(self) -> Diagnosis:
        deadline = Deadline(self.timeout)
        try:
            with collection_paused():
                snapshot = self.survey(deadline)
                return self._answer(None, snapshot, diagnose_plant, deadline)
        except CouldNotLookError as error:
            return self._blind(None, str(error))

    def reading(self, name: str, *, from_ocr: bool = False) -> tuple[str, Snapshot]:
        """A device's own alias, and a snapshot that holds it."""
        return self.plant.find(name, Deadline(self.timeout), from_ocr=from_ocr)

    def judged(self, name: str) -> tuple[str, Judge]:
        """The own name of a device or a front-end, and a judge that has all it needs for it."""
        deadline = Deadline(self.timeout)
        alias, snapshot = self._find(name, deadline, from_ocr=False)
        if alias in snapshot.front_ends and alias not in snapshot.devices:
            return alias, self.judge(snapshot)
        return alias, self.completed(snapshot, [alias], deadline)

    def completed(
        self, snapshot: Snapshot, aliases: Collection[str], deadline: Deadline | None = None
    ) -> Judge:
        """Read the alarms and members of some devices. What cannot be read is marked as unread."""

        def examine(inquiry: Inquiry) -> Judge:
            judge = Judge(inquiry)
            for alias in aliases:
                judge.health(alias)
            return judge

        deadline = deadline or Deadline(self.timeout)
        inquiry, judge = self._explored(snapshot, aliases, examine, deadline, goes_on=True)
        if any(self._may_have_unseen_links(judge, alias) for alias in aliases):
            snapshot = self._with_troubled(inquiry.snapshot, deadline)
            inquiry, _ = self._explored(snapshot, aliases, examine, deadline, goes_on=True)
        snapshot = inquiry.snapshot
        unread = {**{name: inquiry.unread[name] for name in inquiry.absent}, **snapshot.unread}
        if self.plant.reader.is_live:
            # A device that is both given and unread lacks only its history.
            unread = {name: why for name, why in unread.items() if name not in snapshot.devices}
        return Judge(self.inquiry(replace(snapshot, unread=unread)))

    def judge(self, snapshot: Snapshot) -> Judge:
        """A judge for a snapshot of the whole plant, or a survey of it."""
        return Judge(self.inquiry(snapshot), is_survey=snapshot.is_survey)

    def survey(self, deadline: Deadline | None = None) -> Snapshot:
        """Every front-end, and at least the devices that show anything."""
        return self.plant.survey(
            list(self._decoder.trouble_tests()), deadline or Deadline(self.timeout)
        )

    def survey_with_inputs(self, deadline: Deadline | None = None) -> Snapshot:
        """The survey, and the devices that its alarms read, which show no trouble themselves."""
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
        if not inputs or len(inputs) > _MOST_DEVICES_A_LEVEL:
            return snapshot
        return snapshot.with_more(self.plant.read(inputs, (), deadline))

    def inquiry(self, snapshot: Snapshot) -> Inquiry:
        return Inquiry(snapshot, self._decoder, self._tolerances)

    def family_of(self, device: Device) -> Family | None:
        return self._decoder.family_of(device)

    def health(self) -> Snapshot:
        return self.plant.reader.health(Deadline(self.timeout))

    def aliases(self) -> tuple[str, ...]:
        return self.plant.names(Deadline(self.timeout)).aliases

    def compared(self, decoding: Decoding) -> Decoding:
        """The decoding, with each named widget held against its device."""
        named = {each.widget.alias for each in decoding.readings if each.widget.alias}
        if not named or self._plant is None:
            return decoding
        deadline = Deadline(self.timeout)
        try:
            names = self._plant.names(deadline)
            aliases = {
                name: fits[0]
                for name in named
                if len(fits := names.fitting(name, from_ocr=True)) == 1
            }
            snapshot = self._plant.read(aliases.values(), (), deadline)
            judge = self.completed(snapshot, set(aliases.values()), deadline)
        except CouldNotLookError as error:
            return replace(decoding, advice=f"Not compared with the plant. {error}.")

        def source(alias: str | None) -> str:
            return "Live state" if self._is_live(snapshot, alias or "") else "Plant file"

        is_simultaneous = partial(self._is_simultaneous, decoding.origin, snapshot)
        return compare(decoding, aliases, judge, source, is_simultaneous)

    def _is_live(self, snapshot: Snapshot, alias: str) -> bool:
        source = snapshot.source_of(alias)
        return self.plant.reader.is_live and (source is None or source.is_live)

    def _is_simultaneous(self, picture: Origin, snapshot: Snapshot, alias: str) -> bool:
        """A capture is timed by this console, so a live plant's own clock does not come into it."""
        is_live = self._is_live(snapshot, alias)
        read_at = datetime.now().astimezone() if is_live else snapshot.now_of(alias)
        return picture.is_time_known and abs(read_at - picture.taken_at) <= _SAME_MOMENT

    def _find(self, name: str, deadline: Deadline, *, from_ocr: bool) -> tuple[str, Snapshot]:
        """A cause can be a front-end, so its name is a fair question too."""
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

        subjects = [subject] if subject else []
        inquiry, (findings, judgement) = self._explored(snapshot, subjects, examine, deadline)
        if subject and judgement and self._may_have_unseen_links(judgement.judge, subject):
            snapshot = self._with_troubled(inquiry.snapshot, deadline)
            inquiry, (findings, judgement) = self._explored(snapshot, subjects, examine, deadline)
        answer = report(inquiry, findings, judgement, subject, self.origin(inquiry.snapshot))
        return replace(answer, notes=(*answer.notes, *self._remarks(inquiry.snapshot)))

    def _explored(
        self,
        snapshot: Snapshot,
        subjects: Collection[str],
        examine: Callable[[Inquiry], _Result],
        deadline: Deadline,
        *,
        goes_on: bool = False,
    ) -> tuple[Inquiry, _Result]:
        """Examine what has been read, fetch in one request all that was missed, and go again.

        So the rules need no second copy as a plan of what to fetch, and a file and a live plant
        cannot be judged differently. With `goes_on`, a request that fails leaves its devices
        unread instead of raising an error.
        """
        asked, with_history = {*subjects, *snapshot.devices}, set(subjects)
        inquiry = self.inquiry(snapshot)
        for level in range(_MOST_LEVELS + 1):
            result = examine(inquiry)
            absent = inquiry.absent - asked
            spare = _MOST_HISTORIES - len(with_history)
            histories = set(sorted(inquiry.histories_used - with_history)[:spare])
            if not (absent or histories) or self.plant.reader.gives_everything:
                break
            if level == _MOST_LEVELS or len(absent) > _MOST_DEVICES_A_LEVEL:
                inquiry.unread.update(dict.fromkeys(absent, _SPARED))
                break
            with_history |= histories
            asked |= absent | histories
            try:
                later = self.plant.read(absent | histories, histories, deadline)
            except CouldNotLookError as error:
                if not goes_on:
                    raise
                inquiry.unread.update(dict.fromkeys(absent, str(error)))
                break
            snapshot = snapshot.with_more(later)
            inquiry = inquiry.continued(snapshot)
        if not self.plant.reader.gives_everything:
            spared = inquiry.histories_used - with_history
            inquiry.unread = (
                dict.fromkeys(spared, "its history was not read, to spare the archive")
                | inquiry.unread
            )
        return inquiry, result

    def _may_have_unseen_links(self, judge: Judge, alias: str) -> bool:
        """Whether an alarm or a member in trouble could be linked to a device from its own end only.

        Reading outwards from the device would not find it, but a survey of the plant does.
        """
        reader, inquiry = self.plant.reader, judge.inquiry
        state = inquiry.states.get(alias)
        if reader.gives_everything or state is None or state.blindness:
            return False
        if not getattr(reader, "has_alarms", True) or not inquiry.snapshot.has_hierarchy:
            return False
        if self.plant.has_link_table or _SPARED in inquiry.unread.values():
            return True
        return not (
            state.device.children if state.family is Family.UNIT else judge.alarms_of(alias)
        )

    def _with_troubled(self, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
        """Add every device that is in trouble, with those above it."""
        troubled = self.plant.with_superiors(self.survey_with_inputs(deadline), deadline)
        # What was read first is kept, since it may hold histories.
        devices = {**troubled.devices, **snapshot.devices}
        return replace(snapshot.with_more(troubled), devices=devices)

    def origin(self, snapshot: Snapshot) -> Origin:
        reader = self.plant.reader
        how = "live from" if reader.is_live else "as recorded in"
        source = f"{snapshot.system or 'Plant'}, {how} {reader.source}"
        # A saved incident is one file, even if it was read from several systems.
        sources = () if reader.gives_everything else tuple(snapshot.sources.values())
        if len({each.is_live for each in sources}) > 1:
            source = f"{snapshot.system}, partly live and partly recorded: {reader.source}"
        elif sources and not sources[0].is_live:
            source = f"{snapshot.system}, as recorded in {', '.join(snapshot.sources)}"
        return Origin(
            source,
            _now() if sources and not any(each.taken_at for each in sources) else snapshot.taken_at,
            is_time_known=True,
            is_simulated=snapshot.is_simulated,
            sources=sources,
        )

    def _remarks(self, snapshot: Snapshot) -> Iterator[str]:
        yield from self.plant.remarks()
        if not snapshot.has_hierarchy:
            yield _NO_HIERARCHY
        offsets = {
            f"The clock of {each.system}": each.clock_offset for each in snapshot.sources.values()
        }
        if self.plant.reader.is_live and not snapshot.sources:
            offsets["The data server's clock"] = snapshot.taken_at - _now()
        allowed = self._tolerances.clock_difference + timedelta(seconds=self.timeout)
        for clock, offset in offsets.items():
            if abs(offset) > allowed:
                seconds = counted(round(abs(offset).total_seconds()), "second")
                yield f"{clock} is {seconds} from this console's."

    def _blind(self, subject: str | None, reason: str) -> Diagnosis:
        return Diagnosis(
            conclusion=f"The state of {subject or 'the plant'} is not known.",
            severity=Severity.UNKNOWN,
            origin=Origin(
                self.plant.reader.source, datetime.now().astimezone(), is_time_known=True
            ),
            advice=f"{reason}.",
            could_not_look=True,
            subject=subject,
            verdict=Verdict.UNKNOWN,
            unread={subject or "the plant": reason},
        )


def _now() -> datetime:
    return datetime.now().astimezone()
