"""The typed blocks that follow an answer's conclusion.

Every view can show every kind of block, so a new kind of answer needs no view code. A block's text may
be a `Message`, which the view puts into the answer's language. Each block's `kind` names it in JSON.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import marked_unverified

if TYPE_CHECKING:  # These modules define answers, which are made of blocks.
    from unicos_assistant.domain.anomalies import Series
    from unicos_assistant.domain.code import CodeLocation
    from unicos_assistant.domain.decoding import Reading
    from unicos_assistant.domain.knowledge import Hit
    from unicos_assistant.domain.messages import Contact, Draft, OutboxMessage


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"

    text: str
    style: Literal["plain", "muted", "small"] = "plain"


@dataclass(frozen=True)
class BulletList:
    kind: ClassVar[str] = "bullet_list"

    heading: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """One named item of a list, such as a device with its state."""

    kind: ClassVar[str] = "entry"

    name: str
    text: str = ""
    note: str = ""
    severity: Severity | None = None
    location: CodeLocation | None = None
    """A line of code that the panel offers to open."""


@dataclass(frozen=True)
class Section:
    """Other blocks under a heading, which the panel can fold. Without a heading it only groups them."""

    kind: ClassVar[str] = "section"

    heading: str
    blocks: Sequence[Block]
    """Use a `MappedSequence` where there can be thousands."""
    card_heading: str = ""
    """What the fold says, if not the heading with the number of blocks."""
    is_open: bool = True
    is_foldable: bool = True
    """If it is not, the panel shows the blocks with no heading."""
    page_size: int = 8
    """How many blocks the panel shows before it offers more."""
    text_limit: int | None = None
    """How many blocks plain text shows. With 0 it leaves the section out."""
    overflow: str = ""
    """What plain text says of the blocks past the limit, if not their number."""

    @property
    def fold_title(self) -> str:
        counted = msg("{heading} ({count:,})", heading=self.heading, count=len(self.blocks))
        return self.card_heading or counted


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    severity: Severity = Severity.NORMAL
    device: str | None = None
    """The device that the row is about, which a view may offer to diagnose."""


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"

    heading: str
    columns: tuple[str, ...]
    """The headings of the columns. A table may have none."""
    rows: tuple[Row, ...]
    omitted: int = 0
    """How many further rows were left out."""

    @property
    def omission_note(self) -> str:
        return msg("and {count:,} more", count=self.omitted) if self.omitted else ""


@dataclass(frozen=True)
class Choices:
    """Questions that can be asked next, by a click where the view allows it."""

    kind: ClassVar[str] = "choices"

    heading: str
    questions: tuple[str, ...]


@dataclass(frozen=True)
class TimedEvent:
    """What one device did and when, in a timeline or a chain."""

    device: str
    text: str
    at: datetime | None
    evidence: str = ""
    is_unverified: bool = False
    is_order_uncertain: bool = False

    @property
    def marked_text(self) -> str:
        return marked_unverified(self.text) if self.is_unverified else self.text


@dataclass(frozen=True)
class Timeline:
    """Events in the order in which they happened."""

    kind: ClassVar[str] = "timeline"

    events: Sequence[TimedEvent]
    now: datetime
    """A time on another day than this is shown with its date."""
    text_limit: int | None = None


@dataclass(frozen=True)
class Chain:
    """Events of which each led to the next."""

    kind: ClassVar[str] = "chain"

    heading: str
    events: Sequence[TimedEvent]
    now: datetime
    card_heading: str = ""
    """A heading for the panel, where the first node already names the device."""
    next_check: str = ""
    text_limit: int | None = None


class ItemState(StrEnum):
    """How far an item of a checklist has come, which decides its sign."""

    LISTED = "listed"
    PENDING = "pending"
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    FAILED = "failed"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class ChecklistItem:
    text: str
    state: ItemState = ItemState.LISTED
    status: str = ""
    """The state in words, so that the sign is never the only cue."""
    detail: str = ""
    depth: int = 0


@dataclass(frozen=True)
class Checklist:
    kind: ClassVar[str] = "checklist"

    items: tuple[ChecklistItem, ...]
    introduction: str = ""
    obstacles: tuple[str, ...] = ()
    """Why the steps cannot be run."""
    confirmation: str = ""
    """How to confirm it without the panel's button."""
    is_running: bool = False
    """If so, the panel puts its buttons above the items, where they never move."""


