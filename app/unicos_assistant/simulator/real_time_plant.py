"""Runs the demo's plant in step with the clock."""

from datetime import UTC, datetime, timedelta

from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.simulator.animation import looks_of
from unicos_assistant.simulator.demo import conductivity_drift, demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.on_off import Command
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.synoptic import WidgetState

_RIPPLE_EVERY = timedelta(seconds=15)


class RealTimePlant:
    """The demo's plant. It catches up with the clock whenever it is used, so it needs no thread."""

    def __init__(self) -> None:
        self._rippled = datetime.now(UTC)
        self._plant = demo_plant(self._rippled.replace(microsecond=0))
        self.blueprint = self._plant.blueprint

    def snapshot(self) -> Snapshot:
        return self._caught_up().snapshot()

    def looks(self) -> dict[str, WidgetState]:
        return looks_of(self._caught_up())

    def inject(self, name: str, fault: Fault) -> None:
        self._caught_up().inject(name, fault)

    def remove_fault(self, name: str | None = None) -> None:
        self._caught_up().remove_fault(name)

    def send(self, command: Command, alias: str | None = None) -> None:
        self._caught_up().send(command, alias)

    def repair(self) -> None:
        self._caught_up().repair()

    def _caught_up(self) -> RunningPlant:
        now = datetime.now(UTC)
        self._plant.run_until(now)
        if now - self._rippled > _RIPPLE_EVERY:
            self._rippled = now
            self._plant.ripple(conductivity_drift(timedelta()))
        return self._plant
