"""Times and periods as operators write them."""

import time as system_time
from datetime import datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.times.calendar import Calendar

SHIFTS = [time(7), time(15), time(23)]
seeded = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.fixture(autouse=True, scope="module")
def _geneva():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        system_time.tzset()
        yield
    system_time.tzset()


def at(text):
    """A local time in 2026. One with no date is on Wednesday 4 March."""
    whole = (
        text if text.count("-") == 2 else f"2026-{text}" if "-" in text else f"2026-03-04 {text}"
    )
    return datetime.fromisoformat(whole).astimezone() if text else None


def calendar(now="05:10"):
    return Calendar(at(now), SHIFTS, None)


MOMENTS = {
    "03:40": "at 03:40|around 0340|à 3h40|3h40|vers 03:40 cette nuit|at 3:40 last night|at 3.40 am",
    "02:00": "at 2 am|à 2 heures|at about 02:00 today|à deux heures ce matin|at 2 a.m.",
    "02:30": "at half past two|à deux heures et demie|half past two this morning",
    "02:45": "at a quarter to three|à trois heures moins le quart",
    "03:00": "at 3 o'clock|à 3h|at three",
    "04:00": "à 4h du matin|at 4 in the morning",
    "00:00": "at midnight|à minuit|at midnight last night|at 12 am",
    "03:39:59": "just before 03:40|juste avant 3h40",
    "03:40:01": "just after 03:40|juste après 3h40 cette nuit",
    "03-03 12:00": "at noon|à midi|yesterday at noon|12 pm",
    "03-03 16:00": "at 4pm|at 4 this afternoon|hier à 16h|at 4 PM yesterday",
    "03-03 06:00": "at 6|à 6 h|6",
    "03-03 23:10:05": "at 23:10:05",
    "03-03 23:00": "at 11 last night|at the start of the shift|at shift change|at handover"
    "|en début de poste|à la relève|à 23h hier soir",
    "03-02 14:05": "at 14:05 on Monday|à 14h05 lundi|on 2 March at 14:05|le 2 mars à 14h05"
    "|on 2026-03-02 at 14:05|2026-03-02T13:05:00Z|2026-03-02 14:05",
    "2025-03-12 03:15": "on 12 March at 3:15|le 12 mars à 3h15",
    "05:00": "ten minutes ago|10 mins ago|il y a dix minutes|y a 10 mn",
    "05:08": "a couple of minutes ago",
    "04:40": "half an hour ago|il y a une demi-heure|30min ago",
    "04:55": "il y a un quart d\u2019heure|a quarter of an hour ago",
    "04:25": "forty-five minutes ago|il y a quarante-cinq minutes",
    "03:40:00": "an hour and a half ago|il y a 1h30|il y a une heure et demie|90 min ago",
    "02-25 05:10": "a week ago|il y a 7 jours",
}
PERIODS = {
    ("03:10", ""): "in the last 2 hours|past two hours|last 2h|sur les 2 dernières heures|2 hours"
    "|ces 2 dernières heures|depuis deux heures|sur 2h|au cours des 2 dernières heures|depuis 2h",
    ("04:10", ""): "within the past hour|last hour|dans la dernière heure|depuis une heure",
    ("04:40", ""): "over the last half hour|durant la dernière demi-heure",
    ("03-03 05:10", ""): "for the last day|in the last 24 hrs",
    ("02-25 05:10", ""): "in the last week|the past week|pendant les 7 derniers jours"
    "|sur la dernière semaine",
    ("02-23", "03-02"): "last week|la semaine dernière",
    ("03-03 19:00", "07:00"): "tonight|last night|overnight|during the night|all night|this evening"
    "|cette nuit|la nuit dernière|pendant la nuit|toute la nuit|hier soir|ce soir",
    (
        "03-03 23:00",
        "07:00",
    ): "this shift|during my shift|pendant mon quart|ce poste|the whole shift",
    ("03-03 15:00", "03-03 23:00"): "last shift|au poste précédent",
    ("03-04", "03-05"): "today|so far today|aujourd'hui",
    ("03-03", "03-03 12:00"): "yesterday morning|hier matin",
    ("02-28", "03-02"): "over the weekend|ce week-end|last weekend",
    ("03-02", "03-03"): "on Monday|lundi|on March 2nd",
    ("03-01", "04-01"): "in March|en mars|March 2026",
    ("2025-12-01", "01-01"): "in December|en décembre",
    ("03-01", ""): "this month|ce mois-ci",
    ("02:00", ""): "since 2 am|since 02:00|depuis 2h du matin|after 2|après 2h|from 2 until now",
    ("03:40", ""): "depuis 3h40|since 3h40|since 90 minutes ago",
    ("03-03", ""): "since yesterday|depuis hier",
    ("02-27", ""): "since Friday|depuis vendredi",
    ("2025-01-01", ""): "since 2025",
    ("03-03 23:00", ""): "since the start of the shift|depuis le début du poste"
    "|since yesterday at 23:00|since 11 last night",
    ("", "04:00"): "before 4|avant 4h|until 04:00",
    ("02:00", "04:00"): "between 2 and 4|from 02:00 to 04:00|entre 2h et 4h|de 2 heures à 4 h"
    "|between 2 and 4 last night|from 2-4 am",
    ("04:00", "06:00"): "between 4 and 6",
    ("03-03 22:00", "02:00"): "from 22:00 to 2|between 10 pm and 2 am|de 22h à 2h"
    "|from 22:00 yesterday to 02:00|between 22:00 and 2 this morning",
    ("03-03 14:00", "03-03 16:00"): "between 2 and 4 pm|hier de 14h à 16h"
    "|yesterday afternoon between 2 and 4",
    ("03-01", "03-04"): "from Sunday to Tuesday|du 1er au 3 mars|between 1 and 3 March"
    "|from 2026-03-01 to 2026-03-03",
}


