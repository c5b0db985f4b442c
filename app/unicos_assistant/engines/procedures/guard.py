"""Holds the only code that writes to a machine."""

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
from unicos_assistant.domain.punctuation import without_full_stop
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.procedures.checks import code_of, refusal

CHANGED = msg("The procedure or its channels are not what was confirmed.")
_POLL_SECONDS = 0.1


class UnansweredWriteError(CouldNotLookError):
    """The value may or may not have been taken."""


@dataclass(frozen=True)
class WriteGuard:
    """Lets through only the writes that were confirmed and are allowed, and records each.

    The site's files are read anew for each write, so that withdrawing a permission stops a run.
    """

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
                msg(
                    "{reason}. The value {value} was not written.",
                    reason=without_full_stop(error),
                    value=exact(value),
                )
            ) from error
        except StoppedError as error:
            self.record(what, f"not waited for: {error}")
            raise StoppedError(
                msg(
                    "{reason} {name} may still go to {value}.",
                    reason=error,
                    name=channel.name,
                    value=exact(value),
                )
            ) from error
        except AssistantError as error:
            self.record(what, f"not confirmed: {error}")
            raise UnansweredWriteError(
                msg(
                    "{reason}, so whether it took {value} is not known.",
                    reason=error,
                    value=exact(value),
                )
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
