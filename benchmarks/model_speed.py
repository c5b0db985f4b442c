"""Compares generation with bare llama-cpp-python, and times how soon a panel answers and stops."""

import statistics
import time
from collections.abc import Callable, Iterable

from llama_cpp import Llama
from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.chat_model import LocalChatModel
from unicos_assistant.desktop.application import open_panel
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.platform.instance import Instance
from unicos_assistant.evaluation.cases import task_cases
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer

_PROMPT = "Write a long story about a pump."


def _rate(pieces: Iterable[object]) -> float:
    times = [time.perf_counter() for _ in pieces][5:]
    return (len(times) - 1) / (times[-1] - times[0])


def _seconds_until(is_done: Callable[[], object]) -> float:
    start = time.perf_counter()
    while not is_done():
        QApplication.processEvents()
        time.sleep(0.002)
    return time.perf_counter() - start


def _generation(process: ModelProcess) -> None:
    bare = Llama(process.source.weights, n_ctx=4096, n_threads=2, n_threads_batch=2, verbose=False)
    ours = LocalChatModel(
        process=process, cancel_token=CancelToken(600), max_tokens=200, writing_instruction=""
    )
    messages = [{"role": "user", "content": _PROMPT}]
    rates = [
        (
            _rate(
                bare.create_chat_completion(messages, temperature=0, max_tokens=200, stream=True)
            ),
            _rate(ours.stream(_PROMPT)),
        )
        for _ in range(5)
    ]
    print(
        "tokens a second, bare and ours:",
        *(f"{statistics.median(each):.1f}" for each in zip(*rates, strict=True)),
    )


def main() -> None:
    QApplication(["benchmark"])
    plant = RealTimePlant()
    with PlantServer(plant.snapshot) as server:
        services = demo_services(server.url)
        assert services.language_models.chat
        _generation(services.language_models.chat)
        with open_panel(services, Instance()) as panel:
            controller = panel.findChild(QuestionController)
            assert controller
            controller.assistant.warm_up(fully=True)
            answers, stops = [], []
            for index, case in enumerate(task_cases(plant.snapshot())[::4]):
                controller.ask(case.turns[0])
                answers.append(_seconds_until(lambda: panel.conversation.cards[-1].answer))
                end = time.perf_counter() + index % 4
                _seconds_until(lambda: time.perf_counter() > end)  # noqa: B023
                if index % 3 == 0:
                    controller.cancel()
                    stops.append(_seconds_until(lambda: not controller.is_busy))
    for name, each in (("question to card", answers), ("Esc to stopped", stops)):
        print(
            f"{name}: median {statistics.median(each):.2f} s, worst {max(each):.2f} s, of {len(each)}"
        )


if __name__ == "__main__":
    main()
