"""The errors of reading a plant come from the catalogue."""

import json
import socket

import pytest

from tests.support.french import french
from tests.support.servers import Stub
from unicos_assistant.adapters.plant.addon import LivePlant
from unicos_assistant.adapters.plant.addon_client import AddonClient
from unicos_assistant.adapters.plant.files import read_plant_file
from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError


def failure_at(url, certificate=None):
    with pytest.raises(CouldNotLookError) as raised:
        LivePlant(url, AddonClient(url, "", certificate)).health(Deadline(20))
    return french(str(raised.value))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ((401, b""), "il demande un jeton"),
        ((500, b"{}"), "aucune raison"),
        ((200, b"[]"), "objet JSON"),
        ((200, b'{"protocol": 1}'), "taken_at : absent"),
    ],
)
def test_a_bad_reply(reply, expected):
    with Stub(lambda _: reply) as server:
        assert expected in failure_at(server.url)


def test_a_refused_connection_and_a_missing_certificate(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "Connexion refusée" in failure_at(url)
        assert "certificat introuvable" in failure_at(url, tmp_path.parent / "absent.pem")


def test_a_bad_sample_in_a_file(tmp_path):
    pump = {"alias": "P", "type": "T", "front_end": "F", "elements": {"OnSt": [["hier", True]]}}
    path = tmp_path / "p.json"
    path.write_text(json.dumps({"taken_at": "2026-03-03T03:00:00Z", "devices": [pump]}))
    with pytest.raises(BadInputError) as raised:
        read_plant_file(path)
    assert "échantillon 1 : doit être une date" in french(str(raised.value))
