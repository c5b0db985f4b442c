"""A real Channel Access server for the demo's beam line, on loopback only."""

import json
import os
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import ExitStack, contextmanager
from pathlib import Path

from unicos_assistant.adapters.config.locations import RESOURCES

LINE = RESOURCES / "demo" / "beam-line"


@contextmanager
def on_loopback(monkeypatch):
    """Pins every EPICS server and client that is started within it to a free port on loopback."""
    # Beacons and a client's registration go to a socket of ours.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sink:
        sink.bind(("127.0.0.1", 0))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        for name, value in {
            "CA_AUTO_ADDR_LIST": "NO",
            "CA_ADDR_LIST": "127.0.0.1",
            "CAS_AUTO_BEACON_ADDR_LIST": "NO",
            "CAS_BEACON_ADDR_LIST": "127.0.0.1",
            "CAS_INTF_ADDR_LIST": "127.0.0.1",
            "CA_SERVER_PORT": port,
            "CAS_SERVER_PORT": port,
            "CA_REPEATER_PORT": sink.getsockname()[1],
            "CAS_BEACON_PORT": sink.getsockname()[1],
        }.items():
            monkeypatch.setenv(f"EPICS_{name}", str(value))
        yield


@contextmanager
def epics_server(monkeypatch, journal):
    """Each write that it takes is a line of `journal`: the time, the address, the value."""
    with on_loopback(monkeypatch), ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen([sys.executable, __file__, journal]))
        stack.callback(server.kill)
        while server.poll() is None and not journal.exists():
            time.sleep(0.02)
        yield server


def writes(journal):
    return [tuple(json.loads(line)) for line in journal.read_text().splitlines()]


def _serve(journal):
    from caproto import ChannelDouble  # noqa: PLC0415
    from caproto.asyncio.server import run  # noqa: PLC0415

    class SetPoint(ChannelDouble):
        async def verify_value(self, value):
            with journal.open("a") as file:
                file.write(json.dumps([time.time(), self.address, float(value)]) + "\n")
            await self.follower.write(value)
            return value

    database = {}
    for channel in tomllib.loads((LINE / "machine.toml").read_text())["channels"]:
        follower = database[channel.get("readback", channel["address"])] = ChannelDouble(value=1.0)
        if "readback" in channel:
            point = database[channel["address"]] = SetPoint(value=1.0)
            point.address, point.follower = channel["address"], follower

    async def ready(_):
        journal.touch()

    run(database, interfaces=[os.environ["EPICS_CAS_INTF_ADDR_LIST"]], startup_hook=ready)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
