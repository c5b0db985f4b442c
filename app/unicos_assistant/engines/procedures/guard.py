"""The only code that writes to a machine."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from unicos_assistant.adapters.control_system.connector import (
    Connector,
    NonBlockingConnector,
    NotWrittenError,
)
from unicos_assistant.domain.capacity import exact
from unicos_assistant.domain.errors import (
    AssistantError,
    BadInputError,
    CouldNotLookError,
    StoppedError,
)
from unicos_assistant.domain.machine import AllowList, Channel, Machine
from unicos_assistant.domain.procedures import Move, Procedure
from unicos_assistant.engines.procedures.checks import code_of, refusal

CHANGED = "The procedure or its channels are not what was confirmed."
_POLL_SECONDS = 0.1


class UnansweredWriteError(CouldNotLookError):
    """The value may or may not have been taken."""


@dataclass(frozen=True)
class WriteGuard:
    """The site's files are read anew for each write, so that withdrawing a permission stops a run."""

    procedure: Procedure
    confirmed: str
    connector: Connector
    connection: str
    machine: Callable[[], Machine]
    allowed: Callable[[], AllowList | None]
    record: Callable[[str, str], None]

    def write(self, channel: Channel, value: float, waiting: Callable[[], None]) -> None:
        """Writes one value and returns when the write has completed.

        While a slow write is under way, `waiting` is called several times a second. It may raise
        `StoppedError` to end the wait.
        """
        what = f"{channel.written_at} = {exact(value)}"
        if reason := self._refusal(channel, value):
            self.record(what, f"refused: {reason}")
            raise BadInputError(reason)
        # Before the write, so that a kill cannot leave one unrecorded.
        self.record(what, "sending")
        try:
            self._send(channel.written_at, value, waiting)
        except NotWrittenError as error:
            self.record(what, f"not written: {error}")
            raise NotWrittenError(
                f"{str(error).rstrip('.')}. The value {exact(value)} was not written."
            ) from error
        except StoppedError as error:
            self.record(what, f"not waited for: {error}")
            raise StoppedError(f"{error} {channel.name} may still go to {exact(value)}.") from error
        except AssistantError as error:
            self.record(what, f"not confirmed: {error}")
            raise UnansweredWriteError(
                f"{error}, so whether it took {exact(value)} is not known."
            ) from error

    def _send(self, address: str, value: float, waiting: Callable[[], None]) -> None:
        if not isinstance(self.connector, NonBlockingConnector):
            self.connector.write(address, value)
            return
        with closing(self.connector.start_write(address, value)) as pending:
            while not pending.wait(_POLL_SECONDS):
                waiting()

    def _refusal(self, channel: Channel, value: float) -> str:
        machine = self.machine()
        moved = {step.channel for _, step in self.procedure.walk() if isinstance(step, Move)}
        is_same = machine.channel(channel.name) == channel and channel.name in moved
        if not is_same or code_of(self.procedure, machine, self.connection) != self.confirmed:
            return CHANGED
        return refusal(channel, value, self.allowed())