@pytest.mark.parametrize(("moment", "phrases"), MOMENTS.items())
def test_a_moment_ends_where_it_starts(moment, phrases):
    for words in phrases.split("|"):
        assert calendar().period_named(words) == Period(at(moment), at(moment)), words


@pytest.mark.parametrize(("limits", "phrases"), PERIODS.items())
def test_periods(limits, phrases):
    for words in phrases.split("|"):
        assert calendar().period_named(words) == Period(*map(at, limits)), words


def test_words_with_no_definite_past_meaning_are_refused():
    phrases = (
        "|recently|a while ago|a few minutes ago|il y a quelques minutes|before the trip|earlier"
        "|tout à l'heure|in 20 minutes|dans deux heures|tomorrow|until Monday|for over a day"
        "|at 25:00|at 3:75|at 14:05 this morning|on 30 February|at 3 in March|the last hours"
        "|ces derniers mois|yesterday or today|from today to yesterday|on Mondays|at night|13 am"
    )
    for words in phrases.split("|"):
        with pytest.raises(BadInputError, match="not a time"):
            pytest.fail(f"{words}: {calendar().period_named(words)}")


def test_spoken_times_may_be_in_either_half_of_the_day():
    assert calendar("16:00").period_named("at 3 o'clock").start == at("15:00")
    assert calendar("16:00").period_named("at 03:00").start == at("03:00")


def test_changes_of_summer_time():
    assert calendar("10-25 05:00").period_named("at 02:30").start == at("10-25 02:30+01:00")
    assert calendar("03-29 05:00").period_named("at 02:30").start == at("03-28 02:30")
    assert calendar("03-29 04:00").period_named("2 hours ago").start == at("03-29 01:00")


