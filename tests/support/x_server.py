"""A real X server with a window manager, and a hand to work it."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.outside import COMMAND

PANEL_TITLE = "^UNICOS Assistant$"
OVERLAY_TITLE = "^UNICOS Assistant capture$"


def wait_for(condition, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.03)
    return result


class Desktop(ExitStack):
    def __init__(self, folder, screen="1440x900x24"):
        super().__init__()
        self.folder = folder
        self.environment = {
            key: value for key, value in os.environ.items() if not key.startswith("QT_")
        }
        server = self.spawn(
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            screen,
            "-nolisten",
            "tcp",
            "-noreset",
            stdout=subprocess.PIPE,
        )
        self.environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        ready = folder / f"managed{self.environment['DISPLAY']}"
        self.spawn("openbox", "--startup", f"touch '{ready}'")
        wait_for(ready.exists, "the window manager")

    def spawn(self, *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **variables):
        process = self.enter_context(
            subprocess.Popen(
                command, env=self.environment | variables, stdout=stdout, stderr=stderr
            )
        )
        self.callback(process.kill)
        self.callback(self._stop, process)
        return process

    @staticmethod
    def _stop(process):
        process.terminate()
        process.wait(20)

    def output(self, *command):
        done = subprocess.run(
            list(map(str, command)),
            env=self.environment,
            capture_output=True,
            text=True,
            errors="replace",  # While it starts, xclip may answer any request with its picture.
            check=False,
            timeout=20,
        )
        return done.stdout.strip()

    def xdotool(self, *arguments):
        return self.output("xdotool", *arguments)

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def origin_of(self, window):
        """Where the inside of a window starts, which xdotool misreports under a title bar."""
        self.xdotool("mousemove", "--window", window, 0, 0)
        x, y = self.xdotool("getmouselocation").split()[:2]
        return int(x[2:]), int(y[2:])

    def start_assistant(self, *arguments, **variables):
        log = self.enter_context((self.folder / "panel.log").open("a"))
        process = self.spawn(COMMAND, *arguments, stderr=log, **variables)
        wait_for(lambda: self.windows(PANEL_TITLE), "the panel")
        return process

    def show_hmi(self, picture, x, y):
        """Returns a function that gives the clicks and keys that have reached it."""
        events = self.folder / "hmi.log"
        script = str(Path(__file__).with_name("hmi.py"))
        self.spawn(
            sys.executable,
            script,
            str(picture),
            str(x),
            str(y),
            stdout=self.enter_context(events.open("w")),
        )
        wait_for(lambda: "painted" in events.read_text(), "the HMI")
        return lambda: [line for line in events.read_text().splitlines() if line != "painted"]

    def open_overlay(self):
        self.xdotool("key", "ctrl+shift+space")
        return wait_for(lambda: self.windows(OVERLAY_TITLE), "the overlay")

    def wait_for_live_screen(self):
        wait_for(lambda: not self.windows(OVERLAY_TITLE), "the overlay to close")

    def drag(self, x0, y0, x1, y1):
        self.xdotool("mousemove", x0, y0, "mousedown", 1, "mousemove", x1, y1, "mouseup", 1)
        self.wait_for_live_screen()

    def answer_with(self, words):
        """The last card, as the user would copy it, once it holds these words."""
        self.xdotool("windowactivate", "--sync", self.windows(PANEL_TITLE)[0])

        def copied():
            self.xdotool("key", "ctrl+shift+c", "sleep", 0.1)
            text = self.output("xclip", "-selection", "clipboard", "-out")
            return words in text and text

        return wait_for(copied, f"a card that says {words!r}")
