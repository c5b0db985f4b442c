"""A plant at one moment: its devices, how they are linked, and what they have reported."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, TypeAlias

from pydantic import AwareDatetime, Field, FiniteFloat, StrictBool, StrictInt, StringConstraints

Name: TypeAlias = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)
]
Value: TypeAlias = Annotated[
    StrictBool | StrictInt | FiniteFloat | bool | None, Field(union_mode="left_to_right")
]
"""None is a value that could not be read."""
Sample: TypeAlias = tuple[AwareDatetime, Value]
History: TypeAlias = tuple[Sample, ...]
"""The samples of one element, oldest first. The last is the present value."""
Interlock: TypeAlias = Literal["FS", "TS", "SI", "AL"]


class Family(StrEnum):
    """The part that a device plays in the plant, whatever its exact type."""

    SENSOR = "sensor"
    COMMAND = "command"
    PROGRAM = "program"
    ACTUATOR = "actuator"
    UNIT = "unit"
    CONTROLLER = "controller"
    ALARM = "alarm"


SIGNAL_FAMILIES = frozenset({Family.SENSOR, Family.COMMAND, Family.PROGRAM})
RUNNING_FAMILIES = frozenset({Family.ACTUATOR, Family.UNIT, Family.CONTROLLER})
LINKS = ("parents", "children", "alarms", "inputs")


@dataclass(frozen=True, slots=True)
class Device:
    """A device with its links to others and the history of each of its elements."""

    alias: Name
    type: Name
    front_end: Name
    description: str = ""
    master: Name | None = None
    parents: tuple[Name, ...] = ()
    children: tuple[Name, ...] = ()
    alarms: tuple[Name, ...] = ()
    inputs: tuple[Name, ...] = ()
    """The devices whose state this one's logic reads."""
    interlock: Interlock | None = None
    elements: dict[str, History] = field(default_factory=dict)
    unit: str = ""
    invalid: bool | tuple[str, ...] = False
    """True, or the elements that carry WinCC OA's invalid flag."""
    masked: bool = False
    subsystem: str = ""
    limits: tuple[FiniteFloat | None, FiniteFloat | None] = (None, None)
    """The low and the high limit of its value."""

    def renamed(self, rename: Callable[[str], str]) -> "Device":
        """Returns a copy in which every name of a device or a front-end has gone through `rename`."""
        return replace(
            self,
            alias=rename(self.alias),
            front_end=rename(self.front_end),
            master=self.master and rename(self.master),
            parents=tuple(map(rename, self.parents)),
            children=tuple(map(rename, self.children)),
            alarms=tuple(map(rename, self.alarms)),
            inputs=tuple(map(rename, self.inputs)),
        )


@dataclass(frozen=True, slots=True)
class FrontEnd:
    """A PLC, and the state of the link to it."""

    name: Name
    status: int | None = None
    """0 is healthy, any other code is a fault, and None is not known."""
    since: AwareDatetime | None = None
    clock_ok: bool = True
    devices: int | None = None
    """How many it serves, where the snapshot does not hold them all."""


