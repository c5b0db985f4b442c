"""Turns the period of a query into a window, and takes the query to its answer."""

from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.anomalies import wording
from unicos_assistant.capabilities.anomalies.finder import AnomalyFinder
from unicos_assistant.capabilities.anomalies.frequent_alarms import rank_alarms
from unicos_assistant.capabilities.anomalies.history import (
    DEFAULT_WINDOW,
    HistoryReader,
    SurveyedHistory,
)
from unicos_assistant.capabilities.anomalies.trends import describe_trends
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import local_time
from unicos_assistant.engines.signals.survey import Window
from unicos_assistant.services.calendars import site_calendar
from unicos_assistant.services.plant_reading import unreadable_origin

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services


def find_anomalies(services: "Services", query: Query) -> Answer:
    window = _window(services, query.period)
    if not window:
        return _not_yet(services)
    finder = AnomalyFinder(services.diagnoser, services.settings.anomalies)
    return finder.find(query.devices(), window, query.behaviours)


def show_trends(services: "Services", query: Query) -> Answer:
    return _answered(services, query, describe_trends, is_about_alarms=False)


def frequent_alarms(services: "Services", query: Query) -> Answer:
    return _answered(services, query, rank_alarms, is_about_alarms=True)


def anomalies(services: "Services", alias: str = "") -> Answer:
    """What was unusual in the last 8 hours of a device; with no alias, of the plant."""
    return find_anomalies(services.about(alias.split()), Query.about("anomalies", alias))


def _answered(
    services: "Services",
    query: Query,
    describe: Callable[[SurveyedHistory], Answer],
    *,
    is_about_alarms: bool,
) -> Answer:
    window = _window(services, query.period)
    if not window:
        return _not_yet(services)
    reader = HistoryReader(services.diagnoser, services.settings.anomalies)
    try:
        history = reader.survey(
            query.devices(),
            window,
            with_signals=not is_about_alarms,
            with_own_alarms=is_about_alarms,
        )
    except CouldNotLookError as error:
        return Answer(
            conclusion=wording.unreadable(query.devices()),
            severity=Severity.UNKNOWN,
            origin=unreadable_origin(),
            advice=msg("{error}.", error=error),
            could_not_look=True,
        )
    return describe(history)


def _window(services: "Services", period: Period | None) -> Window | None:
    """Returns the part of a period that has passed, or None if it has not begun.

    A moment stands for the time around it, and a period with no start is of the default length.
    """
    if not period or not any(period):
        return DEFAULT_WINDOW
    now = services.inventory.now()
    start, end = site_calendar(services.settings, now).widened(period)
    if start and start > now:
        return None
    end = end if end and end < now else None
    if not start:
        return Window(DEFAULT_WINDOW.length, end)
    # A live plant's clock has run on a little since the period was read.
    return Window(timedelta(seconds=((end or now) - start) // timedelta(seconds=1)), end)


def _not_yet(services: "Services") -> Answer:
    conclusion = msg(
        "That period has not begun: the plant's time is {time}.",
        time=local_time(services.inventory.now()),
    )
    return remark(conclusion, Outcome.UNKNOWN)
