"""What the add-on reads from the project, and at what cost."""

import json
import math
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.plants import NOW, PROFILE
from tests.support.wincc import Project, json_value
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.addon import LivePlant
from unicos_assistant.adapters.plant.plant_format import PREFIX
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.plant import Device, FrontEnd, Snapshot
from unicos_assistant.engines.ctrl.values import Bits, Time
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plants import Plant

LONG_AGO = NOW - timedelta(days=3)
EVENT_LAYOUTS = {
    "new in the low half": lambda previous, new: previous << 16 | new,
    "new in the high half": lambda previous, new: new << 16 | previous,
}


def plant_of(*devices):
    return Snapshot(
        "S", NOW, {"PLC": FrontEnd("PLC", 0, LONG_AGO)}, {each.alias: each for each in devices}
    )


def device(alias, device_type="CPC_OnOff", **leaves):
    """A tuple is a history: its first value is old, and the others come a minute apart."""
    elements = {}
    for leaf, given in leaves.items():
        first, *later = given if isinstance(given, tuple) else (given,)
        recent = [
            (NOW - timedelta(minutes=len(later) - place), value)
            for place, value in enumerate(later)
        ]
        elements[leaf] = ((LONG_AGO, first), *recent)
    return Device(alias, device_type, "PLC", elements=elements)


class Direct:
    """A transport that calls the add-on's source."""

    def __init__(self, project):
        self._project = project

    def ask(self, endpoint, deadline, body=None):
        content = None if body is None else json.dumps(body).encode()
        status, reply = self._project.request(PREFIX + endpoint, body=content)
        assert status == 200, reply
        return reply


def client(project):
    return LivePlant("https://127.0.0.1", Direct(project))


def read(project, *aliases):
    return client(project).read(aliases, aliases, Deadline(60))


def values(snapshot, alias, leaf):
    return [value for _, value in snapshot.devices[alias].elements[leaf]]


def scanned(project):
    tests = [{"type": "", "element": "ISt", "mask": 1, "normal": 0}]
    return Direct(project).ask("scan", None, {"tests": tests})["aliases"]


def test_older_device_types_and_names_are_found(library):
    alarm = device("PT1_AL", "DigitalAlarm", ISt=True)
    unit = replace(device("UNIT", "ProcessControlObject", AlSt=True), children=("PT1_AL",))
    plant = plant_of(device("PT1", "AnalogInput", PosSt=2.5), alarm, unit)
    project = Project(library, plant, prefix="gcs").start()
    assert list(client(project).catalogue(Deadline(60)).aliases) == ["PT1", "PT1_AL", "UNIT"]
    found = read(project, "PT1", "UNIT")
    assert (found.devices["PT1"].front_end, values(found, "PT1", "PosSt")) == ("PLC", [2.5])
    assert found.devices["UNIT"].alarms == ("PT1_AL",)


def test_a_project_with_no_devices_is_not_a_healthy_plant(library):
    status, reply = Project(library, plant_of()).start().request(PREFIX + "health")
    assert (status, reply["error"]) == (502, "no UNICOS device was found in this project")


def test_a_front_end_whose_check_is_off_has_no_status(library):
    project = Project(library, plant_of(device("P", OnSt=True))).start()
    project.unchecked_front_ends = {"PLC"}
    assert client(project).health(Deadline(60)).front_ends["PLC"].status is None


@pytest.mark.parametrize("endpoint", ["devices", "scan", "active-alarms"])
def test_the_cost_of_reading_grows_in_line_with_the_plant(library, endpoint):
    def cost(count):
        aliases = [f"A{number}" for number in range(count)]
        alarms = [device(each, "CPC_AnalogAlarm", ISt=True, PosSt=1.0) for each in aliases]
        project = Project(library, plant_of(*alarms)).start()
        bodies = {"devices": {"aliases": aliases}, "scan": {"tests": []}}
        reply = Direct(project).ask(endpoint, None, bodies.get(endpoint))
        assert len(reply.get("devices", reply.get("alarms", aliases))) == count
        assert max(project.get_sizes) <= 200
        return project.get_cost

    assert cost(400) < 2.3 * cost(200)


def test_no_request_lists_the_aliases_and_a_thread_finds_new_devices(library):
    pump, valve = device("P", OnSt=True), device("V", OnSt=True)
    project = Project(library, plant_of(pump)).start()
    project.load(plant_of(pump, valve))
    project.seconds_passed = 600
    assert (list(read(project, "P", "V").devices), project.listings) == (["P"], 1)
    project.run_threads(delays=1)
    assert list(read(project, "P", "V").devices) == ["P", "V"]


def test_a_catalogue_that_cannot_be_renewed_is_refused_until_it_can(library):
    project = Project(library, plant_of(device("P", OnSt=True))).start()
    project.are_aliases_down = True
    project.run_threads(delays=2)
    assert project.request(PREFIX + "health")[0] == 200
    project.run_threads(delays=60)
    assert project.request(PREFIX + "health")[0] == 502
    project.are_aliases_down = False
    project.run_threads(delays=1)
    assert project.request(PREFIX + "health")[0] == 200


def test_bit_patterns_are_numbers_and_other_types_are_left_out(library):
    odd = device(
        "P",
        OnSt=True,
        Word=Bits(5),
        Wide=Bits(1 << 40 | 1),
        Name="pump",
        Started=Time(5),
        Curve=[1, 2],
    )
    project = Project(library, plant_of(odd)).start()
    (given,) = Direct(project).ask("devices", None, {"aliases": ["P"]})["devices"]
    present = {leaf: history[-1][1] for leaf, history in given["elements"].items()}
    assert present == {"OnSt": True, "Word": 5, "Wide": 1 << 40 | 1}
    assert scanned(project) == []


