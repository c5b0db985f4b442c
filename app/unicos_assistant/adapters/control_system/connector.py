"""Defines what a control system must offer.

A plug-in names a factory in the entry-point group `unicos_assistant.connectors`.
"""

from collections.abc import Mapping
from importlib.metadata import entry_points
from typing import NamedTuple, Protocol, runtime_checkable

from unicos_assistant.domain.capacity import Capacity
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.machine import Machine

GROUP = "unicos_assistant.connectors"


class Measurement(NamedTuple):
    """A value that was read, and whether the control system trusts it."""

    value: float
    is_valid: bool = True


class Connector(Protocol):
    """Reads and writes a control system's channels, from any thread.

    A call ends within seconds, and raises `CouldNotLookError` if it fails.
    """

    is_simulated: bool

    def read(self, address: str) -> Measurement: ...

    def write(self, address: str, value: float) -> None:
        """Returns once the system has taken the value. It must never send it twice."""


class NotWrittenError(CouldNotLookError):
    """A write failed in a way that is certain: the value was refused, or was never sent."""


class PendingWrite(Protocol):
    """A write that has been sent, and that the control system may still be carrying out."""

    def wait(self, seconds: float) -> bool:
        """Waits for at most this long, and tells whether the write has completed."""

    def close(self) -> None:
        """Stops waiting. It does not undo the write."""


@runtime_checkable
class DescribingConnector(Protocol):
    """An optional part of a connector, with which a dry run refuses what would be stored inexactly."""

    def capacity(self, address: str) -> Capacity: ...


@runtime_checkable
class NonBlockingConnector(Protocol):
    """An optional part of a connector, for writes that take long, such as the move of a motor."""

    def start_write(self, address: str, value: float) -> PendingWrite:
        """Sends the value once, and returns without waiting for the write to complete."""


def capacity_of(connector: Connector, address: str) -> Capacity | None:
    """Asks what a set point can hold. It gives None if the connector cannot tell."""
    return connector.capacity(address) if isinstance(connector, DescribingConnector) else None


def open_connector(name: str, machine: Machine, options: Mapping[str, str]) -> Connector:
    """Creates the installed connector that has this name."""
    known = entry_points(group=GROUP)
    if name not in known.names:
        raise BadInputError(
            f"machine.connector: there is no {name}; there are {', '.join(sorted(known.names))}"
        )
    try:
        connector: Connector = known[name].load()(machine, options)
    except ImportError as error:
        raise BadInputError(
            f"machine.connector: {name} needs {error.name}, which is not installed"
        ) from error
    return connector
