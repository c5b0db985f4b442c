"""The result of a rule: what lies upstream of a trouble, and where the blame goes."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from unicos_assistant.engines.diagnosis.inquiry import Trouble


class Blame(Enum):
    """Says when a trouble counts as a cause."""

    OWN = auto()
    """It is a cause, whatever lies upstream."""
    PASSED_ON = auto()
    """It is a cause only if nothing upstream is."""
    UNLESS_STARVED = auto()
    """It is a sensor, and a cause unless the equipment that feeds it was stopped by something else."""
    NONE = auto()
    """Being off is no fault. It only carries a cause to what lies downstream."""
    UNSEEN = auto()
    """It is like `NONE`, for a device that does not even show that it is off."""


@dataclass(frozen=True)
class Explanation:
    """The troubles that would explain one trouble, and when it counts as a cause itself."""

    upstream: tuple[Trouble, ...]
    blame: Blame


def passed_on(upstream: Iterable[Trouble]) -> Explanation:
    """Blames the troubles upstream, or the trouble itself if there are none."""
    found = tuple(dict.fromkeys(upstream))
    return Explanation(found, Blame.PASSED_ON if found else Blame.OWN)
