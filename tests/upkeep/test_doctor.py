import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.library import written
from tests.support.outside import run
from tests.support.servers import Stub
from tests.support.x_server import Desktop
from unicos_assistant import api
from unicos_assistant.adapters.config import locations
from unicos_assistant.adapters.config.loading import store
from unicos_assistant.services.doctor.local import processor
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture(autouse=True)
def _no_embedder(monkeypatch, tmp_path):
    monkeypatch.setenv("UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS", ",")
    monkeypatch.setenv("UNICOS_ASSISTANT_MODELS", str(tmp_path / "models"))


def doctor(*options, **more):
    done = run("doctor", "--json", *options, **more)
    report = json.loads(done.stdout)
    failed = {each["name"]: each for each in report["checks"] if each["result"] == "failed"}
    assert done.returncode == (3 if failed else 0)
    assert all(each["remedy"] for each in failed.values())
    return failed, report


def test_on_a_real_display_all_passes_and_without_one_it_does_not(tmp_path):
    with Desktop(tmp_path) as desktop, PlantServer(RealTimePlant().snapshot) as plant:
        desktop.start_assistant()
        failed, report = doctor("--plant", plant.url, env=desktop.environment)
    assert failed == {}
    assert {"Display", "Capture", "Hotkey", "Add-on", "Clock"} <= {
        each["name"] for each in report["checks"]
    }
    assert report["addresses"][0] == f"{plant.url}: the add-on"
    assert doctor()[0].keys() == {"Display"}


def test_each_fault_is_named_and_nothing_is_deleted_or_given_away(home, monkeypatch):
    plant = RealTimePlant()
    written(home, {"audit.sqlite": b"garbage" * 99, "on-call.csv": "nothing"})
    with (
        PlantServer(
            lambda: replace(now := plant.snapshot(), taken_at=now.taken_at + timedelta(minutes=3))
        ) as late,
        Stub(lambda _: (401, {})) as server,
    ):
        monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{server.url}/hooks/s3cret")
        (home / "settings.toml").write_text(
            f'escalation.on_call = "on-call.csv"\n[logbook]\nkind = "olog"\nname = "a"\nurl = "{server.url}"'
        )
        failed, report = doctor("--headless", "--plant", late.url)
    assert failed.keys() == {"Records", "Clock", "Logbook", "On-call list"}
    assert ("s3cret" in json.dumps(report), {each.method for each in server.requests}) == (
        False,
        {"GET", "HEAD"},
    )
    assert "it is damaged; move it away" in run("ask", "what is a PCO").stdout
    assert (home / "audit.sqlite").read_bytes() == b"garbage" * 99


def test_broken_settings_do_not_stop_the_other_checks(home):
    (home / "settings.toml").write_bytes(b"\0\0[[")
    failed, report = doctor("--headless")
    assert ("settings.toml" in failed["Settings"]["finding"], len(report["checks"]) > 8) == (
        True,
        True,
    )


def test_an_old_processor_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    (tmp_path / "cpuinfo").write_text("flags : fpu sse2 popcnt")
    assert next(processor(None, tmp_path / "cpuinfo"))[1:3] == ("failed", "It lacks sse4_2.")


def test_a_full_disk_is_said_and_the_answer_still_comes(home):
    assert run("ask", "what is a PCO").returncode == 0
    before = (home / "audit.sqlite").read_bytes()

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = run("ask", "what is a PCO", preexec_fn=fill)
    assert (
        "unit of the plant" in done.stdout,
        "audit log could not be written" in done.stdout,
    ) == (True, True)
    assert "Folder" in doctor("--headless", preexec_fn=fill)[0]
    assert (home / "audit.sqlite").read_bytes() == before


def test_a_read_only_home_is_said_and_the_answer_still_comes(home):
    # Root ignores permissions until it gives up the capability to.
    program = """
import ctypes, os, sys
ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)
os.execv(sys.executable, [sys.executable, "-m", "unicos_assistant", "ask", "what is a PCO"])"""
    home.chmod(0o555)
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=False
    )
    if any(home.iterdir()):
        pytest.skip("this user can write to any folder")
    assert (
        "unit of the plant" in done.stdout,
        "audit log could not be written" in done.stdout,
    ) == (True, True)


def test_two_logins_on_one_account_lose_no_event(home):
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: run("ask", "what is a PCO", "--json"), range(2)))
    assert all("unit of the plant" in json.loads(each.stdout)["text"] for each in runs)
    assert api.build_services().audit.statistics()["questions"] == 2


def test_users_cannot_override_what_the_site_has_locked(home, tmp_path, monkeypatch):
    monkeypatch.setattr(
        locations,
        "SYSTEM",
        written(
            tmp_path / "etc",
            {"settings.toml": 'locked = ["machine", "panel.theme"]\npanel.theme = "dark"'},
        ),
    )
    (home / "settings.toml").write_text(
        'locked = []\nmachine.allow_list = "mine.toml"\n[panel]\ntheme = "light"\ndock = "left"'
    )
    monkeypatch.setenv("UNICOS_ASSISTANT_PANEL__THEME", "light")
    settings = api.load_settings()
    assert (settings.machine.allow_list, settings.panel.theme, settings.panel.dock) == (
        None,
        "dark",
        "left",
    )
    with pytest.raises(api.BadInputError, match="set by the site"):
        store({"panel.theme": "light"})
    (tmp_path / "etc" / "settings.toml").write_text('locked = ["panel.them"]')
    with pytest.raises(api.BadInputError, match="is no setting"):
        api.load_settings()


def test_records_can_be_kept_apart_for_each_host_and_user(home, monkeypatch):
    monkeypatch.setenv("LOGNAME", "night")
    (home / "settings.toml").write_text('records = "local/{user}"')
    assert api.build_services().folder == home / "local" / "night"
