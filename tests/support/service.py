"""The REST service, as its own process on the demo's plant."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import requests

from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

TOKEN = "a-test-token"


@contextmanager
def serving(home, *options):
    settings = {
        "HOME": str(home),
        "SITE": str(home),
        "TOKEN": TOKEN,
        "MODEL__CHAT": "none",
        "MODEL__VISION": "none",
    }
    environment = os.environ | {f"UNICOS_ASSISTANT_{key}": value for key, value in settings.items()}
    command = [Path(sys.executable).with_name("unicos-assistant"), "serve", "--port", "0", *options]
    with (
        PlantServer(RealTimePlant().snapshot) as plant,
        subprocess.Popen(
            [*command, "--plant", plant.url], env=environment, stderr=subprocess.PIPE, text=True
        ) as process,
    ):
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0], process
        finally:
            process.kill()


def client(token=TOKEN):
    session = requests.Session()
    session.trust_env = False
    session.headers["Authorization"] = f"Bearer {token}"
    return session
