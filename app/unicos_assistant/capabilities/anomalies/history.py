"""Reads the history that a question needs, and surveys it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.caveats import Caveats
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.diagnosis import caveats
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.signals.survey import Survey, Window
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plant_reading import MAX_DEVICES, PlantReading

DEFAULT_WINDOW = Window(timedelta(hours=8))


@dataclass(frozen=True)
class SurveyedHistory:
    """The survey of some devices over a window, with all that an answer says about its limits."""

    names: Sequence[str]
    """What was asked about. It is empty for the whole plant."""
    aliases: Sequence[str]
    window: Window
    survey: Survey
    judge: Judge
    origin: Origin
    is_by_device: bool
    """Whether each name is one device, as opposed to a unit, a subsystem or a front-end."""

    @property
    def snapshot(self) -> Snapshot:
        return self.judge.inquiry.snapshot

    @property
    def period(self) -> Period:
        end = self.window.end or self.snapshot.taken_at
        return Period(end - self.window.length, end)

    @property
    def lacks_a_system(self) -> bool:
        """Whether the whole plant was asked about, and one of its systems gave no answer."""
        return not self.names and bool(self.snapshot.failed_sources)

    def caveats(self, unjudged: Sequence[str]) -> Caveats:
        """A quiet history is no all-clear for a device that is in alarm now, or was not read."""
        judge, inquiry = self.judge, self.judge.inquiry
        if self.is_by_device:
            healths = [judge.health(alias) for alias in self.aliases]
            unread = [each.alias for alias in self.aliases for each in judge.unread_with(alias)]
            found = caveats.with_troubled(
                caveats.of_unread(self.snapshot, unread, self.aliases),
                ((each.alias, each.gravest_trouble) for each in healths),
            )
        else:
            group = judge.group("", self.aliases)
            unread = [each for each in self.aliases if each in inquiry.unread]
            found = (
                caveats.of_unread(self.snapshot, unread)
                if self.names
                else caveats.of_plant(inquiry)
            )
            found = caveats.with_troubled_members(found, group)
        return replace(
            found, unjudged=tuple(each for each in unjudged if each not in inquiry.unread)
        )


def subject_words(names: Sequence[str]) -> str:
    return listed(names, 3) or msg("the plant")


class HistoryReader:
    """Its methods block. They raise `CouldNotLookError` if the plant cannot be read."""

    def __init__(self, diagnoser: Diagnoser, thresholds: Thresholds) -> None:
        self._diagnoser, self._thresholds = diagnoser, thresholds

    def survey(
        self,
        names: Sequence[str],
        window: Window,
        *,
        with_signals: bool = True,
        with_own_alarms: bool = False,
    ) -> SurveyedHistory:
        """A name is a device, a unit, a subsystem or a front-end. None is the whole plant.

        `with_own_alarms` adds the alarm devices of each device that is named.
        """
        if window.length < timedelta(seconds=1):
            raise BadInputError(msg("The window must be at least one second long."))
        reading = PlantReading(self._diagnoser, uses_archive=True)
        aliases, snapshot = reading.chosen(names)
        if not reading.is_whole:
            raise CouldNotLookError(
                msg("The plant has over {count:,} devices: name some", count=MAX_DEVICES)
            )
        unread = (each for each in snapshot.unread if each not in snapshot.sources)
        aliases = aliases or list(dict.fromkeys([*snapshot.devices, *unread]))
        surveyed = dict.fromkeys(aliases)
        if with_own_alarms and names:
            judge = self._diagnoser.judge(snapshot)
            known = (each for each in aliases if each in snapshot.devices)
            surveyed |= dict.fromkeys(alarm for each in known for alarm in judge.alarms_of(each))
        snapshot = reading.with_history(snapshot, surveyed, self._seconds_needed(window, snapshot))
        judge = self._diagnoser.judge(snapshot)
        survey = Survey(judge.inquiry, window, self._thresholds)
        survey.run(surveyed, with_signals=with_signals)
        origin = self._diagnoser.origin(snapshot)
        is_by_device = bool(names) and len(aliases) <= len(names)
        return SurveyedHistory(names, aliases, window, survey, judge, origin, is_by_device)

    def _seconds_needed(self, window: Window, snapshot: Snapshot) -> float:
        """Returns how far back from the present the baseline begins."""
        since_end = snapshot.taken_at - window.end if window.end else timedelta()
        baseline = max(window.length, timedelta(hours=self._thresholds.baseline_hours))
        return (max(since_end, timedelta()) + window.length + baseline).total_seconds()
