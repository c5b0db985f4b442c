"""Reads from a live plant, level by level, the devices that a diagnosis turns out to need.

The rules run on what has been read, all that they missed is fetched in one request, and they run
again. So the rules need no second copy as a plan of what to fetch, and a file and a live plant
cannot be judged differently.
"""

from collections.abc import Callable, Collection
from typing import TypeVar

from unicos_assistant.adapters.plant.reader import Deadline
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.plant import Family
from unicos_assistant.domain.text import msg
from unicos_assistant.engines.diagnosis.health import Judge
from unicos_assistant.engines.diagnosis.inquiry import Inquiry
from unicos_assistant.services.plants import Plant

_Result = TypeVar("_Result")

MAX_DEVICES_PER_LEVEL = 5_000
_MAX_LEVELS = 24
_MAX_HISTORIES = 10_000


def explore(
    plant: Plant,
    inquiry: Inquiry,
    subjects: Collection[str],
    examine: Callable[[Inquiry], _Result],
    deadline: Deadline,
    *,
    tolerates_failure: bool = False,
) -> tuple[Inquiry, _Result]:
    """Runs `examine` until it misses nothing more, and returns the last inquiry and result.

    With `tolerates_failure`, a request that fails leaves its devices unread instead of raising.
    """
    if plant.reader.gives_everything:
        return inquiry, examine(inquiry)
    snapshot = inquiry.snapshot
    asked, with_history = {*subjects, *snapshot.devices}, set(subjects)
    for level in range(_MAX_LEVELS + 1):
        result = examine(inquiry)
        absent = inquiry.absent - asked
        spare = _MAX_HISTORIES - len(with_history)
        histories = set(sorted(inquiry.histories_used - with_history)[:spare])
        if not (absent or histories):
            break
        if level == _MAX_LEVELS or len(absent) > MAX_DEVICES_PER_LEVEL:
            inquiry.unread.update(dict.fromkeys(absent, msg("not read, to spare the data server")))
            inquiry.is_cut_short = bool(absent)
            break
        with_history |= histories
        asked |= absent | histories
        try:
            later = plant.read(absent | histories, histories, deadline)
        except CouldNotLookError as error:
            if not tolerates_failure:
                raise
            inquiry.unread.update(dict.fromkeys(absent, str(error)))
            break
        snapshot = snapshot.with_more(later)
        inquiry = inquiry.continued(snapshot)
    reason = msg("its history was not read, to spare the archive")
    inquiry.unread = dict.fromkeys(inquiry.histories_used - with_history, reason) | inquiry.unread
    return inquiry, result


def may_have_unseen_links(plant: Plant, judge: Judge, alias: str) -> bool:
    """Whether an alarm or a member in trouble could be linked to a device from its own end only.

    Reading outwards from the device would not find it, but a survey of the plant does.
    """
    reader, inquiry = plant.reader, judge.inquiry
    state = inquiry.states.get(alias)
    if reader.gives_everything or state is None or state.unusable_reason:
        return False
    if not getattr(reader, "has_alarms", True) or not inquiry.snapshot.has_hierarchy:
        return False
    if plant.has_link_table or inquiry.is_cut_short:
        return True
    return not (state.device.children if state.family is Family.UNIT else judge.alarms_of(alias))
