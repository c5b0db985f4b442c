"""Small plants, written as a plant file would give them."""

import copy
import json
from datetime import UTC, datetime, timedelta

from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.config.settings import PlantSettings, Settings
from unicos_assistant.adapters.plant.files import RecordedPlant
from unicos_assistant.adapters.plant.plant_format import parse_plant
from unicos_assistant.services.assembly import build_services
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plants import Plant

NOW = datetime(2026, 3, 3, 3, 12, tzinfo=UTC)
LONG_AGO = 500_000
PROFILE = load_profile()


def ago(seconds):
    return (NOW - timedelta(seconds=seconds)).isoformat()


def steady(value):
    return [[ago(LONG_AGO), value]]


def rose(seconds, before=False, after=True):
    return [*steady(before), [ago(seconds), after]]


def fell(seconds):
    return rose(seconds, True, False)


def device(alias, kind, front_end="A", **fields):
    elements = {name: fields.pop(name) for name in list(fields) if name[0].isupper()}
    return {
        "alias": alias,
        "type": f"CPC_{kind}",
        "front_end": front_end,
        "elements": elements,
        **fields,
    }


def document(*devices, system="S1", **statuses):
    names = dict.fromkeys([*(each["front_end"] for each in devices), *statuses])
    front_ends = [
        {"name": name, "status": statuses.get(name, 0), "since": ago(600)} for name in names
    ]
    return {
        "format": 1,
        "system": system,
        "taken_at": ago(0),
        "front_ends": front_ends,
        "devices": copy.deepcopy(list(devices)),
    }


def snapshot(*devices, **options):
    return parse_plant(document(*devices, **options))


def recorded(plant):
    return Diagnoser(Plant(RecordedPlant(plant, "test")), PROFILE, PlantSettings())


def diagnoser(*devices, **options):
    return recorded(snapshot(*devices, **options))


def connected(*sources, **settings):
    return build_services(
        Settings(plant=PlantSettings(sources=tuple(map(str, sources)), **settings))
    ).diagnoser


def saved(path, content):
    path.write_text(json.dumps(content))
    return path


def causes(diagnosis):
    return [(cause.root.alias, cause.root.kind) for cause in diagnosis.causes]


def tripped(interlock="FS", bit="FuStopISt", at=300, suffix="", front_end="A"):
    """A sensor trips an alarm, which stops a unit, which stops a valve."""
    sensor, alarm, unit = (name + suffix for name in ("PT", "AL", "PCO"))
    return [
        device(sensor, "AnalogInput", front_end, PosSt=rose(at, 4.0, 0.5)),
        device(
            alarm,
            "AnalogAlarm",
            front_end,
            master=unit,
            inputs=[sensor],
            interlock=interlock,
            ISt=rose(at - 1),
        ),
        device(
            unit,
            "ProcessControlObject",
            front_end,
            alarms=[alarm],
            OnSt=fell(at - 2),
            **{bit: rose(at - 2)},
        ),
        device("EV" + suffix, "OnOff", front_end, master=unit, OnSt=fell(at - 3)),
    ]
