"""Reads the rows of the on-call list into duties, and says what it could not use."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from unicos_assistant.adapters.tables.dates import MONTH_NAME, DateOrder
from unicos_assistant.adapters.tables.files import bytes_of
from unicos_assistant.adapters.tables.grid import STRUCK, Row
from unicos_assistant.adapters.tables.headings import normal_heading
from unicos_assistant.adapters.tables.reading import read_tables
from unicos_assistant.adapters.tables.remarks import RemarkKind, quoted
from unicos_assistant.adapters.tables.spelling import unaccented
from unicos_assistant.adapters.tables.table import Column, Table, is_commented_out
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.messages import Contact
from unicos_assistant.domain.text import msg, msg_plural
from unicos_assistant.domain.wording import listed
from unicos_assistant.services.messages.roster import cells
from unicos_assistant.services.messages.roster.blanks import DATE_FIELDS, Record, readings
from unicos_assistant.services.messages.roster.columns import (
    ANOTHER_PERSON,
    FREE_TEXT,
    IRRELEVANT,
    LAYOUT,
    rank_of,
)
from unicos_assistant.services.messages.roster.duties import Duty
from unicos_assistant.services.messages.roster.periods import scope_of
from unicos_assistant.services.messages.roster.schedules import Schedules

MAX_BYTES = 10 * 10**6
MAX_ROWS = 20_000
NO_NUMBER = msg("no number listed")
_NAMES_A_PERIOD = re.compile(
    r"^(?!.*(?:export|generat|print|updat|mis a jour|version))"
    rf".*\b(?:valid|valable|until|jusqu|(?:week|semaine) \d+|{MONTH_NAME} 20\d\d)\b"
)
_DITTO = re.compile(r"(?i)idem|ditto|id\.|''|[\"\u3003\u201d]")
_UNNAMED_SHEET = re.compile(r"(?i)(?:sheet|feuil(?:le)?|tabelle) ?\d*")


@dataclass(frozen=True)
class Roster:
    """The duties of an on-call list, and what could not be used in it."""

    duties: list[Duty] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Sentences on the file and its columns, which bear on every answer."""
    faults: list[str] = field(default_factory=list)
    """Sentences on single rows."""


def read_roster(path: Path, order: DateOrder | None) -> Roster:
    """Reads the list.

    A bad file gives a warning and no error, and a bad row hides no other phone number.
    """
    try:
        read = read_tables(bytes_of(path, MAX_BYTES), LAYOUT)
        if sum(len(table.rows) for table in read.tables) > MAX_ROWS:
            raise BadInputError(msg("more than the limit of {limit:,} rows", limit=MAX_ROWS))
    except BadInputError as error:
        return Roster(warnings=[msg("{subject}: {reason}.", subject=path, reason=error)])
    roster = Roster()
    for remark in read.remarks:
        if remark.is_loss:
            kept = roster.warnings if remark.kind is RemarkKind.UNUSED_SHEET else roster.faults
            kept.append(msg("{subject}: {reason}.", subject=path.name, reason=remark.text))
    if not any(table.rows for table in read.tables):
        roster.warnings.append(msg("{file} has no rows under its headings.", file=path.name))
    has_several_sheets = len({table.sheet.name for table in read.tables}) > 1
    for table in read.tables:
        _TableReader(path.name, table, roster, has_several_sheets).read(order)
    return roster


