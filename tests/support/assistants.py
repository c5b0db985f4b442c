"""An assistant on the demo, and models for it: real ones, and scripted ones that misbehave."""

import json
import os
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from tests.support.library import need_model
from tests.support.outside import ROOT
from unicos_assistant import api
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@contextmanager
def on_demo():
    with (
        PlantServer(RealTimePlant().snapshot) as server,
        api.Assistant(demo_services(server.url)) as assistant,
    ):
        yield assistant


def use_model(monkeypatch, **settings):
    for name in (settings.get("chat"), settings.get("vision")):
        if name in ("smollm2", "smolvlm"):
            need_llama(name)
    for key, value in settings.items():
        monkeypatch.setenv(f"UNICOS_ASSISTANT_MODEL__{key.upper()}", str(value))


def need_llama(name):
    need_model(name)
    if not find_spec("llama_cpp"):
        pytest.skip("llama-cpp-python is not installed")


def use_script(monkeypatch, say="", choose="", read="", **settings):
    """It runs in the model's real process. In `say`, <die> and <hang> do what they say."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setenv("MODEL_SCRIPT", json.dumps({"say": say, "choose": choose, "read": read}))
    use_model(monkeypatch, chat="auto", factory="tests.support.scripted:Scripted", **settings)


def wait_until_dead(pid):
    for _ in range(100):
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return True
        time.sleep(0.02)
    return False
