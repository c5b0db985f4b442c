import os
import threading

import pytest
from hypothesis import settings

from unicos_assistant.adapters.config.profiles import load_profile
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.services.assembly import build_services
from unicos_assistant.simulator.server import CONNECTION_THREAD

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Windows in this process are real but unseen. Those that need an X server get one of their own.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
for name in list(os.environ):
    if name.startswith("UNICOS_ASSISTANT_") or name in (
        "DISPLAY",
        "WAYLAND_DISPLAY",
        "XDG_SESSION_TYPE",
        "DBUS_SESSION_BUS_ADDRESS",
    ):
        del os.environ[name]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("UNICOS_ASSISTANT_SITE", str(tmp_path / "site"))
    monkeypatch.setenv("UNICOS_ASSISTANT_MODEL__CHAT", "none")
    monkeypatch.setenv("UNICOS_ASSISTANT_MODEL__VISION", "none")
    (tmp_path / "home").mkdir()
    (tmp_path / "site").mkdir()
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _no_thread_outlives_its_test():
    def running():
        # A simulator that several tests share keeps its clients' connections open between them.
        return {each for each in threading.enumerate() if each.name != CONNECTION_THREAD}

    before = running()
    yield
    for thread in running() - before:
        thread.join(2)
    assert running() <= before


@pytest.fixture(scope="session")
def profile():
    return load_profile()


@pytest.fixture(scope="session")
def services():
    return build_services(Settings())
