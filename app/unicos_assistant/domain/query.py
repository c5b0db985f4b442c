"""A question as a typed value. Free text is read into one; buttons, commands and tools build their own."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.text import Language, msg
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.widget import Widget
from unicos_assistant.domain.wording import listed


class State(StrEnum):
    """A state that a question can ask about."""

    ON = "on"
    OFF = "off"
    OPEN = "open"
    CLOSED = "closed"
    ACTIVE = "active"
    INACTIVE = "inactive"
    ALARM = "alarm"
    WARNING = "warning"
    TRIPPED = "tripped"
    INTERLOCKED = "interlocked"
    FULL_STOP = "full_stop"
    TEMPORARY_STOP = "temporary_stop"
    START_INTERLOCK = "start_interlock"
    UNACKNOWLEDGED = "unacknowledged"
    ACKNOWLEDGED = "acknowledged"
    AUTO = "auto"
    MANUAL = "manual"
    FORCED = "forced"
    LOCAL = "local"
    SIMULATED = "simulated"
    MASKED = "masked"
    OVERRIDDEN = "overridden"
    IO_ERROR = "io_error"
    POSITION_ERROR = "position_error"
    STALE = "stale"
    FRESH = "fresh"
    OK = "ok"
    FAULTY = "faulty"
    HIGH = "high"
    LOW = "low"


class Operator(StrEnum):
    ABOVE = "above"
    BELOW = "below"
    AT_LEAST = "at_least"
    AT_MOST = "at_most"
    EQUAL = "equal"
    BETWEEN = "between"


class Rank(StrEnum):
    HIGHEST = "highest"
    LOWEST = "lowest"
    OLDEST = "oldest"
    NEWEST = "newest"


class Link(StrEnum):
    MASTER = "master"
    PARENTS = "parents"
    CHILDREN = "children"
    ALARMS = "own_alarms"
    FRONT_END = "front_end"


class Behaviour(StrEnum):
    """A kind of anomaly that a question can ask about."""

    DRIFT = "drift"
    FROZEN = "frozen"
    NOISE = "noise"
    OSCILLATION = "oscillation"
    SPIKE = "spike"
    STEP = "step"
    CHATTER = "chatter"
    FLOOD = "flood"


class Part(StrEnum):
    """A part that a query may have. A capability declares those that it can honour."""

    SUBJECTS = "subjects"
    SCOPE = "scope"
    CAUSE = "cause"
    STATES = "states"
    COMPARISON = "comparison"
    RANK = "rank"
    LINK = "link"
    BEHAVIOURS = "behaviours"
    PERIOD = "period"


class Noun(StrEnum):
    """What a phrase calls its devices, where that changes how a question about them is read."""

    DEVICE = "device"
    MEASUREMENT = "measurement"
    """Such as "the pressures", which asks for their values."""
    THING = "thing"
    """Such as "the tank", which is no device itself and stands for those that mention it."""
    ALARM = "alarm"
    """Plain "alarms" are the active ones, and include the alarm bits of other devices."""
    INTERLOCK = "interlock"


class StateTest(NamedTuple):
    state: State
    is_negated: bool = False


class Quantity(NamedTuple):
    value: float
    unit: str = ""
    """As it was typed; empty if none was."""


@dataclass(frozen=True)
class Selection:
    """The devices or front-ends that one phrase of a question picks out."""

    words: str
    aliases: tuple[str, ...]
    is_group: bool = False
    """Whether the phrase means all of them, as "the pumps" does, and not one, as "the pump" does."""
    is_plural: bool = False
    """Whether the phrase itself is a plural. A question such as "which" can make a group of a singular."""
    is_area: bool = False
    """Whether they are the members of a subsystem that has no device of its own."""
    owners: tuple[str, ...] = ()
    """For a scope: the units, front-ends or devices whose members these are."""
    noun: Noun = Noun.DEVICE
    is_bare_noun: bool = False
    """Whether the phrase is "alarms" or "interlocks", with no word to say which."""
    is_in_one_area: bool = False
    """Whether the devices that fit an ambiguous phrase all belong to the same unit."""

    @classmethod
    def named(cls, name: str) -> "Selection":
        return cls(name, (name,))

    @property
    def is_ambiguous(self) -> bool:
        return len(self.aliases) > 1 and not self.is_group

    @property
    def is_described(self) -> bool:
        """Whether the phrase is a description, and not just the devices' names."""
        return self.words != ", ".join(self.aliases)

    def checked(self) -> tuple[str, ...]:
        """Returns the aliases, or raises `UnclearNameError` if one was meant and several fit."""
        if self.is_ambiguous:
            raise UnclearNameError(
                msg(
                    "“{words}” fits more than one device: {names}.",
                    words=self.words,
                    names=listed(self.aliases, 8),
                ),
                self.aliases,
                self.words,
            )
        return self.aliases


class OwnLevel(StrEnum):
    """What a reading can be compared with though the question gives no number."""

    SET_POINT = "set_point"
    LIMITS = "limits"


@dataclass(frozen=True)
class Comparison:
    """A test of a reading against one or two quantities, another reading, or a level of its own."""

    operator: Operator
    quantities: tuple[Quantity, ...] = ()
    reference: Selection | None = None
    own_level: OwnLevel | None = None
    is_negated: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Query:
    intent: str
    """The name under which the registry lists this kind of question."""
    language: Language = "en"
    subjects: tuple[Selection, ...] = ()
    """With none, the question is about all of its scope, or about the whole plant."""
    scope: Selection | None = None
    """The part of the plant to look in, with all of its members. The subjects lie within it."""
    excluded: tuple[str, ...] = ()
    cause: Selection | None = None
    states: tuple[StateTest, ...] = ()
    any_state: bool = False
    """Whether one of the states is enough, as in "forced or in manual"."""
    comparison: Comparison | None = None
    rank: Rank | None = None
    link: Link | None = None
    behaviours: tuple[Behaviour, ...] = ()
    period: Period | None = None
    """A single moment is a period that ends where it starts."""
    leftover: tuple[str, ...] = ()
    """Words that change the question and fit none of the fields above. No capability accepts any."""
    text: str = ""
    """The words themselves, for a capability whose input is text: a search, a draft or a message."""
    earlier_text: str = ""
    """The words of the question that this one continues, for the same capabilities."""
    points_back: bool = False
    """Whether the text refers to the last answer, as "this" does."""
    capture: Decoding | None = None
    """The decoded picture that the question may be about."""
    last_answer: Answer | None = None
    widget: Widget | None = None
    """The widget whose button asked. If the subject is its alias, that name was read by OCR."""
    may_open_files: bool = False
    """Whether a subject may be the path of a file. Only the user at this console may choose one."""
    has_typed_names: bool = False
    """Whether the subjects are names as a user typed them, which the handler must still look up."""

    @classmethod
    def about(cls, intent: str, *names: str, period: Period | None = None) -> "Query":
        """Builds the query of a button or command. Empty names are left out."""
        subjects = tuple(Selection.named(name) for name in names if name.strip())
        return cls(intent=intent, subjects=subjects, period=period, has_typed_names=True)

    @property
    def parts(self) -> frozenset[Part]:
        """The parts that this query has."""
        return frozenset(part for part in Part if getattr(self, part))

    @property
    def whole_text(self) -> str:
        return f"{self.earlier_text} {self.text}".strip()

    def devices(self) -> tuple[str, ...]:
        """Returns the subjects' aliases, or raises `UnclearNameError` if one of them is ambiguous."""
        aliases = (alias for subject in self.subjects for alias in subject.checked())
        return tuple(dict.fromkeys(aliases))
