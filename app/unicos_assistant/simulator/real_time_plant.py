"""The demo's plant, keeping pace with the clock."""

from datetime import UTC, datetime, timedelta

from unicos_assistant.domain.plant import Snapshot
from unicos_assistant.simulator.animation import looks_of
from unicos_assistant.simulator.demo import creeping, demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.on_off import Command
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.synoptic import WidgetState

_RIPPLE_EVERY = timedelta(seconds=15)


class RealTimePlant:
    """It catches up whenever it is looked at, so it needs no thread."""

    def __init__(self) -> None:
        self._rippled = datetime.now(UTC)
        self._plant = demo_plant(self._rippled.replace(microsecond=0))
        self.blueprint = self._plant.blueprint

    def snapshot(self) -> Snapshot:
        return self._present().snapshot()

    def looks(self) -> dict[str, WidgetState]:
        return looks_of(self._present())

    def inject(self, name: str, fault: Fault) -> None:
        self._present().inject(name, fault)

    def remove_fault(self, name: str | None = None) -> None:
        self._present().remove_fault(name)

    def send(self, command: Command, alias: str | None = None) -> None:
        self._present().send(command, alias)

    def repair(self) -> None:
        self._present().repair()

    def _present(self) -> RunningPlant:
        now = datetime.now(UTC)
        self._plant.run_until(now)
        if now - self._rippled > _RIPPLE_EVERY:
            self._rippled = now
            self._plant.ripple(creeping(timedelta()))
        return self._plant
