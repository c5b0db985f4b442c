"""`python -m benchmarks.answer_speed [DEVICES]`: the time from a typed question to its card.

It asks the example questions about the present state and about causes in a running panel, with no
language model: on the demo, and on a generated plant of 50,000 devices, as a file and live.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer

from unicos_assistant.adapters.plant.plant_format import plant_document, to_json
from unicos_assistant.capabilities import root_cause, state
from unicos_assistant.capabilities.examples import filled, sample_devices
from unicos_assistant.desktop.application import make_application, open_panel
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.platform.instance import Instance
from unicos_assistant.services.assembly import Services, build_services
from unicos_assistant.simulator.generator import generate
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

_ROUNDS = 2
_EXAMPLES = [
    example
    for capability in (state.CAPABILITY, root_cause.CAPABILITY)
    for intent in capability.intents
    for example in intent.examples
]


def _run_until(is_done: Callable[[], object]) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: loop.quit() if is_done() else None)
    timer.start()
    loop.exec()


def _measure(title: str, services: Services) -> None:
    questions = list(filled(_EXAMPLES, sample_devices(services)))
    times: list[tuple[float, str]] = []
    with open_panel(services, Instance()) as panel:
        controller = panel.findChild(QuestionController)
        assert controller
        controller.assistant.warm_up()
        settled_at = time.monotonic() + 5  # The panel's own start-up work ends in this time.
        _run_until(lambda: time.monotonic() > settled_at)
        for question in questions * _ROUNDS:
            start = time.perf_counter()
            controller.ask(question)
            _run_until(lambda: not controller.is_busy)
            times.append((time.perf_counter() - start, question))
        panel.conversation.clear()
    median, high = np.percentile([seconds for seconds, _ in times], [50, 95])
    slowest, slowest_question = max(times)
    print(
        f"{title}, {len(times)} questions: median {median:.2f} s, 95% under {high:.2f} s, "
        f"slowest {slowest:.2f} s ({slowest_question})",
        flush=True,
    )


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
    with TemporaryDirectory() as folder:
        os.environ["UNICOS_ASSISTANT_HOME"] = folder
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        Path(folder, "settings.toml").write_text('model.chat = "none"\n', encoding="utf-8")
        make_application(build_services())
        with PlantServer(RealTimePlant().snapshot) as server:
            _measure("Demo", build_services(plants=[server.url]))
        plant = generate(size, max(size // 500, 2), 1, stalled=1).snapshot
        path = Path(folder, "plant.json")
        path.write_bytes(to_json(plant_document(plant)))
        _measure(f"{size:,} devices in a file", build_services(plants=[str(path)]))
        with PlantServer(lambda: plant) as server:
            _measure(f"{size:,} devices, live", build_services(plants=[server.url]))


if __name__ == "__main__":
    main()
