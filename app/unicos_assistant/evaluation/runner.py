"""Runs a whole evaluation: the demo's cases and the suites, for each set-up."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.errors import StoppedError
from unicos_assistant.domain.knowledge import IndexObserver, IndexProgress
from unicos_assistant.evaluation.demo_runner import demo_runner
from unicos_assistant.evaluation.figures import SetupResults
from unicos_assistant.evaluation.setups import Setup
from unicos_assistant.evaluation.suite_runner import suite_runner
from unicos_assistant.evaluation.suites import Suite

_Item = TypeVar("_Item")


class Evaluator:
    """Collects the results of each set-up. With a `subset`, it asks that many questions of each set."""

    def __init__(self, setups: Sequence[Setup], subset: int, watcher: IndexObserver) -> None:
        self.results = {setup: SetupResults() for setup in setups}
        self._subset, self._watcher = subset, watcher

    def run_demo(self, route: Route | None) -> None:
        with demo_runner() as runner:
            cases = [each for each in runner.cases if route in (None, each.route)]
            for setup, results in self.results.items():
                results.demo = [runner.run(setup, each) for each in self._selected(setup, cases)]

    def run_suite(self, suite: Suite) -> None:
        """The paper's set-up is left out, since it gives no outcome or result to judge."""
        setups = [each for each in self.results if each is not Setup.PAPER]
        with suite_runner(suite) as runner:
            for setup in setups:
                questions = self._selected(f"{setup}: {suite.name}", suite.questions)
                self.results[setup].suites[suite.name] = [runner.run(each) for each in questions]

    def _selected(self, title: str, items: Sequence[_Item]) -> Iterator[_Item]:
        """Yields the subset, evenly spread, and reports the progress."""
        count = min(self._subset or len(items), len(items))
        for index in range(count):
            if self._watcher.stop and self._watcher.stop.is_set():
                raise StoppedError("The evaluation was stopped.")
            self._watcher.report(IndexProgress(title, index, count))
            yield items[index * len(items) // count]
