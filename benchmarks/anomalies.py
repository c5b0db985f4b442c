"""Measures anomaly detection on simulated signals and on Tennessee Eastman, and its speed.

Usage: anomalies [EASTMAN_FOLDER] [SEED]
"""

import sys
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from unicos_assistant import api
from unicos_assistant.adapters.plant.files import RecordedPlant
from unicos_assistant.capabilities.anomalies.finder import AnomalyFinder
from unicos_assistant.domain.anomalies import Series
from unicos_assistant.domain.plant import Device, FrontEnd, Snapshot
from unicos_assistant.engines.signals.survey import Window
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plants import Plant
from unicos_assistant.simulator.signals import END, KINDS, WINDOW, simulated_signal

_SIGNALS_PER_KIND, _QUIET_SIGNALS = 200, 3000


def finder(signals: list[Series]) -> AnomalyFinder:
    """Returns an anomaly finder on a plant that has one sensor for each signal."""
    devices = {
        f"S{number}": Device(
            f"S{number}",
            "CPC_AnalogInput",
            "PLC",
            elements={
                "PosSt": tuple(
                    zip(
                        (datetime.fromtimestamp(at, UTC) for at in times),
                        values.tolist(),
                        strict=True,
                    )
                )
            },
        )
        for number, (times, values) in enumerate(signals)
    }
    snapshot = Snapshot("", datetime.fromtimestamp(END, UTC), {"PLC": FrontEnd("PLC", 0)}, devices)
    services = api.build_services(api.Settings())
    diagnoser = Diagnoser(
        Plant(RecordedPlant(snapshot, "simulated")), services.profile, services.settings.plant
    )
    return AnomalyFinder(diagnoser, services.settings.anomalies)


def six_sigma(signal: Series) -> bool:
    """Applies the baseline: whether a recent sample is six deviations from the earlier mean."""
    is_early = signal.times <= END - WINDOW
    early, late = signal.values[is_early], signal.values[~is_early]
    return bool((np.abs(late - early.mean()) > 6 * early.std()).any())


def main() -> None:
    rng = np.random.default_rng(int(sys.argv[2]) if len(sys.argv) > 2 else 2027)
    window = timedelta(seconds=WINDOW)
    for kind in KINDS:
        signals = [simulated_signal(rng, kind) for _ in range(_SIGNALS_PER_KIND)]
        findings = finder(signals).find(window=Window(window)).findings
        right = {each.alias for each in findings if each.kind is kind}
        others = Counter(each.kind.value for each in findings if each.kind is not kind)
        print(
            f"{kind}: {len(right)} of {_SIGNALS_PER_KIND} with the right kind; others {dict(others)}; "
            f"six sigma notices {sum(map(six_sigma, signals))}"
        )
    signals = [simulated_signal(rng, None) for _ in range(_QUIET_SIGNALS)]
    false = Counter(
        each.kind.value for each in finder(signals).find(window=Window(window)).findings
    )
    days = _QUIET_SIGNALS * WINDOW / 86_400
    print(
        f"false findings in {days:.0f} signal-days: {dict(false)}; six sigma {sum(map(six_sigma, signals))}"
    )
    for path in sorted(Path(sys.argv[1]).glob("*.json")) if len(sys.argv) > 1 else ():
        services = api.build_services(plants=[str(path)])
        found = AnomalyFinder(services.diagnoser, services.settings.anomalies).find().findings
        print(path.stem, len(found), dict(Counter(each.kind.value for each in found)))
    large = finder(
        [simulated_signal(rng, KINDS[n] if n < len(KINDS) else None, 10_000) for n in range(1000)]
    )
    start = time.perf_counter()
    large.find(window=Window(window))
    print(f"1,000 signals of 10,000 samples, once read: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
