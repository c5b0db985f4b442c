import json
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from tests.support.outside import run, shared_data
from tests.support.shift import NOW, analog, finder_of, plant_file, services_of
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.anomalies import Anomaly
from unicos_assistant.domain.outcome import Result
from unicos_assistant.domain.query import Behaviour, Query
from unicos_assistant.domain.text import translated
from unicos_assistant.domain.times import Period
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

NOISE = np.random.default_rng(1).normal(50, 1, 1440)


@pytest.mark.parametrize(
    ("name", "alias"),
    [
        ("fault-01", "X01"),
        ("fault-04", "X51"),
        ("fault-10", "X18"),
        ("fault-14", "X09"),
        ("normal", None),
    ],
)
def test_tennessee_eastman(name, alias):
    done = run(
        "anomalies", "--last", "8h", "--json", "--plant", shared_data(f"eastman/{name}.json")
    )
    aliases = {each["alias"] for each in json.loads(done.stdout)["findings"]}
    assert alias in aliases if alias else not aliases


def test_findings_give_their_start_and_are_grouped_through_the_hierarchy(tmp_path):
    late = np.arange(1440) >= 1320
    devices = [
        {
            "alias": "U",
            "type": "CPC_ProcessControlObject",
            "front_end": "PLC",
            "children": ["A", "C"],
        },
        analog("A", NOISE + 9 * late),
        analog("B", NOISE + 9 * np.roll(late, 10) * late),
        analog("C", NOISE + 4 * (np.arange(1440) == 1400), limits=[None, 53.5]),
    ]
    finder = finder_of(services_of(plant_file(tmp_path, devices)))
    found = [
        (
            each.group,
            each.alias,
            each.kind,
            (NOW - each.since) // timedelta(minutes=1),
            each.samples,
        )
        for each in finder.find().findings
    ]
    assert found[0] == ("U", "A", Anomaly.STEP, 119, 481)
    assert [each[:3] for each in found[1:]] == [
        ("U", "C", Anomaly.LIMIT),
        ("PLC", "B", Anomaly.STEP),
    ]
    assert {each.alias for each in finder.find(["u"]).findings} == {"A", "C"}


def test_a_silent_archive_is_frozen_unless_the_link_is_down_or_it_never_moved(tmp_path):
    devices = [
        analog("A", NOISE[:1200], end=timedelta(hours=4)),
        analog("STEADY", [5.0] * 1440),
        analog("NEW", NOISE[:20]),
    ]
    found = finder_of(services_of(plant_file(tmp_path, devices))).find()
    assert [(each.alias, each.kind) for each in found.findings] == [("A", Anomaly.FROZEN)]
    assert found.unjudged["NEW"].startswith("too little history")
    blind = finder_of(services_of(plant_file(tmp_path, devices, status=10))).find(["A"])
    assert (blind.findings, blind.could_not_look, blind.unjudged) == (
        (),
        True,
        {"A": "no fresh data from PLC"},
    )


def test_alarms_flood_chatter_and_stand(tmp_path):
    def alarm(alias, *seconds_ago):
        changes = [
            [(NOW - timedelta(seconds=ago)).isoformat(), not place % 2]
            for place, ago in enumerate(seconds_ago)
        ]
        return {
            "alias": alias,
            "type": "CPC_DigitalAlarm",
            "front_end": "PLC",
            "elements": {"ISt": [["2020-01-01T00:00:00Z", False], *changes]},
        }

    devices = [
        alarm("OLD", 200_000),
        alarm("RATTLE", *range(9000, 8900, -10)),
        *(alarm(f"F{n}", 600 - n) for n in range(12)),
    ]
    found = finder_of(services_of(plant_file(tmp_path, devices))).find()
    assert {(each.alias, each.kind) for each in found.findings} == {
        ("OLD", "standing"),
        ("RATTLE", "chattering"),
        ("F0", "flood"),
    }
    assert next(iter(found.offenders.items())) == ("RATTLE", 5)