@dataclass(frozen=True, eq=False)
class Trend:
    """A signal's history, with the period that was asked about marked in it."""

    kind: ClassVar[str] = "trend"

    name: str
    series: Series
    window: Period
    now: datetime
    unit: str = ""
    since: datetime | None = None
    """A moment to mark, such as the start of an anomaly."""
    title: str = ""
    text: str = ""
    note: str = ""


@dataclass(frozen=True)
class QuotedText:
    text: str
    signature: str = ""
    is_match: bool = True
    """False for an entry that is quoted only because it is in the same thread."""


@dataclass(frozen=True)
class Quotation:
    """Text quoted as it was written, with where it comes from."""

    kind: ClassVar[str] = "quotation"

    title: str
    texts: tuple[QuotedText, ...]
    note: str = ""
    number: int | None = None
    hit: Hit | None = None
    """The passage that the panel offers to open."""

    @property
    def whole_text(self) -> str:
        """All of the texts, each entry of a thread under its signature."""
        if len(self.texts) == 1 and not self.texts[0].signature:
            return self.texts[0].text
        return "\n\n".join(f"[{each.signature}]\n{each.text}" for each in self.texts)


@dataclass(frozen=True, eq=False)
class Figure:
    """A picture. Plain text and JSON give only its caption."""

    kind: ClassVar[str] = "figure"

    picture: Picture
    caption: str = ""


@dataclass(frozen=True, eq=False)
class WidgetPicture:
    """A picture of UNICOS widgets, with what each one's parts mean."""

    kind: ClassVar[str] = "widget_picture"

    picture: Picture
    readings: tuple[Reading, ...]


@dataclass(frozen=True)
class SourceCode:
    """A piece of code, or with no `text` a reference to one."""

    kind: ClassVar[str] = "source_code"

    text: str = ""
    name: str = ""
    location: CodeLocation | None = None
    reference: str = ""
    """The line that introduces it where its file cannot be opened by a click."""


@dataclass(frozen=True)
class Branch:
    """One value that code can write, and the condition under which it does."""

    value: str
    condition: str
    written_at: CodeLocation
    chosen_at: CodeLocation
    is_taken: bool


@dataclass(frozen=True)
class CodeOutput:
    """One thing that code writes to, with all that decides its value."""

    name: str
    group: str
    """The panel can show one group at a time."""
    sources: tuple[str, ...]
    branches: Sequence[Branch]
    present_value: str = ""
    """A sentence on what the code gives now."""
    comparison: tuple[tuple[str, str], ...] = ()
    """The same facts as columns, each a heading and its text."""
    priority: int = 0
    """The panel shows the highest first."""


@dataclass(frozen=True)
class DataFlow:
    """How values flow through code to its outputs."""

    kind: ClassVar[str] = "data_flow"

    outputs: tuple[CodeOutput, ...]
    notes: tuple[str, ...] = ()
    live_values: Mapping[str, str] = field(default_factory=dict)
    call_chain: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class ContactList:
    """People to call, the first choice first."""

    kind: ClassVar[str] = "contact_list"

    contacts: tuple[Contact, ...]


@dataclass(frozen=True)
class DraftForm:
    """A message that has not been sent, which the panel lets the operator edit."""

    kind: ClassVar[str] = "draft_form"

    draft: Draft
    destination: str


@dataclass(frozen=True)
class DeliveryReport:
    """What became of a confirmed message, with the replies to it."""

    kind: ClassVar[str] = "delivery_report"

    message: OutboxMessage


Block: TypeAlias = (
    Paragraph
    | BulletList
    | Entry
    | Section
    | Table
    | Choices
    | Timeline
    | Chain
    | Checklist
    | Trend
    | Quotation
    | Figure
    | WidgetPicture
    | SourceCode
    | DataFlow
    | ContactList
    | DraftForm
    | DeliveryReport
)
