"""Plant files with histories."""

import json
from datetime import UTC, datetime, timedelta

from unicos_assistant.adapters.config.settings import KnowledgeSettings, Settings
from unicos_assistant.capabilities.anomalies.finder import AnomalyFinder
from unicos_assistant.services.assembly import build_services

NOW = datetime(2026, 3, 3, 12, tzinfo=UTC)


def analog(alias, values, end=timedelta(), **fields):
    """One value a minute."""
    samples = [
        [(NOW - end - timedelta(minutes=len(values) - 1 - n)).isoformat(), float(each)]
        for n, each in enumerate(values)
    ]
    return {
        "alias": alias,
        "type": "CPC_AnalogInput",
        "front_end": "PLC",
        "elements": {"PosSt": samples},
        **fields,
    }


def plant_file(folder, devices, status=0):
    document = {
        "taken_at": NOW.isoformat(),
        "front_ends": [{"name": "PLC", "status": status}],
        "devices": devices,
    }
    (folder / "plant.json").write_text(json.dumps(document))
    return folder / "plant.json"


def services_of(*plants, **settings):
    return build_services(
        Settings(knowledge=KnowledgeSettings(embedders=()), **settings),
        plants=list(map(str, plants)),
    )


def finder_of(services):
    return AnomalyFinder(services.diagnoser, services.settings.anomalies)
