"""One contract, held against the simulator's server and against the add-on's own CTRL source."""

import json

import jsonschema
import pytest
import requests
import yaml

from tests.support.plants import PROFILE, causes, recorded
from tests.support.wincc import TOKEN, Project
from unicos_assistant.adapters.config.locations import CTRL_ADDON
from unicos_assistant.adapters.config.settings import PlantSettings
from unicos_assistant.adapters.plant.addon import LivePlant
from unicos_assistant.adapters.plant.plant_format import PREFIX
from unicos_assistant.services.diagnoser import Diagnoser
from unicos_assistant.services.plants import Plant
from unicos_assistant.simulator.server import PlantServer

CONTRACT = yaml.safe_load((CTRL_ADDON / "openapi.yaml").read_text())
LOOK_UPS = {
    "master": {"master": "SEC_PCO"},
    "parents": {"parents": ["SEC_PCO"]},
    "children": {"children": ["P_201_OUT", "P_201_FB", "TSH_201_AL", "VT_201_AL", "PT_200_AL"]},
    "alarms": {"alarms": ["TSH_201_AL", "VT_201_AL", "PT_200_AL"]},
    "front-end-status": {"front_end": "PLC_SEC", "status": 0},
    "type": {"type": "CPC_OnOff"},
    "device-status": {},
    "history": {},
}


@pytest.fixture(scope="module", params=["simulator", "ctrl"])
def send(request, plant, library):
    if request.param == "ctrl":
        yield Project(library, plant).start().request
        return
    with PlantServer(lambda: plant, token=TOKEN) as server, requests.Session() as session:
        session.trust_env = False

        def send(path, query=None, body=None, token=TOKEN):
            reply = session.request(
                "GET" if body is None else "POST",
                server.url + path,
                params=query,
                data=body,
                headers={"Authorization": f"Bearer {token}"},
            )
            return reply.status_code, reply.json()

        yield send


@pytest.fixture
def ask(send):
    def ask(endpoint, body=None, *, status=200, token=TOKEN, **query):
        got, reply = send(
            PREFIX + endpoint,
            query,
            json.dumps(body).encode() if isinstance(body, dict) else body,
            token,
        )
        assert got == status, reply
        (operation,) = CONTRACT["paths"]["/" + endpoint].values()
        response = (
            operation["responses"]["200"]
            if status == 200
            else CONTRACT["components"]["responses"]["Refusal"]
        )
        jsonschema.validate(
            reply,
            response["content"]["application/json"]["schema"]
            | {"components": CONTRACT["components"]},
        )
        return reply

    return ask


@pytest.mark.parametrize("path", CONTRACT["paths"])
def test_every_endpoint_needs_the_token(ask, path):
    ask(
        path[1:],
        {} if "post" in CONTRACT["paths"][path] else None,
        status=401,
        token=TOKEN[:-1] + "?",
    )


@pytest.mark.parametrize("endpoint", LOOK_UPS)
def test_look_ups_by_alias(ask, endpoint):
    assert LOOK_UPS[endpoint].items() <= ask(endpoint, alias="P_201").items()
    ask(endpoint, alias="P_20*", status=404)
    ask(endpoint, status=400)


def test_health_and_the_papers_front_end_code(ask):
    assert {each["name"]: each["status"] for each in ask("health")["front_ends"]} == {
        "PLC_PRI": 0,
        "PLC_SEC": 0,
        "PLC_DIS": 10,
    }
    assert ask("front-end-status", alias="FSVE_015")["status"] == 10
    assert ask("master", alias="PLANT_PCO").get("master") is None


def test_aliases_and_search(ask, plant):
    assert sorted(ask("aliases")["aliases"]) == sorted(plant.devices)
    assert sorted(ask("aliases", contains="tsh_20")["aliases"]) == [
        "TSH_201",
        "TSH_201_AL",
        "TSH_202",
        "TSH_202_AL",
    ]
    assert ask("aliases", contains="*")["aliases"] == []


def test_active_alarms(ask):
    assert {each["alias"] for each in ask("active-alarms")["alarms"]} == {
        "TSH_201_AL",
        "PT_201_AL",
        "FT_201_AL",
    }


def test_alarms_behind_a_stalled_front_end_are_uncertain(ask, plant):
    frozen = {
        alias
        for alias, device in plant.devices.items()
        if device.front_end == "PLC_DIS" and "ISt" in device.elements
    }
    assert frozen
    assert set(ask("active-alarms")["uncertain"]) == frozen


def test_any_other_path_is_not_found(send):
    assert send("/log/PVSS_II.log", token="") == (404, {"protocol": 1, "error": "no such endpoint"})


def test_a_batch_with_history_for_some(ask):
    reply = ask("devices", {"aliases": ["TSH_201", "P_201", "NOPE"], "history_of": ["TSH_201"]})
    sensor, pump = (each["elements"] for each in reply["devices"])
    assert [value for _, value in sensor["PosSt"]] == [False, True]
    assert [value & 0x0C03 for _, value in pump["StsReg02"]] == [1 << 10 | 1 << 1]
    assert (reply["unknown"], reply["unread"]) == (["NOPE"], {})


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[1]",
        {"other": 1},
        {"aliases": ["A"] * 501},
        {"aliases": [], "history_seconds": 10**7},
    ],
    ids=range(5),
)
def test_a_wrong_batch_is_refused(ask, body):
    ask("devices", body, status=400)


def test_the_client_diagnoses_through_it(ask, plant):
    class Direct:
        def ask(self, endpoint, deadline, body=None):
            return ask(endpoint, body)

    client = Diagnoser(Plant(LivePlant("http://127.0.0.1", Direct())), PROFILE, PlantSettings())
    assert client.why("P_201").causes[0].path == recorded(plant).why("P_201").causes[0].path
    assert causes(client.why_all())[:2] == [("PLC_DIS", "front_end"), ("TSH_201", "signal")]
