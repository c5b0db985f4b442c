import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.outside import run, shared_data
from tests.support.shift import NOW, analog, plant_file, services_of
from unicos_assistant.domain.anomalies import Anomaly, Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.signals.signals import signs_in
from unicos_assistant.engines.signals.statistics import median_of_five
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.signals import END, KINDS, WINDOW, simulated_signal

NOISE = np.random.default_rng(1).normal(50, 1, 1440)


def kinds_in(series):
    return [each.kind for each in signs_in(series, END - WINDOW, END, "", Thresholds())]


@pytest.mark.parametrize("kind", KINDS)
def test_planted_anomalies_get_their_kind(kind):
    chance = np.random.default_rng(7)
    assert sum(kind in kinds_in(simulated_signal(chance, kind)) for _ in range(40)) >= 36


def test_healthy_signals_give_nothing():
    chance = np.random.default_rng(7)
    assert [kind for _ in range(150) for kind in kinds_in(simulated_signal(chance, None))] == []


@given(
    st.lists(
        st.tuples(st.sampled_from([0, 1, 600, 5000]), st.sampled_from([0, 0, 1, -1e9, 1e-9])),
        min_size=35,
        max_size=90,
    ),
    st.integers(1, 10**5),
)
def test_any_history_is_judged_without_a_fault(samples, window):
    times, values = np.array(samples, float).T
    times = np.cumsum(times) + 10.0**6 * (np.arange(len(times)) > 0)
    start = times[30]
    signs = signs_in(Series(times, values), start, start + window, "", Thresholds())
    assert all(times[0] <= each.since <= max(times[-1], start + window) for each in signs)


@given(st.lists(st.integers(0, 9), min_size=5, max_size=12))
def test_the_running_median_is_the_true_one(values):
    found = median_of_five(np.array(values, float))[2:-2]
    assert found.tolist() == [sorted(values[n : n + 5])[2] for n in range(len(values) - 4)]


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
    finder = services_of(plant_file(tmp_path, devices)).anomalies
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
    found = services_of(plant_file(tmp_path, devices)).anomalies.find()
    assert [(each.alias, each.kind) for each in found.findings] == [("A", Anomaly.FROZEN)]
    assert found.unjudged["NEW"].startswith("too little history")
    blind = services_of(plant_file(tmp_path, devices, status=10)).anomalies.find(["A"])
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
    found = services_of(plant_file(tmp_path, devices)).anomalies.find()
    assert {(each.alias, each.kind) for each in found.findings} == {
        ("OLD", "standing"),
        ("RATTLE", "chattering"),
        ("F0", "flood"),
    }
    assert next(iter(found.offenders.items())) == ("RATTLE", 5)


def test_the_live_archive_is_asked_for_window_and_baseline():
    with PlantServer(RealTimePlant().snapshot) as server:
        (finding,) = demo_services(server.url).anomalies.find(["PRI_PCO"]).findings
    assert (finding.alias, finding.kind, finding.group) == ("QT_101", Anomaly.DRIFT, "PRI_PCO")
    assert (datetime.now(UTC) - finding.since) / timedelta(hours=1) == pytest.approx(5, abs=0.5)


def test_a_fall_minutes_ago_is_a_step():
    with PlantServer(RealTimePlant().snapshot) as server:
        found = demo_services(server.url).anomalies.find(["FT_201", "PT_201"]).findings
    assert {(each.alias, each.kind) for each in found} == {("FT_201", "step"), ("PT_201", "step")}
    assert all(230 < (datetime.now(UTC) - each.since).total_seconds() < 300 for each in found)


def test_a_window_that_is_no_time_is_one_line():
    done = run("anomalies", "--last", "soon")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
