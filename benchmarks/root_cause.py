"""`python -m benchmarks.root_cause`: the right causes, on generated plants."""

import argparse
import random
from collections import Counter
from dataclasses import replace

from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.files import RecordedPlant
from unicos_assistant.domain.diagnosis import Diagnosis, Verdict
from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plant_sources import open_reader
from unicos_assistant.services.plants import Plant
from unicos_assistant.simulator.generator import generate
from unicos_assistant.simulator.server import PlantServer

_PROFILE = load_profile()


def recorded(snapshot: Snapshot) -> Diagnoser:
    return Diagnoser(Plant(RecordedPlant(snapshot, "generated")), _PROFILE, PlantSettings())


def live(server: PlantServer) -> Diagnoser:
    settings = PlantSettings(sources=(server.url,))
    reader = open_reader(settings)
    return Diagnoser(Plant(reader) if reader else None, _PROFILE, settings)


def causes_of(diagnosis: Diagnosis) -> set[str]:
    return {cause.root.alias for cause in diagnosis.causes}


def _incidents(seeds: range) -> None:
    tally: Counter[str] = Counter()
    with PlantServer(lambda: incident.snapshot) as server:
        for seed in seeds:
            rng = random.Random(seed)
            incident = generate(
                rng.randint(60, 400), rng.randint(2, 4) if seed % 3 == 0 else 1, seed
            )
            tally["with two or more faults"] += len(incident.planted) > 1
            for name, diagnoser in (
                ("a file", recorded(incident.snapshot)),
                ("HTTP", live(server)),
            ):
                found = causes_of(diagnoser.why_all())
                tally[f"exactly right from {name}"] += found == incident.causes
                if found != incident.causes:
                    missed, extra = set(incident.causes) - found, found - incident.causes
                    print(f"  seed {seed}, {name}: missed {missed}, extra {extra}")
    print(f"{len(seeds)} incidents: {dict(tally)}")


def _healthy(seeds: range) -> None:
    claimed = passed_as_healthy = 0
    for seed in seeds:
        rng = random.Random(seed)
        snapshot = generate(rng.randint(60, 400), 0, seed).snapshot
        claimed += recorded(snapshot).why_all().verdict is not Verdict.HEALTHY
        alias = rng.choice(list(snapshot.devices))
        uncertain = recorded(_with_unknown_device(snapshot, alias, seed % 4))
        passed_as_healthy += Verdict.HEALTHY in (
            uncertain.why_all().verdict,
            uncertain.why(alias).verdict,
        )
    print(f"{len(seeds)} healthy plants: {claimed} not called healthy")
    print(f"The same with one device stale or unread: {passed_as_healthy} called healthy")


def _with_unknown_device(snapshot: Snapshot, alias: str, way: int) -> Snapshot:
    """Hides a device in one of four ways: a stalled or unread front-end, invalid data, or no data."""
    device = snapshot.devices[alias]
    if way < 2:
        front_end = replace(snapshot.front_ends[device.front_end], status=(10, None)[way])
        return replace(snapshot, front_ends={**snapshot.front_ends, device.front_end: front_end})
    spoilt = replace(device, invalid=True) if way == 2 else replace(device, elements={})
    return replace(snapshot, devices={**snapshot.devices, alias: spoilt})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    _incidents(range(options.first_seed, options.first_seed + options.count))
    _healthy(range(options.first_seed, options.first_seed + options.count))