@dataclass(frozen=True, slots=True)
class SourceReading:
    """How one of several systems answered. Each has a clock and an age of its own."""

    address: str
    system: str = ""
    """The name of the system. It is empty if the source has never answered."""
    is_live: bool = False
    taken_at: AwareDatetime | None = None
    """The time of the reading by the source's own clock, or None if it gave no answer."""
    clock_offset: timedelta = timedelta()
    """How far a live source's clock is ahead of this console's."""
    outdated_by: timedelta | None = None
    """The age of a recording that is too old to stand beside the other sources."""
    is_simulated: bool = False

    @property
    def title(self) -> str:
        return f"{self.system} ({self.address})" if self.system else self.address


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What was read of a plant: all of it, a survey of its troubles, or the devices of one question."""

    system: str
    taken_at: datetime
    front_ends: Mapping[str, FrontEnd] = field(default_factory=dict)
    devices: Mapping[str, Device] = field(default_factory=dict)
    unread: Mapping[str, str] = field(default_factory=dict)
    """What was asked for and not given, with the reason."""
    is_simulated: bool = False
    has_hierarchy: bool = True
    """False if the source cannot look up links, so that a device with none may still have some."""
    covers: str | None = None
    """The one device that this was taken for, if it says nothing of the rest of the plant."""
    sources: Mapping[str, SourceReading] = field(default_factory=dict)
    """Each source by its address, where the plant is several. One that failed is in `unread` too."""

    @property
    def failed_sources(self) -> list[str]:
        return [address for address, each in self.sources.items() if each.taken_at is None]

    @cached_property
    def is_survey(self) -> bool:
        """Whether it holds the devices in trouble, and leaves out others that were found quiet."""
        held = len(self.devices.keys() | self.unread.keys() - self.sources.keys())
        return sum(self.served.values()) > held and not self.covers

    def source_of(self, name: str) -> SourceReading | None:
        """Returns the source of a device or a front-end, where there are several."""
        system = name.partition(":")[0]
        return next((each for each in self.sources.values() if each.system == system), None)

    def outdated_by(self, name: str) -> timedelta | None:
        """Returns the age of the recording that holds a device or a front-end, if it is too old."""
        source = self.source_of(name) if self.sources else None
        return source.outdated_by if source else None

    def now_of(self, name: str) -> datetime:
        """Returns the present moment for a device or a front-end, by the clock of its own source."""
        source = self.source_of(name) if self.sources else None
        return source.taken_at if source and source.taken_at else self.taken_at

    def devices_of(self, front_end: str) -> list[str]:
        return list(self._by_front_end.get(front_end, ()))

    def sharing_links_of(self, other: "Snapshot") -> "Snapshot":
        """Takes over the link tables of a snapshot with the same devices and links, and returns itself.

        Building them again for a copy that differs only in its values is slow on a large plant.
        """
        for table in ("subordinates", "superiors", "readers", "alarm_owners"):
            vars(self)[table] = getattr(other, table)
        return self

    def with_more(self, later: "Snapshot") -> "Snapshot":
        """Merges in a later reading. A front-end or a source that failed in either stays failed."""
        failed = {name: each for name, each in self.front_ends.items() if each.status}
        merged = {**self.front_ends, **later.front_ends, **failed}
        for name, each in (*self.front_ends.items(), *later.front_ends.items()):
            if each.devices is not None:
                merged[name] = replace(merged[name], devices=each.devices)
        failed_sources = {address: self.sources[address] for address in self.failed_sources}
        return replace(
            self,
            sources={**self.sources, **later.sources, **failed_sources},
            taken_at=max(self.taken_at, later.taken_at),
            front_ends=merged,
            devices={**self.devices, **later.devices},
            unread={**self.unread, **later.unread},
            is_simulated=self.is_simulated or later.is_simulated,
            has_hierarchy=self.has_hierarchy and later.has_hierarchy,
        )

    def renamed(self, rename: Callable[[str], str]) -> "Snapshot":
        return replace(
            self,
            front_ends={
                rename(name): replace(each, name=rename(name))
                for name, each in self.front_ends.items()
            },
            devices={
                rename(alias): device.renamed(rename) for alias, device in self.devices.items()
            },
            unread={rename(alias): reason for alias, reason in self.unread.items()},
        )

    def linked(self, alias: str, link: str) -> list[str]:
        """Returns the names that a device gives under `link`, which is `master` or one of `LINKS`."""
        found = getattr(self.devices[alias], link) if alias in self.devices else None
        return [found] if isinstance(found, str) else list(found or ())

    @cached_property
    def served(self) -> Mapping[str, int]:
        """How many devices each front-end has, in the snapshot or beyond it."""
        return {
            name: each.devices or len(self._by_front_end.get(name, ()))
            for name, each in self.front_ends.items()
        }

    @property
    def used_front_ends(self) -> list[str]:
        """The names of the front-ends that the devices give, whether or not their status is known."""
        return list(self._by_front_end)

    @cached_property
    def _by_front_end(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for alias, device in self.devices.items():
            found[device.front_end].append(alias)
        return dict(found)

    @cached_property
    def subordinates(self) -> Mapping[str, list[str]]:
        """The devices that name each one as master or parent: a link may be given at one end only."""
        found = defaultdict(list)
        for alias, device in self.devices.items():
            for superior in (device.master, *device.parents):
                if superior:
                    found[superior].append(alias)
        return dict(found)

    @cached_property
    def superiors(self) -> Mapping[str, list[str]]:
        """The devices that name each one as a child."""
        found = defaultdict(list)
        for alias, device in self.devices.items():
            for child in device.children:
                found[child].append(alias)
        return dict(found)

    @cached_property
    def readers(self) -> Mapping[str, list[str]]:
        """The devices that name each one among their inputs."""
        found = defaultdict(list)
        for alias, device in self.devices.items():
            for source in device.inputs:
                found[source].append(alias)
        return dict(found)

    @cached_property
    def alarm_owners(self) -> Mapping[str, list[str]]:
        """The devices that name each one among their alarms."""
        found = defaultdict(list)
        for alias, device in self.devices.items():
            for alarm in device.alarms:
                found[alarm].append(alias)
        return dict(found)


class TroubleTest(NamedTuple):
    """A device is in trouble if `element & mask != normal`. An empty `type` is any."""

    type: str
    element: str
    mask: int
    normal: int