def test_the_live_archive_is_asked_for_window_and_baseline():
    with PlantServer(RealTimePlant().snapshot) as server:
        (finding,) = finder_of(demo_services(server.url)).find(["PRI_PCO"]).findings
    assert (finding.alias, finding.kind, finding.group) == ("QT_101", Anomaly.DRIFT, "PRI_PCO")
    assert (datetime.now(UTC) - finding.since) / timedelta(hours=1) == pytest.approx(5, abs=0.5)


def test_a_fall_minutes_ago_is_a_step():
    with PlantServer(RealTimePlant().snapshot) as server:
        found = finder_of(demo_services(server.url)).find(["FT_201", "PT_201"]).findings
    assert {(each.alias, each.kind) for each in found} == {("FT_201", "step"), ("PT_201", "step")}
    assert all(230 < (datetime.now(UTC) - each.since).total_seconds() < 300 for each in found)


def test_a_window_that_is_no_time_is_one_line():
    done = run("anomalies", "--last", "soon")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


def asked(services, intent, *names, hours=None, behaviours=()):
    """`hours` gives the period's start and end, in hours before the plant's present."""
    ends = (None if each is None else NOW - timedelta(hours=each) for each in hours or ())
    query = Query.about(intent, *names, period=Period(*ends) if hours else None)
    return answer(services, replace(query, behaviours=behaviours))


def alarm_log(alias, *hours_ago, **fields):
    """An alarm that came in for a second at each of these times, known for the last three days."""
    samples = [[(NOW - timedelta(days=3)).isoformat(), False]]
    for ago in hours_ago:
        rise = NOW - timedelta(hours=ago)
        samples += [[rise.isoformat(), True], [(rise + timedelta(seconds=1)).isoformat(), False]]
    return {
        "alias": alias,
        "type": "CPC_DigitalAlarm",
        "front_end": "PLC",
        "elements": {"ISt": samples},
        **fields,
    }


@pytest.fixture
def plant(tmp_path):
    """A day of history. SPIKY had a spike 10 hours ago, and RATTLE chattered 20 hours ago."""
    minutes = np.arange(1440)
    devices = [
        analog("QUIET", NOISE, unit="bar"),
        analog("SPIKY", NOISE + 30 * (minutes == 840)),
        analog("DRIFTING", NOISE + np.maximum(minutes - 1100, 0) / 20),
        analog("STUCK", np.where(minutes > 1200, 50.5, NOISE)),
        analog("CALMER", np.where(minutes > 1100, 50 + (NOISE - 50) / 10, NOISE)),
        {
            "alias": "PUMP",
            "type": "CPC_OnOff",
            "front_end": "PLC",
            "alarms": ["RATTLE"],
            "elements": {"OnSt": [[NOW.isoformat(), True]]},
        },
        alarm_log("RATTLE", 20.003, 20.002, 20.001, 20, 1),
        alarm_log("OFTEN", 5, 4, 3),
    ]
    return services_of(plant_file(tmp_path, devices))


def test_a_period_with_both_ends_is_judged_alone(plant):
    def kinds(*hours):
        found = asked(plant, "anomalies", hours=hours)
        assert found.window.end == NOW - timedelta(hours=hours[1] or 0)
        return {(each.alias, each.kind) for each in found.findings}

    assert kinds(11, 9) == {("SPIKY", "outlier")}
    assert kinds(9, 7) == set()
    assert kinds(21, 19) == {("RATTLE", "chattering")}
    assert {("DRIFTING", "drift"), ("STUCK", "frozen")} <= kinds(8, None)


@pytest.mark.parametrize("intent", ["anomalies", "trend", "frequent_alarms"])
@pytest.mark.parametrize("hours", [(200, 190), (-2, -4)], ids=["before", "after"])
def test_a_period_outside_the_history_is_unknown(plant, intent, hours):
    found = asked(plant, intent, "QUIET", "OFTEN", hours=hours)
    assert (found.outcome, found.severity, found.result) == ("unknown", "unknown", Result())


def test_a_moment_stands_for_the_time_around_it(plant):
    assert asked(plant, "anomalies", hours=(10.1, 10.1)).result.devices == ("SPIKY",)


