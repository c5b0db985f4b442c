"""Reads a device's analog value, and tells a value that cannot be trusted from having none."""

from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.query import Quantity, State, StateTest
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.state_tests import Truth, passes


def reading_of(judge: Judge, alias: str) -> Quantity | None:
    """Returns a device's analog value, if it has one that can be trusted."""
    device = judge.inquiry.snapshot.devices.get(alias)
    if device is None or passes(judge, alias, StateTest(State.FRESH)) is not Truth.YES:
        return None
    value = judge.health(alias).value
    return None if value is None or isinstance(value, bool) else Quantity(value, device.unit)


def is_unread(judge: Judge, alias: str) -> bool:
    """Whether a device's value is missing or untrustworthy, as opposed to its having none."""
    is_fresh = passes(judge, alias, StateTest(State.FRESH)) is Truth.YES
    return not is_fresh or judge.health(alias).doubtful_value is not None


def family_of(judge: Judge, alias: str) -> Family | None:
    device = judge.inquiry.snapshot.devices.get(alias)
    return judge.inquiry.decoder.family_of(device) if device else None
