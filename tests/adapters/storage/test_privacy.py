"""Records are readable by their owner only, and a shared index by every console."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from tests.support.library import written
from unicos_assistant import api
from unicos_assistant.adapters.config.loading import store
from unicos_assistant.adapters.config.locations import DEMO_CODE

FORMATS = Path(__file__).parents[2] / "formats"


@pytest.fixture(autouse=True, params=[0o022, 0o000])
def _umask(request, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_KNOWLEDGE__EMBEDDERS", ",")
    before = os.umask(request.param)
    yield
    os.umask(before)


def open_to_others(folder):
    return [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077]


def use_everything(tmp_path):
    with api.Assistant(api.build_services()) as assistant:
        services = assistant.services
        reply = assistant.ask("what is a PCO", api.Conversation("night"))
        services.post.send(services.drafter.entry("Changed the filter").draft)
        services.library.index(api.Collection.DOCS, [written(tmp_path / "docs", {"a.md": "Pump"})])
        services.code.index([DEMO_CODE])
    store({"panel.theme": "dark"})
    return services, reply


def test_everything_in_a_new_home_is_private(home, tmp_path):
    home.rmdir()
    services, reply = use_everything(tmp_path)
    services.incidents.save(home / "incidents" / "one.json", reply.parts[0])
    made = {path.name for path in home.iterdir()}
    assert made >= {"audit.sqlite", "outbox.sqlite", "conversations.sqlite", "logbook", "library"}
    assert open_to_others(home) == []


def test_existing_records_are_closed_at_the_next_start(home):
    shutil.copytree(FORMATS / "1", home, dirs_exist_ok=True)
    for path in (home, *home.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    api.build_services()
    users_own = {"allow-list.toml", "incident.json", "machine.toml", "on-call.csv", "procedures"}
    assert {path.relative_to(home).parts[0] for path in open_to_others(home)} == users_own


def test_a_users_token_is_closed_and_the_sites_is_not(home):
    site = home.with_name("site")
    written(site, {"settings.toml": 'plant.token_file = "secret"', "secret": "for all"})
    written(home, {"settings.toml": 'model.token_file = "secret"', "secret": "mine"})
    api.build_services()
    assert (open_to_others(home), site / "secret" in open_to_others(site)) == ([], True)


def test_what_the_site_shares_stays_readable(home, tmp_path):
    text = """records = "../records/{user}"
    code_index = "../common/code.sqlite"
    knowledge.index = "../common/library"
    logbook.folder = "../common/entries"
    """
    written(home.with_name("site"), {"settings.toml": text})
    services, _ = use_everything(tmp_path)
    api.build_services()
    shared = list((tmp_path / "common").rglob("*"))
    assert {"code.sqlite", "passages.sqlite", "entries"} <= {path.name for path in shared}
    assert [path for path in shared if not path.stat().st_mode & stat.S_IROTH] == []
    assert open_to_others(services.folder) == []


def test_a_folder_that_is_for_everybody_keeps_its_mode(home):
    home.chmod(0o1777)
    api.build_services().audit.record("key", [("question", "why", "", 0)])
    assert open_to_others(home) == [home]
