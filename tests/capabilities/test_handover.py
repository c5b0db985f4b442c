from datetime import timedelta

import pytest

from tests.support.plants import LONG_AGO, NOW, ago, device, recorded, snapshot, steady
from tests.support.shift import services_of
from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.times import Period, shift_at

HOUR = timedelta(hours=1)


def pump_that_tripped(alias, hours_ago):
    start = hours_ago * 3600
    return device(
        alias,
        "OnOff",
        OnSt=[*steady(True), [ago(start), False], [ago(start - 60), True]],
        TStopISt=[*steady(False), [ago(start), True], [ago(start - 50), False]],
    )


@pytest.fixture
def services():
    plant = snapshot(pump_that_tripped("OLD", 20), pump_that_tripped("NEW", 0.5))
    return services_of().on(recorded(plant))


def ask(services, start=None, end=None):
    return answer(
        services, Query.about("handover", period=Period(start, end) if start or end else None)
    )


def tripped(report):
    return [line.name for line in report.parts[1].lines]


def test_the_trips_are_those_of_the_period_asked_for(services):
    assert tripped(ask(services)) == ["NEW"]
    assert tripped(ask(services, NOW - 24 * HOUR)) == ["OLD", "NEW"]
    assert tripped(ask(services, NOW - 24 * HOUR, NOW - 12 * HOUR)) == ["OLD"]


def test_a_period_that_has_ended_says_that_the_standing_troubles_are_those_of_now(services):
    report = ask(services, NOW - 24 * HOUR, NOW - 12 * HOUR)
    assert (
        f"until {(NOW - 12 * HOUR).astimezone():%Y-%m-%d %H:%M}: 1 cause of trips. At present: "
        in report.conclusion
    )
    assert report.outcome == "answered"


def test_an_entry_made_after_the_period_is_left_out(services):
    services.post.send(services.drafter.entry("Mopped the floor").draft)
    entries = {
        part.heading: part.lines for part in ask(services, NOW - 24 * HOUR, NOW - 12 * HOUR).parts
    }
    assert entries["Logbook entries and calls"] == ()


def test_the_handover_for_the_next_shift_is_this_shift_s(services):
    next_shift = shift_at(NOW, services.settings.shifts, -1)
    assert ask(services, *next_shift).conclusion == ask(services).conclusion


@pytest.mark.parametrize(
    ("start", "end"),
    [(NOW + 30 * HOUR, NOW + 40 * HOUR), (None, NOW - HOUR), (NOW - HOUR, NOW - HOUR)],
)
def test_the_future_a_moment_and_a_period_with_no_start_are_declined(services, start, end):
    assert ask(services, start, end).outcome == "unsupported"


def test_a_period_before_the_history_does_not_pass_for_a_quiet_one(services):
    first_sample = NOW - timedelta(seconds=LONG_AGO)
    before, across = (
        ask(services, first_sample - 9 * HOUR, first_sample - HOUR),
        ask(services, first_sample - HOUR),
    )
    assert (before.outcome, across.outcome) == ("unknown", "answered")
    for report in (before, across):
        assert "so earlier trips are not known" in report.conclusion
        assert report.severity.needs_attention


def test_the_handover_of_one_device_is_declined(services):
    assert answer(services, Query.about("handover", "OLD")).outcome == "unsupported"
