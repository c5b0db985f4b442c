"""Signals whose baseline is more than noise around one level."""

import numpy as np
import pytest

from tests.support.plants import ago, device, recorded, snapshot
from unicos_assistant.capabilities.anomalies.finder import AnomalyFinder
from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.signals.detection import detect_anomalies

HOUR, END = 3600, 1_772_500_000
TIMES = np.arange(END - 32 * HOUR, END, 60.0)
ONSET = END - 5 * HOUR
AFTER = TIMES >= ONSET
NOISE = np.random.default_rng(3).normal(100, 1, len(TIMES))
DAILY = 10 * np.sin(2 * np.pi * TIMES / (24 * HOUR))
EARLIER_STEP = 20.0 * (TIMES > END - 20 * HOUR)


def kinds(values, times=TIMES):
    found = detect_anomalies(Series(times, values), END - 8 * HOUR, END, "", Thresholds())
    return [each.kind for each in found]


@pytest.mark.parametrize("usual", [DAILY, EARLIER_STEP], ids=["daily", "earlier step"])
@pytest.mark.parametrize(
    ("added", "found"),
    [
        (0, []),
        (9, ["step"]),
        (14 * (TIMES - ONSET) / (END - ONSET), ["drift"]),
        (6 * np.sin(TIMES / 200), ["oscillation"]),
    ],
    ids=["nothing", "step", "drift", "oscillation"],
)
def test_what_the_baseline_always_does_hides_nothing(usual, added, found):
    assert kinds(NOISE + usual + AFTER * added) == found


@pytest.mark.parametrize("phase", range(8))
def test_the_rest_of_a_day_is_no_drift(phase):
    values = NOISE + 10 * np.sin(2 * np.pi * (TIMES / (24 * HOUR) + phase / 8))
    assert kinds(values[-960:], TIMES[-960:]) == []


def test_a_sudden_step_shows_on_a_signal_that_wanders():
    wander = 8 * np.sin(TIMES / 5000) + 5 * np.sin(TIMES / 1900)
    assert kinds(NOISE + wander) == []
    assert kinds(NOISE + wander + 10 * AFTER) == ["step"]


def test_noise_with_a_long_tail_is_seldom_taken_for_spikes():
    chance = np.random.default_rng(3)
    assert sum(bool(kinds(chance.lognormal(0, 0.6, len(TIMES)))) for _ in range(100)) <= 2


def test_a_wave_is_found_in_few_uneven_samples():
    chance = np.random.default_rng(3)
    times = np.sort(chance.uniform(END - 24 * HOUR, END, 290))
    values = chance.normal(100, 1, 290) + 7 * (times > ONSET) * np.sin(times / 200)
    assert kinds(values, times) == ["oscillation"]


def test_an_old_gap_in_the_archive_does_not_excuse_a_frozen_sensor():
    is_kept = np.abs(TIMES - (END - 20 * HOUR)) > 1.5 * HOUR
    assert kinds(np.where(AFTER, 102.5, NOISE)[is_kept], TIMES[is_kept]) == ["frozen"]


@pytest.mark.parametrize(("new_point", "found"), [(120.0, []), (100.0, ["step"])])
def test_a_loop_that_follows_its_set_point_is_no_finding(new_point, found):
    measured = [[ago(END - at), value] for at, value in zip(TIMES, NOISE + 20 * AFTER, strict=True)]
    points = [[ago(32 * HOUR), 100.0], [ago(5 * HOUR + 30), new_point]]
    plant = recorded(snapshot(device("PID", "Controller", MV=measured, ActSP=points)))
    assert [each.kind for each in AnomalyFinder(plant, Thresholds()).find().findings] == found
