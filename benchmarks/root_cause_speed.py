"""`python -m benchmarks.root_cause_speed`: time, requests and memory of a diagnosis."""

import json
import tempfile
from functools import partial
from pathlib import Path

import requests

from benchmarks.measuring import median_ms, run_command
from benchmarks.root_cause import live
from unicos_assistant.adapters.plant.plant_format import PREFIX, plant_document, to_json
from unicos_assistant.simulator.generator import generate
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

_LOOK_UPS = ("master", "parents", "children", "alarms", "front-end-status", "device-status", "type")


def _seven_calls_each(url: str, aliases: list[str]) -> None:
    with requests.Session() as session:
        session.trust_env = False
        for alias in aliases:
            for name in _LOOK_UPS:
                session.get(
                    url + PREFIX + name, params={"alias": alias}, timeout=5
                ).raise_for_status()


def _one_device() -> None:
    with PlantServer(RealTimePlant().snapshot) as server:
        for alias in ("FSVE_015", "P_201", "EH_201", "PLANT_PCO"):
            diagnoser = live(server)
            server.requests.clear()
            snapshot = diagnoser.why(alias).snapshot
            count, seen = server.requests.total(), list(snapshot.devices if snapshot else ())
            ours = median_ms(partial(diagnoser.why, alias), 15)
            baseline = median_ms(partial(_seven_calls_each, server.url, seen), 3)
            print(f"{alias}: {len(seen)} devices, {count} requests, {ours:.0f} ms.", end=" ")
            print(f"Baseline: {7 * len(seen)} requests, {baseline:.0f} ms")


def _floods(folder: Path) -> None:
    for size in (5_000, 20_000, 50_000):
        incident = generate(size, size // 500, 1, stalled=1)
        path = folder / f"{size}.json"
        path.write_bytes(to_json(plant_document(incident.snapshot)))
        with PlantServer(lambda plant=incident.snapshot: plant) as server:  # type: ignore[misc]
            for source in (path, server.url):
                runs = sorted(
                    (run_command("why", "--all", "--json", "--plant", source) for _ in range(3)),
                    key=lambda run: run[1],
                )
                output, seconds, megabytes = runs[1]
                causes = json.loads(output)["causes"]
                right = len({cause["alias"] for cause in causes} & incident.causes)
                print(
                    f"{size} devices, {'file' if source == path else 'HTTP'}: "
                    f"{seconds:.2f} s, {megabytes:.0f} MB; {right} of {len(incident.causes)} causes, "
                    f"{len(causes) - right} extra, {causes[0]['affected']} behind the first"
                )


if __name__ == "__main__":
    _one_device()
    with tempfile.TemporaryDirectory() as name:
        _floods(Path(name))