@pytest.mark.parametrize(
    ("names", "behaviour", "hours", "devices"),
    [
        (["DRIFTING"], Behaviour.DRIFT, None, ("DRIFTING",)),
        (["STUCK"], Behaviour.DRIFT, None, ()),
        ([], Behaviour.FROZEN, None, ("STUCK",)),
        (["CALMER"], Behaviour.NOISE, None, ()),
        (["SPIKY"], Behaviour.SPIKE, None, ()),
        (["SPIKY"], Behaviour.SPIKE, (12, None), ("SPIKY",)),
        (["PUMP"], Behaviour.CHATTER, (24, None), ("RATTLE",)),
        (["PUMP"], Behaviour.CHATTER, None, ()),
    ],
)
def test_a_behaviour_gets_yes_or_no_by_its_own_findings(plant, names, behaviour, hours, devices):
    found = asked(plant, "anomalies", *names, hours=hours, behaviours=(behaviour,))
    assert (found.outcome, found.result.yes, found.result.devices) == (
        "answered",
        bool(devices),
        devices,
    )
    assert found.conclusion.startswith("Yes. " if devices else "No. ")


def test_other_findings_follow_the_answer(plant):
    found = asked(plant, "anomalies", "STUCK", behaviours=(Behaviour.DRIFT,))
    assert "Also found: STUCK (frozen)." in found.conclusion
    assert found.severity == "warning"


@pytest.mark.parametrize(
    ("names", "behaviour"),
    [
        (["PUMP"], Behaviour.DRIFT),
        (["OFTEN"], Behaviour.FROZEN),
        (["QUIET"], Behaviour.CHATTER),
        (["QUIET", "PUMP"], Behaviour.DRIFT),
    ],
)
def test_a_device_that_cannot_show_the_behaviour_gets_no_no(plant, names, behaviour):
    found = asked(plant, "anomalies", *names, behaviours=(behaviour,))
    assert (found.outcome, found.result.yes) == ("unknown", None)


def test_a_trend_is_shown_for_each_signal_even_if_nothing_is_unusual(plant):
    found = asked(plant, "trend", "QUIET", "SPIKY", "PUMP", hours=(4, 2))
    assert [(each.name, each.unit) for each in found.details()] == [("QUIET", "bar"), ("SPIKY", "")]
    assert found.blocks[0].series.times[-1] < (NOW - timedelta(hours=2)).timestamp()
    assert f"highest {NOISE[1199:1319].max():g} bar" in found.conclusion
    assert "No analog history: PUMP." in found.conclusion


def test_a_trend_needs_no_baseline(plant):
    assert asked(plant, "trend", "QUIET", hours=(48, None)).outcome == "answered"


def test_frequent_alarms_are_counted_in_the_period_and_nothing_else_is_said(plant):
    found = asked(plant, "frequent_alarms")
    assert (
        found.conclusion == "The most frequent alarms in the last 8 hours: OFTEN (3), RATTLE (1)."
    )
    assert asked(plant, "frequent_alarms", hours=(24, 2)).result == Result(
        devices=("RATTLE", "OFTEN"), count=4
    )
    assert asked(plant, "frequent_alarms", "PUMP").result.devices == ("RATTLE",)
    assert asked(plant, "frequent_alarms", hours=(12, 10)).result == Result(devices=(), count=0)


@pytest.mark.parametrize("intent", ["anomalies", "trend", "frequent_alarms"])
@pytest.mark.parametrize("hours", [None, (21, 9), (200, 190)])
def test_the_french_holds_no_english(plant, intent, hours):
    found = asked(plant, intent, "DRIFTING", "STUCK", "SPIKY", "RATTLE", "PUMP", hours=hours)
    french = translated(found, catalogue("fr"))
    texts = [
        french.conclusion,
        french.advice,
        *(each.what for each in getattr(french, "findings", ())),
    ]
    texts += getattr(french, "unjudged", {}).values()
    assert not re.search(
        r"\b(the|of|from|to|in|for|no|not|be|its?|hours|frozen|drift)\b", " ".join(texts), re.I
    )
