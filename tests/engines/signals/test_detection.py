import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.thresholds import Thresholds
from unicos_assistant.engines.signals.detection import detect_anomalies
from unicos_assistant.engines.signals.statistics import median_of_five
from unicos_assistant.simulator.signals import END, KINDS, WINDOW, simulated_signal


def kinds_in(series):
    return [each.kind for each in detect_anomalies(series, END - WINDOW, END, "", Thresholds())]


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
    signs = detect_anomalies(Series(times, values), start, start + window, "", Thresholds())
    assert all(times[0] <= each.since <= max(times[-1], start + window) for each in signs)


@given(st.lists(st.integers(0, 9), min_size=5, max_size=12))
def test_the_running_median_is_the_true_one(values):
    found = median_of_five(np.array(values, float))[2:-2]
    assert found.tolist() == [sorted(values[n : n + 5])[2] for n in range(len(values) - 4)]
