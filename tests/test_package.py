import os
import subprocess
import sys
import zipfile
from importlib import metadata

from tests.support.drawing import PAPER_VALVE, panel, saved
from tests.support.outside import ROOT
from unicos_assistant import api


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    script = (
        "from unicos_assistant.adapters.config.locations import *; print(RESOURCES, any(CTRL_ADDON.iterdir()));"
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