@pytest.mark.parametrize("value", ["open", math.nan, math.inf, [1]], ids=str)
def test_a_status_that_is_no_number_is_unknown_and_spoils_no_other_device(library, value):
    plant = plant_of(
        device("BAD", "CPC_AnalogInput", PosSt=value), device("GOOD", "CPC_WordStatus", PosSt=3)
    )
    project = Project(library, plant).start()
    found = read(project, "BAD", "GOOD")
    assert (values(found, "BAD", "PosSt"), values(found, "GOOD", "PosSt")) == ([None], [3])
    assert scanned(project) == ["BAD"]
    diagnoser = Diagnoser(Plant(client(project)), PROFILE, PlantSettings())
    assert diagnoser.why("BAD").verdict == "unknown"


def test_the_client_reads_the_strings_that_json_encode_makes():
    """The first release of the add-on passes every leaf but the registers to jsonEncode as it is."""
    leaves = {
        "Word": Bits(5),
        "StsReg01": Bits(0b1010),
        "Name": "pump",
        "Started": Time(5),
        "Label": {"en_US.utf8": "pump"},
        "Curve": [1, 2],
        "AlSt": "broken",
        "PosSt": 101,
    }
    at = Time(NOW.timestamp())
    given = {"alias": "P", "type": "CPC_OnOff", "front_end": "PLC"}
    given["elements"] = {leaf: [[at, value]] for leaf, value in leaves.items()}

    class FirstRelease:
        def ask(self, endpoint, deadline, body=None):
            return json_value({"taken_at": at, "devices": [given], "unknown": []})

    found = LivePlant("https://127.0.0.1", FirstRelease()).read(["P"], [], Deadline(60))
    present = {leaf: history[-1][1] for leaf, history in found.devices["P"].elements.items()}
    assert present == {"Word": 5, "StsReg01": 10, "AlSt": None, "PosSt": 101}


@pytest.mark.parametrize("layout", EVENT_LAYOUTS)
def test_a_registers_history_comes_from_its_events_whichever_half_is_new(library, layout):
    chance = random.Random(12)
    histories = {
        "TOGGLE": (5, 6, 5, 6),
        "ONCE": (0, 0x8001),
        "REFRESHED": (5, 6, 6),
        "SAME": (4, 4),
    }
    for number in range(40):
        words = [chance.getrandbits(16)]
        for _ in range(chance.randint(1, 8)):
            words.append(words[-1] ^ 1 << chance.choice([0, 1, 10, 15]))
        histories[f"P{number}"] = tuple(words)
    plant = plant_of(*(device(alias, StsReg01=words) for alias, words in histories.items()))
    project = Project(library, plant).start()
    project.encode_event = EVENT_LAYOUTS[layout]
    found = read(project, *histories)
    assert not found.unread
    for alias in histories:
        assert found.devices[alias].elements == plant.devices[alias].elements
    assert set(project.archive_queries) == {"evStsReg01"}


@pytest.mark.parametrize(
    "encode", [lambda previous, new: previous ^ new, lambda previous, new: new << 8]
)
def test_events_of_another_layout_give_no_history_and_say_so(library, encode):
    project = Project(library, plant_of(device("P", StsReg01=(5, 6, 1030)))).start()
    project.encode_event = encode
    found = read(project, "P")
    assert values(found, "P", "StsReg01") == [1030]
    assert "evStsReg01 does not match StsReg01" in found.unread["P"]


def test_events_that_the_archive_lost_are_reported(library):
    project = Project(library, plant_of(device("P", StsReg01=(5, 6, 1030)))).start()
    project.encode_event = lambda previous, new: (7 if new == 1030 else previous) << 16 | new
    found = read(project, "P")
    assert values(found, "P", "StsReg01") == [5, 6, 1030]
    assert "lacks some changes of StsReg01" in found.unread["P"]


def test_a_site_may_archive_the_status_register_itself(library):
    project = Project(library, plant_of(device("P", StsReg01=(5, 6)))).start()
    project.is_archived = lambda leaf: leaf == "StsReg01"
    found = read(project, "P")
    assert (values(found, "P", "StsReg01"), found.unread) == ([5, 6], {})


def test_a_trip_that_has_cleared_shows_in_the_named_booleans(library):
    pump = device("P", FuStopISt=(False, True, False), OnSt=(True, False), StartISt=False)
    project = Project(library, plant_of(pump)).start()
    assert read(project, "P").devices["P"].elements == pump.elements
    assert project.archive_queries == ["FuStopISt", "OnSt"]


def test_an_empty_history_of_a_value_that_changed_is_reported(library):
    plant = plant_of(device("P", FuStopISt=(True, False)), device("Q", FuStopISt=False))
    project = Project(library, plant).start()
    project.is_archived = lambda leaf: False
    assert read(project, "P", "Q").unread == {
        "P": "its history is incomplete: the archive holds nothing of FuStopISt"
    }


@pytest.mark.parametrize("missing", ["evStsReg01", "OnSt"])
def test_the_self_test_fails_on_an_empty_history_even_in_a_quiet_plant(library, missing):
    plant = plant_of(replace(device("P", StsReg01=5, OnSt=True), master="UNIT"))
    assert Project(library, plant, "selfTest.ctl").start().exit_code == 0
    project = Project(library, plant, "selfTest.ctl")
    project.is_archived = lambda leaf: leaf not in (missing, "StsReg01")
    assert project.start().exit_code == 1
    assert f"FAILED  P has a history: the archive holds nothing of {missing}" in project.log
