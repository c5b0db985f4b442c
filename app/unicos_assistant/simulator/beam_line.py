"""Simulates a machine for procedures: each read-back follows its set point after a short lag."""

import math
import random
import time
from collections.abc import Mapping

from unicos_assistant.adapters.control_system.connector import Measurement
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.machine import Machine

_LAG_SECONDS = 0.08


class SimulatedMachine:
    """A connector whose options give the channels their first values.

    It has no physics, so a monitor keeps its value.
    """

    is_simulated = True

    def __init__(self, machine: Machine, options: Mapping[str, str]) -> None:
        self._channels = {
            address: each
            for each in machine.channels
            for address in (each.written_at, each.read_at)
        }
        # For each channel: the value that it is leaving, its set point, and when that was written.
        self._moves: dict[str, tuple[float, float, float]] = {}
        for channel in machine.channels:
            low, high = channel.limits or (0, 0)
            first = float(options.get(channel.name, min(max(0, low), high)))
            self._moves[channel.name] = first, first, 0.0
        self._noise = random.Random(1)

    def read(self, address: str) -> Measurement:
        if not (channel := self._channels.get(address)):
            raise CouldNotLookError(f"{address} is not in the simulated machine")
        start, target, since = self._moves[channel.name]
        if address == channel.written_at and channel.limits:
            return Measurement(target)
        value = target + (start - target) * math.exp((since - time.monotonic()) / _LAG_SECONDS)
        return Measurement(round(value + self._noise.gauss(0, channel.slack / 20), 4))

    def write(self, address: str, value: float) -> None:
        channel = self._channels[address]
        self._moves[channel.name] = self.read(channel.read_at).value, value, time.monotonic()
