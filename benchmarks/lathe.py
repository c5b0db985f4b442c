"""`python -m benchmarks.lathe DATA`: MAP@3 on the causRCA lathe runs, with every name scrambled."""

import hashlib
import json
import statistics
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.root_cause import recorded
from unicos_assistant.adapters.plant.files import read_plant_file
from unicos_assistant.domain.plant import Snapshot


def average_precision(ranked: Sequence[str], truth: Collection[str]) -> float:
    places = [place for place, alias in enumerate(ranked[:3], 1) if alias in truth]
    return sum(hits / place for hits, place in enumerate(places, 1)) / min(3, len(truth))


def _scrambled(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:10]


def _anonymous(snapshot: Snapshot) -> Snapshot:
    renamed = snapshot.renamed(_scrambled)
    return replace(
        renamed,
        devices={
            alias: replace(renamed.devices[alias], description="")
            for alias in sorted(renamed.devices)
        },
    )


def _inputs_of_active_alarms(snapshot: Snapshot) -> list[str]:
    active = [
        each
        for each in snapshot.devices.values()
        if (history := each.elements.get("ISt")) and history[-1][1]
    ]
    return list(dict.fromkeys(alias for alarm in active for alias in alarm.inputs))


def main(data: Path) -> None:
    scores = defaultdict(list)
    for name, label in json.loads((data / "lathe-causes.json").read_bytes()).items():
        snapshot = _anonymous(read_plant_file(data / "lathe" / f"{name}.json")[0])
        truth = set(map(_scrambled, label["causes"]))
        ours = [cause.root.alias for cause in recorded(snapshot).why_all().causes]
        scores[label["group"]].append(
            [average_precision(each, truth) for each in (ours, _inputs_of_active_alarms(snapshot))]
        )
    for group, runs in scores.items():
        found, baseline = map(statistics.mean, zip(*runs, strict=True))
        print(f"{group}, {len(runs)} runs: MAP@3 {found:.3f}, baseline {baseline:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
