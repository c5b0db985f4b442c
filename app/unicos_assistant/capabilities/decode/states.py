"""The states that a question can look for on widgets, and which statements show each."""

from enum import Enum, auto

from unicos_assistant.domain.decoding import Statement
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg_context
from unicos_assistant.domain.widget import Corner, Fill


class ShownState(Enum):
    """A state that a widget shows by a letter, a colour or its fill."""

    AUTO = auto()
    MANUAL = auto()
    FORCED = auto()
    LOCAL = auto()
    INTERLOCK = auto()
    FULL_STOP = auto()
    TEMPORARY_STOP = auto()
    START_INTERLOCK = auto()
    ALARM = auto()
    WARNING = auto()
    MASKED = auto()
    BLOCKED = auto()
    IO_ERROR = auto()
    SIMULATED = auto()
    UNTRUSTED = auto()
    ON = auto()
    OFF = auto()


STATE_WORDS = {
    ShownState.AUTO: msg_context("a widget shows", "auto mode"),
    ShownState.MANUAL: msg_context("a widget shows", "manual mode"),
    ShownState.FORCED: msg_context("a widget shows", "forced mode"),
    ShownState.LOCAL: msg_context("a widget shows", "local mode"),
    ShownState.INTERLOCK: msg_context("a widget shows", "an interlock"),
    ShownState.FULL_STOP: msg_context("a widget shows", "a full stop"),
    ShownState.TEMPORARY_STOP: msg_context("a widget shows", "a temporary stop"),
    ShownState.START_INTERLOCK: msg_context("a widget shows", "a start interlock"),
    ShownState.ALARM: msg_context("a widget shows", "an alarm or an interlock"),
    ShownState.WARNING: msg_context("a widget shows", "a warning"),
    ShownState.MASKED: msg_context("a widget shows", "a masked alarm"),
    ShownState.BLOCKED: msg_context("a widget shows", "a blocked alarm"),
    ShownState.IO_ERROR: msg_context("a widget shows", "an I/O error"),
    ShownState.SIMULATED: msg_context("a widget shows", "simulated I/O"),
    ShownState.UNTRUSTED: msg_context("a widget shows", "old or invalid data"),
    ShownState.ON: msg_context("a widget shows", "the on or open state"),
    ShownState.OFF: msg_context("a widget shows", "the off or closed state"),
}
_SIGNALS = {
    ShownState.MANUAL: {"MMoSt"},
    ShownState.FORCED: {"FoMoSt"},
    ShownState.LOCAL: {"LDSt", "SoftLDSt"},
    ShownState.INTERLOCK: {"FuStopISt", "TStopISt", "StartISt"},
    ShownState.FULL_STOP: {"FuStopISt"},
    ShownState.TEMPORARY_STOP: {"TStopISt"},
    ShownState.START_INTERLOCK: {"StartISt"},
    ShownState.MASKED: {"Masked"},
    ShownState.BLOCKED: {"AlBW", "MAlBRSt"},
    ShownState.IO_ERROR: {"IOErrorW"},
    ShownState.SIMULATED: {"IOSimuW"},
}
_SEVERITIES = {
    ShownState.ALARM: Severity.ALARM,
    ShownState.WARNING: Severity.WARNING,
    ShownState.UNTRUSTED: Severity.UNTRUSTED,
}
_FILLS = {ShownState.ON: Fill.FULL, ShownState.OFF: Fill.EMPTY}


def shows(statement: Statement, state: ShownState) -> bool:
    """Tells whether a statement about the screen shows a state. What the plant says never does."""
    if statement.part is None:
        return False
    if state in _SEVERITIES:
        return statement.severity is _SEVERITIES[state]
    if state in _FILLS:
        return statement.fill is _FILLS[state]
    if state is ShownState.AUTO:
        is_blank = not statement.letter and statement.severity is not Severity.UNKNOWN
        return statement.part is Corner.BOTTOM_RIGHT and is_blank
    # A controller's letters have no signals in the profile. The first of them is its mode.
    if statement.part is Corner.BOTTOM_LEFT and statement.letter.startswith("M"):
        return state is ShownState.MANUAL and statement.severity is not Severity.UNKNOWN
    return not _SIGNALS[state].isdisjoint(statement.signals)
