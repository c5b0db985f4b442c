import os
import re
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

from tests.support.drawing import PAPER_VALVE, panel, saved
from tests.support.outside import ROOT
from unicos_assistant import api


@pytest.fixture(scope="module")
def wheel_path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_no_training_code_or_data(wheel_path):
    training = {
        path.read_bytes()
        for path in (ROOT / "training").rglob("*")
        if path.is_file() and path.stat().st_size
    }
    with zipfile.ZipFile(wheel_path) as wheel:
        for name in wheel.namelist():
            assert name.startswith("unicos_assistant"), name
            assert {"training", "benchmarks", "tests"}.isdisjoint(name.split("/")), name
            content = wheel.read(name)
            assert content not in training, name
            if name.endswith(".py"):
                assert not re.search(
                    rb"(?m)^\s*(?:from|import) (?:training|benchmarks)\b", content
                ), name


def test_the_wheel_holds_every_catalogue_template_and_resource(wheel_path):
    places = {
        ROOT / "app" / "unicos_assistant": "unicos_assistant",
        ROOT / "resources": "unicos_assistant/resources",
    }
    wanted = {
        f"{place}/{path.relative_to(folder).as_posix()}"
        for folder, place in places.items()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    assert "unicos_assistant/capabilities/decode/fr.po" in wanted
    with zipfile.ZipFile(wheel_path) as wheel:
        assert wanted - set(wheel.namelist()) == set()


def test_the_wheel_works_away_from_the_checkout(wheel_path, tmp_path):
    with zipfile.ZipFile(wheel_path) as wheel:
        wheel.extractall(tmp_path / "installed")
    script = (
        "from unicos_assistant.adapters.config.locations import *;"
        "print(RESOURCES, any(CTRL_ADDON.iterdir()));"
        "from unicos_assistant.cli.main import main; main()"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
    output = subprocess.check_output(
        [sys.executable, "-c", script, "demo", "--text"], cwd=tmp_path, env=environment, text=True
    )
    assert output.startswith(
        f"{tmp_path}/installed/unicos_assistant/resources True\nFSVE_013: old data"
    )


def test_opencv_is_the_headless_build_alone():
    assert [each.name for each in metadata.distributions() if "opencv" in each.name] == [
        "opencv-python-headless"
    ]


def test_telemetry_is_off_before_onnxruntime_loads_and_python_opens_no_socket(tmp_path):
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print("telemetry off:", os.environ["ORT_DISABLE_TELEMETRY"])
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(9)
sys.addaudithook(watch)
from unicos_assistant.cli.main import main; main()
"""
    picture = saved(panel(PAPER_VALVE), tmp_path / "a.png")
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    output = subprocess.check_output(
        [sys.executable, "-c", script, "decode", picture], env=environment, text=True
    )
    assert output.startswith("telemetry off: 1\nFSVE_013")


def test_the_public_api_decodes_a_file(tmp_path):
    capture = api.Capture.of_file(saved(panel(PAPER_VALVE), tmp_path / "a.png"))
    answer = api.build_services().decoder.decode(capture)
    assert api.as_text(answer).startswith(answer.conclusion)
    assert api.as_json(answer)["widgets"][0]["alias"] == "FSVE_013"