def test_options_take_a_length_as_the_moment_that_long_ago():
    assert calendar().between("8h", "1h30") == Period(at("03-03 21:10"), at("03:40"))
    assert calendar().between("2 days ago", "yesterday") == Period(at("03-02"), at("03-04"))
    assert calendar().between("3 Mar 2026 04:00 CET", "") == Period(at("03-03 04:00"), None)
    with pytest.raises(BadInputError, match="day or the month first"):
        calendar().between("02/03/2026", "")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("what happened between 2 and 4?", "between 2 and 4"),
        ("P_101 trips from 02:00 to 04:00 by Martin", "from 02:00 to 04:00"),
        ("fuites hier à 14h05", "hier à 14h05"),
        ("leaks twenty minutes ago", "twenty minutes ago"),
        ("what did we do during my shift", "during my shift"),
        ("yesterday's trips", "yesterday"),
        ("trips in February", "in February"),
    ],
)
def test_a_time_is_found_in_a_question(question, words):
    period, rest = calendar().period_in(question)
    assert period == calendar().period_named(words)
    assert rest.split() == question.replace(words, " ").split()


@pytest.mark.parametrize(
    "question",
    [
        "pressure between 2 and 4 bar",
        "valve stuck at 6",
        "wait 30 seconds, it may restart now",
        "since 2 pumps failed",
        "what is checked at handover",
        "alarm 0340 on P_2025",
    ],
)
def test_numbers_in_a_question_are_not_taken_for_times(question):
    assert calendar().period_in(question) == (None, question)


def test_a_search_widens_a_moment():
    read = calendar().period_named
    assert calendar().widened(read("at 3")) == Period(at("02:30"), at("03:30"))
    assert calendar().widened(read("2 days ago")) == Period(at("03-02"), at("03-03"))


nows = st.integers(0, 365 * 1440).map(lambda minutes: at("01-01") + timedelta(minutes=minutes))
clocks = st.builds(time, st.integers(0, 23), st.integers(0, 59))
vocabulary = st.sampled_from(
    [
        "at",
        "since",
        "between",
        "and",
        "from",
        "to",
        "last",
        "ago",
        "the",
        "2",
        "12",
        "0340",
        "3:15",
        "h",
        "pm",
        "hours",
        "hier",
        "à",
        "de",
        "mars",
        "lundi",
        "night",
        "2026-03-03",
        "31",
        "half",
        "past",
        "-",
        "99999999999",
        "days",
        "0",
        "²",
        "dernières",
        "il",
        "y",
        "a",
    ]
)


@seeded
@given(nows, clocks, st.sampled_from(["at {:%H:%M}", "à {:%Hh%M}", "at {:%I:%M %p}"]))
def test_a_clock_time_is_its_latest_occurrence(now, clock, form):
    start, end = Calendar(now, SHIFTS, None).period_named(form.format(clock))
    assert start == end
    assert start.astimezone().time() == clock
    assert timedelta(0) <= now - start < timedelta(hours=48 if clock.hour == 2 else 25)


@seeded
@given(nows, clocks, clocks)
def test_a_range_has_begun_and_runs_forwards(now, first, last):
    words = f"between {first:%H:%M} and {last:%H:%M}"
    start, end = Calendar(now, SHIFTS, None).period_named(words)
    assert start <= now
    assert start < end
    assert (start.astimezone().time(), end.astimezone().time()) == (first, last)


@seeded
@given(st.sampled_from("|".join([*MOMENTS.values(), *PERIODS.values()]).split("|")), st.data())
def test_no_word_is_ignored(phrase, data):
    words = phrase.split()
    words.insert(data.draw(st.integers(0, len(words))), "pump")
    with pytest.raises(BadInputError):
        calendar().period_named(" ".join(words))


@settings(seeded, max_examples=300)
@given(st.lists(vocabulary, max_size=6).map(" ".join))
def test_any_words_give_no_time_or_an_ordered_one(words):
    period, _ = calendar().period_in(words)
    assert not (period and period.start and period.end) or period.start <= period.end
