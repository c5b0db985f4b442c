"""Shows a machine's channels as a plant's devices, so that status and diagnostics can read them."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime

from unicos_assistant.adapters.control_system.connector import Measurement
from unicos_assistant.adapters.plant.reader import HISTORY_SECONDS, AliasList, Deadline
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.machine import Channel, Machine
from unicos_assistant.domain.plant import Device, FrontEnd, Sample, Snapshot, TroubleTest
from unicos_assistant.domain.text import msg

_MAX_SAMPLES = 20_000


class MachineReader:
    """A `PlantReader` over a connector.

    A connector has no archive, so the history is what has been read since the assistant started.
    """

    is_live, gives_everything = True, False
    has_alarms = False

    def __init__(
        self,
        machine: Machine,
        read: Callable[[str], Measurement],
        source: str,
        *,
        is_simulated: bool,
    ) -> None:
        self.source, self._is_simulated = source, is_simulated
        self._machine, self._read = machine, read
        self._samples = {each.name: deque[Sample](maxlen=_MAX_SAMPLES) for each in machine.channels}
        self._lock = threading.Lock()

    def health(self, deadline: Deadline) -> Snapshot:
        return self.survey((), deadline)

    def catalogue(self, deadline: Deadline) -> AliasList:  # noqa: ARG002
        return AliasList(self._machine.name, list(self._samples))

    def survey(self, tests: Sequence[TroubleTest], deadline: Deadline) -> Snapshot:  # noqa: ARG002
        return self.read(self._samples, (), deadline)

    def read(
        self,
        aliases: Collection[str],
        history_of: Collection[str],
        deadline: Deadline,
        seconds: int = HISTORY_SECONDS,  # noqa: ARG002
    ) -> Snapshot:
        devices, unread = {}, {}
        for channel in (each for each in self._machine.channels if each.name in aliases):
            try:
                if not deadline.left:
                    raise CouldNotLookError(msg("there was no time left to read it"))
                devices[channel.name] = self._device(
                    channel, has_history=channel.name in history_of
                )
            except CouldNotLookError as error:
                unread[channel.name] = str(error)
        if unread and not devices:
            raise CouldNotLookError(next(iter(unread.values())))
        name = self._machine.name
        return Snapshot(
            name, datetime.now(UTC), {name: FrontEnd(name, 0)}, devices, unread, self._is_simulated
        )

    def _device(self, channel: Channel, *, has_history: bool) -> Device:
        value, is_valid = self._read(channel.read_at)
        with self._lock:
            samples = self._samples[channel.name]
            samples.append((datetime.now(UTC), value if is_valid else None))
            history = tuple(samples) if has_history else (samples[-1],)
        return Device(
            channel.name,
            "CPC_AnalogInput",
            self._machine.name,
            channel.meaning,
            elements={"PosSt": history},
            unit=channel.unit,
            invalid=not is_valid,
        )
