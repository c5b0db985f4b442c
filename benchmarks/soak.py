"""Mixed captures and questions in the real window, while the add-on and the model are killed.

Usage: soak [COUNT]. It needs Xvfb and openbox.
"""

import itertools
import os
import random
import signal
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest

from tests.support.outside import COMMAND
from tests.support.x_server import Desktop
from unicos_assistant.desktop.application import make_application, open_panel
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.platform.instance import Instance
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.evaluation.cases import task_cases
from unicos_assistant.services.assembly import Services, demo_services
from unicos_assistant.services.pictures import as_png
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of, shown_aliases

_TICK_MS = 10
_PAUSE_SECONDS = 0.05
"""The pause between two actions, which is shorter than any user could make it."""


def _wait(seconds: float, is_done: Callable[[], object] = lambda: False) -> bool:
    loop, end = QEventLoop(), time.monotonic() + seconds
    timer = QTimer(interval=_TICK_MS)
    timer.timeout.connect(lambda: loop.quit() if is_done() or time.monotonic() > end else None)
    timer.start()
    loop.exec()
    return bool(is_done())


def _capture(panel: Panel, alias: str) -> None:
    controller = panel.findChild(PictureController)
    assert controller
    _wait(5, lambda: not controller.selector.overlays)
    controller.capture()
    _wait(_PAUSE_SECONDS)
    overlay, (x0, y0, x1, y1) = (
        controller.selector.overlays[0],
        place_of(alias).grown(14).whole_pixels(),
    )
    QTest.mousePress(overlay, Qt.MouseButton.LeftButton, pos=QPoint(x0, y0))
    QTest.mouseMove(overlay, QPoint(x1, y1))
    QTest.mouseRelease(overlay, Qt.MouseButton.LeftButton, pos=QPoint(x1, y1))


def _kill_model(services: Services) -> bool:
    chat = services.language_models.chat
    _wait(1)
    if pid := chat and chat.pid:
        os.kill(pid, signal.SIGKILL)
    return bool(pid)


def _usage() -> str:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    handles, threads = (len(list(Path(f"/proc/self/{each}").iterdir())) for each in ("fd", "task"))
    return f"{pages * 4096 // 10**6} MB, {handles} handles, {threads} threads"


def _soak(desktop: Desktop, folder: Path, count: int) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    plant, rng = RealTimePlant(), random.Random(1)
    (folder / "hmi.png").write_bytes(as_png(draw_synoptic(plant.looks())))
    desktop.show_hmi(folder / "hmi.png", 0, 0)
    questions = [turn for case in task_cases(plant.snapshot()) for turn in case.turns]
    addon = desktop.spawn(COMMAND, "simulate", "--port", port)
    services = demo_services(f"http://127.0.0.1:{port}", folder)
    make_application(services)
    with open_panel(services, Instance()) as panel:
        controller, beats, outcomes = (
            panel.findChild(QuestionController),
            list[float](),
            Counter[str](),
        )
        assert controller
        pulse = QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: beats.append(time.monotonic()))
        _wait(5)
        pulse.start()
        gaps: list[float] = []
        for step in range(1, count + 1):
            if step % 4 == 0:
                _capture(panel, rng.choice(shown_aliases()))
            else:
                controller.ask(rng.choice(questions))
            card = panel.conversation.cards[-1]
            outcomes["answered" if _wait(20, lambda: card.answer) else "unanswered"] += 1  # noqa: B023
            outcomes["faults of ours"] += "assistant failed" in (
                card.answer.advice if card.answer else ""
            )
            _wait(_PAUSE_SECONDS)
            if step % 100 == 1:
                _wait(15, lambda: not controller.is_busy)
            elif step % 100 == 51:
                outcomes["models killed"] += _kill_model(services)
            if step % 200 == 110:
                addon.kill()
                addon.wait()
                outcomes["add-ons killed"] += 1
            elif step % 200 == 125:
                addon = desktop.spawn(COMMAND, "simulate", "--port", port)
            if step % (count // 10) == 0:
                own = [later - earlier for earlier, later in itertools.pairwise(beats)]
                gaps += [each for each in own if each > 0.1]
                beats.clear()
                print(f"{step}: {_usage()}; longest pause {max(own) * 1000:.0f} ms", flush=True)
        pulse.stop()
        controller.cancel()
        _wait(5)
        loop, start = QEventLoop(), time.process_time()
        QTimer.singleShot(30_000, loop.quit)
        loop.exec()
        print(
            dict(outcomes),
            f"; {len(gaps)} pauses over 100 ms; idle {(time.process_time() - start) / 30:.2%} of a core",
        )


def main() -> None:
    with TemporaryDirectory() as name:
        os.environ["UNICOS_ASSISTANT_HOME"] = name
        with Desktop(Path(name)) as desktop:
            os.environ["DISPLAY"] = desktop.environment["DISPLAY"]
            _soak(desktop, Path(name), int(sys.argv[1]) if len(sys.argv) > 1 else 2000)


if __name__ == "__main__":
    main()
