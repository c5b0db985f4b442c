import json

import pytest

from tests.support.outside import run, shared_data
from tests.support.plants import causes, connected, device, document, saved, tripped
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture
def plant(tmp_path):
    return saved(tmp_path / "plant.json", document(*tripped(), device("MUTE", "OnOff")))


def test_json_has_the_promised_fields(plant):
    done = run("why", "ev", "--plant", plant, "--json")
    answer = json.loads(done.stdout)
    assert (done.returncode, answer["verdict"], answer["unread"]) == (0, "fault", [])
    assert {"alias": "PT", "kind": "signal", "path": ["PT", "AL", "PCO", "EV"]}.items() <= answer[
        "causes"
    ][0].items()


def test_unknown_exits_3_and_still_prints(plant):
    done = run("--plant", plant, "why", "MUTE", "--json")
    assert (done.returncode, json.loads(done.stdout)["unread"]) == (3, ["MUTE"])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["PCO1"], "The closest: PCO"), ([], "either"), (["EV", "--all"], "either")],
)
def test_bad_input_gets_one_line(plant, arguments, words):
    done = run("why", *arguments, "--plant", plant)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert words in done.stderr


def test_demo_data_never_passes_for_a_plant():
    done = run("why", "FSVE_015")
    assert done.returncode == 2
    assert "No plant is set" in done.stderr


def test_the_papers_case_is_saved_and_replays_after_the_repair(tmp_path):
    living, path = RealTimePlant(), tmp_path / "incident.json"
    with PlantServer(living.snapshot) as server:
        live = run("why", "FSVE_015", "--plant", server.url, "--save", path).stdout
        living.repair()
        assert "PLC_DIS:" not in run("why", "FSVE_015", "--plant", server.url).stdout
    for text in (live, run("why", "FSVE_015", "--plant", path).stdout):
        for words in (
            "code 10",
            "counter is not being updated",
            "last seen on and in manual",
            "SIMULATION",
        ):
            assert words in text
    assert "the rest of the plant" in run("why", "--all", "--plant", path).stdout
    assert "already exists" in run("why", "--all", "--plant", path, "--save", path).stderr


def test_a_generated_file_holds_what_was_planted(tmp_path):
    planted = run("simulate", "--devices", 200, "--faults", 1, "--out", tmp_path / "p.json").stdout
    assert f"Planted on {causes(connected(tmp_path / 'p.json').why_all())[0][0]}:" in planted


@pytest.mark.parametrize("name", ["exp_22_run_1", "exp_10_run_1", "exp_1_run_1"])
def test_a_real_lathe(name):
    truth = json.loads(shared_data("lathe-causes.json").read_text())[name]["causes"]
    assert causes(connected(shared_data(f"lathe/{name}.json")).why_all())[0][0] in truth


def test_a_blank_name_is_not_taken_for_the_whole_plant(tmp_path):
    path = tmp_path / "plant.json"
    saved(path, document(*tripped()))
    for command in ("why", "status", "anomalies"):
        done = run(command, " ", "--plant", path)
        assert (done.returncode, done.stdout, done.stderr) == (2, "", "The name is empty.\n")
