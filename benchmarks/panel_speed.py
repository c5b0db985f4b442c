"""`python -m benchmarks.panel_speed`: how fast widgets are read, and how fast the window answers.

It needs Xvfb, openbox and xdotool.
"""

import os
import re
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

import mss
import numpy as np
from numpy.typing import NDArray

from benchmarks.measuring import median_ms
from tests.support.x_server import PANEL_TITLE, Desktop
from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.desktop.theme import LIGHT
from unicos_assistant.domain.answer import Origin
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.severity import Severity
from unicos_assistant.services.assembly import build_services
from unicos_assistant.services.decoding import Capture
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.synoptic import SIZE, draw_synoptic, place_of

_RUNS = 5


def _time_reading() -> None:
    decoder, origin = (
        build_services(Settings()).decoder,
        Origin("drawn", datetime.now().astimezone()),
    )
    synoptic = draw_synoptic(RealTimePlant().looks())
    valve = synoptic[Box.around(*place_of("FSVE_013").centre, 96, 76).slices]
    screen = np.zeros((1080, 1920, 3), np.uint8) + valve[0, 0]
    screen[160:920] = np.tile(valve, (10, 20, 1))
    for name, picture, repeats in (("One widget", valve, 100), ("1920x1080", screen, 7)):
        capture = Capture(np.ascontiguousarray(picture), origin)
        count = len(decoder.glance(capture).readings)
        print(f"{name}, {count} read: {median_ms(lambda: decoder.glance(capture), repeats):.0f} ms")  # noqa: B023


def _has_colour(pixels: NDArray[np.uint8], colour: NDArray[np.uint8]) -> bool:
    return bool((pixels[..., :3] == colour).all(axis=2).any())


def _release_to_card(desktop: Desktop) -> float:
    """Returns the seconds from a mouse release until a card's badge shows in its colour for old data."""
    window = desktop.windows("simulation")[0]
    left, top = desktop.origin_of(window)
    height = int(desktop.xdotool("getwindowgeometry", window).rsplit("x", 1)[1])
    x0, y0, x1, y1 = (
        place_of("FSVE_013").grown(14).moved(left, top + height - SIZE[1]).whole_pixels()
    )
    x, y = desktop.origin_of(desktop.windows(PANEL_TITLE)[0])
    badge = np.frombuffer(bytes.fromhex(LIGHT.severities[Severity.UNTRUSTED][1:])[::-1], np.uint8)
    desktop.open_overlay()
    desktop.xdotool("mousemove", x0, y0, "mousedown", 1, "mousemove", x1, y1, "sleep", 0.3)
    with mss.MSS(display=desktop.environment["DISPLAY"]) as screen:
        start = time.perf_counter()
        desktop.xdotool("mouseup", 1)
        area = {"left": x, "top": y + 100, "width": 200, "height": 100}
        while not _has_colour(np.array(screen.grab(area)), badge):
            time.sleep(0.005)
        return time.perf_counter() - start


def _megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def _time_window(folder: Path) -> None:
    os.environ["UNICOS_ASSISTANT_HOME"] = str(folder)
    runs = []
    for run in range(_RUNS):
        (folder / str(run)).mkdir()
        with Desktop(folder / str(run)) as desktop:
            start = time.perf_counter()
            panel = desktop.start_assistant()
            launch = time.perf_counter() - start
            time.sleep(2)
            idle = _megabytes(panel.pid)
            panel.terminate()
            panel.wait()
            demo = desktop.start_assistant("demo")
            time.sleep(2)
            card = _release_to_card(desktop)
            time.sleep(4)
            runs.append((launch, idle, card, _megabytes(demo.pid)))
    launch, idle, card, used = map(statistics.median, zip(*runs, strict=True))
    print(f"Launch to window {launch:.2f} s, idle {idle:.0f} MB")
    print(f"Mouse release to first card {card:.2f} s; the whole demo then holds {used:.0f} MB")


if __name__ == "__main__":
    _time_reading()
    with tempfile.TemporaryDirectory() as name:
        _time_window(Path(name))