class _TableReader:
    """Adds one table's duties and faults to the roster."""

    def __init__(
        self, file_name: str, table: Table, roster: Roster, has_several_sheets: bool
    ) -> None:
        self._file_name, self._table, self._roster = file_name, table, roster
        self._has_several_sheets = has_several_sheets
        phones = table.columns_of("phone")
        others = (
            each.index
            for each in table.columns
            if each.index > phones[0].index
            and not each.match
            and ANOTHER_PERSON.search(normal_heading(each.heading))
        )
        limit = next(others, math.inf)
        self._own_phones = [each for each in phones if each.index < limit]
        self._other_phones = [each for each in phones if each.index > limit]
        self._phones = {
            table.value(row, "name"): phone for row in table.rows if (phone := self._phone(row))
        }

    def read(self, order: DateOrder | None) -> None:
        records = [
            self._with_sheet_name(each) for each in readings(self._table, list(self._records()))
        ]
        schedules = Schedules(self._table, records, order, self._sentence)
        others = [
            column
            for column in self._table.unused_columns
            if column not in schedules.day_columns
            and not IRRELEVANT.fullmatch(normal_heading(column.heading))
        ]
        unknown = [each for each in others if not FREE_TEXT.fullmatch(normal_heading(each.heading))]
        self._warn_of_columns(unknown)
        if not any(record.part(DATE_FIELDS) for record in records):
            self._roster.warnings.extend(
                msg(
                    "{file}: the title {title} may limit when the list applies.",
                    file=self._file_name,
                    title=quoted(title),
                )
                for title in self._table.titles
                if _NAMES_A_PERIOD.search(unaccented(title))
            )
        for record in records:
            self._roster.duties.append(
                self._duty(record, schedules, [*others, *self._other_phones], unknown)
            )
        self._roster.faults.extend(schedules.faults)

    def _records(self) -> Iterator[Record]:
        table, under = self._table, ""
        starts_with_chat = any(column.index == 0 for column in table.columns_of("chat"))
        above: dict[str, str] = {}
        for row in table.rows:
            if is_commented_out(row) and not starts_with_chat:
                continue
            written = {
                each.name: text for each in LAYOUT.fields if (text := table.value(row, each.name))
            }
            above = {
                name: above.get(name, text) if _DITTO.fullmatch(text) else text
                for name, text in written.items()
            }
            record = Record(row, above)
            if fault := self._fault(record):
                self._roster.faults.append(
                    self._sentence(record, msg("{fault}, so the row was not used", fault=fault))
                )
                under = row.text if len(row.cells) == 1 else under
            elif under and not self._is_explained(under, record):
                doubt = msg(
                    "it stands under the line {line}, which may limit it", line=quoted(under)
                )
                yield replace(record, doubts=(doubt,))
            else:
                yield record

    def _fault(self, record: Record) -> str:
        if self._table.surplus(record.row):
            return msg("it has more cells than there are headings")
        if any(STRUCK in record[name] for name in ("name", "phone", "subsystem")):
            return msg("part of it is struck out")
        if (
            len(record.row.cells) == 1
            or not re.search(r"[^\W\d]", record["name"])
            or record["name"][0] == "#"
        ):
            return msg("it needs a name and a phone number")
        return ""

    @staticmethod
    def _is_explained(line: str, record: Record) -> bool:
        """Whether the row itself says what a line above it, such as `January` or `Cooling`, may say."""
        return bool(record.part(DATE_FIELDS) if cells.is_about_time(line) else record["subsystem"])

    def _with_sheet_name(self, record: Record) -> Record:
        """Uses the sheet's name as a subsystem or a doubt, since it may be all that tells its rows from
        others.
        """
        name = self._table.sheet.name
        if not self._has_several_sheets or self._is_explained(name, record):
            return record
        if _UNNAMED_SHEET.fullmatch(name) and record.part(DATE_FIELDS):
            return record
        if cells.is_about_time(name) or _UNNAMED_SHEET.fullmatch(name):
            doubt = msg("the list has several sheets, and this row does not say when it applies")
            return replace(record, doubts=(*record.doubts, doubt))
        return replace(record, cells=record.cells | {"subsystem": name})

    def _warn_of_columns(self, unknown: list[Column]) -> None:
        if unknown:
            names = listed([each.label for each in unknown], 8)
            self._roster.warnings.append(
                msg_plural(
                    "{file}: the column {names} is not understood, and may limit who is on duty.",
                    "{file}: the columns {names} are not understood, and may limit who is on duty.",
                    len(unknown),
                    file=self._file_name,
                    names=names,
                )
            )
        self._roster.warnings.extend(
            msg("{subject}: {reason}.", subject=self._file_name, reason=remark.text)
            for remark in self._table.column_remarks()
            if remark.kind is RemarkKind.LOOSE_HEADING
        )

    def _duty(
        self, record: Record, schedules: Schedules, others: list[Column], unknown: list[Column]
    ) -> Duty:
        name = " ".join(f"{record['first name']} {record['name']}".split())
        phone = self._phone(record.row) or self._phones.get(record["name"], NO_NUMBER)
        if _DITTO.fullmatch(phone):
            phone = record["phone"]
        notes, doubts = [self._sentence(record, each) for each in record.notes], []
        for column in others:
            text = record.row.at(column.index)
            cell = quoted(text, 200) if text else msg("nothing")
            is_mark = column in unknown and cells.yes_or_no(text) is False
            if is_mark or (text and cells.is_about_time(f"{column.heading} {text}")):
                doubts.append(
                    msg(
                        "{name} has {cell} under {column}, which may limit the duty",
                        name=name,
                        cell=cell,
                        column=column.label,
                    )
                )
            elif text:
                notes.append(
                    msg(
                        "{name} has {cell} under {column}.",
                        name=name,
                        cell=cell,
                        column=column.label,
                    )
                )
        if record["rank"] and rank_of(record["rank"]) is None:
            notes.append(
                msg(
                    "{name} has {cell} under {column}.",
                    name=name,
                    cell=quoted(record["rank"]),
                    column=quoted(self._table.headings("rank")[0]),
                )
            )
        zone = None
        with suppress(BadInputError):  # `turns` makes a doubt of it.
            zone = schedules.periods.zone(record)
        return Duty(
            Contact(record["subsystem"], name, phone, record["chat"]),
            schedules.turns(replace(record, doubts=(*record.doubts, *doubts))),
            zone,
            rank_of(record["rank"]) or 1,
            tuple(notes),
            tuple(record.row.at(column.index) for column in unknown),
            scope_of(record),
            schedules.periods.period(record),
        )

    def _phone(self, row: Row) -> str:
        numbers = (row.at(column.index) for column in self._own_phones)
        return " / ".join(dict.fromkeys(filter(None, numbers)))

    def _sentence(self, record: Record, clause: str) -> str:
        return msg(
            "{file}, {place}: {clause}.",
            file=self._file_name,
            place=self._table.sheet.place(record.row),
            clause=clause,
        )
