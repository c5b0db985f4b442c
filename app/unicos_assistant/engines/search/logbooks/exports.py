"""Turns a logbook that was exported as a table into entries. Columns are known by their headings."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta, tzinfo

from unicos_assistant.adapters.tables.dates import DateOrder, is_date, order_shown_by, parse_time
from unicos_assistant.adapters.tables.grid import Row, column_letters
from unicos_assistant.adapters.tables.headings import Field, Layout, normal_heading
from unicos_assistant.adapters.tables.table import Table
from unicos_assistant.adapters.tables.zones import zone_in
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.search.documents.web import html_text
from unicos_assistant.engines.search.logbooks.entries import Entry, is_blank

_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?: ?[:h.] ?(?P<minute>\d\d)|h|(?= ?[ap]m)|(?P<joined>(?<=\d\d)\d\d$))"
    r"(?P<rest>(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,4})?(?:[+-][\d:]+)?)",
    re.IGNORECASE,
)
_DAY_FRACTION = re.compile(r"0[.,]\d{3,}")
_OWN = r"(?:entry|log|event|record|message|created|creation|posted|logged)"
_ANOTHER_DATE = (
    r"modif|updat|edit|chang|\bmaj\b|mise a jour|\bdue\b|deadline|echeance|limite|next|prochain"
    r"|expir|plan|prevu|schedul|target|clos|resol|\bend\b|\bfin\b|until|export|review|follow|calib"
)
_MAY_BE_TIME = re.compile(r"^(?!.*\b(?:down|up|lost|repair|run|elapsed)\b).*\b(?:time|heure)\b")
_TEXT = r"(?:text|texte|body|message|content|contenu)"


def _is_time(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text) or _DAY_FRACTION.fullmatch(text)) or is_date(text)


LAYOUT = Layout(
    (
        Field(
            "date",
            (
                r"date(?: and| et)? ?(?:time|heure)|time ?stamp|horodat\w+",
                r"date|datum|day|jour|when",
                rf"{_OWN} (?:at|on|(?:date ?)?time(?: ?stamp)?|date)|created|cree le|date de creation",
                r"time|heure|ts|",
                r"start(?: date| time)?|(?:date de )?debut",
            ),
            rf"^(?!.*(?:{_ANOTHER_DATE})).*(?:\bdate|\btime|horodat|\bcreated)",
            is_date,
        ),
        Field(
            "time",
            (
                r"time(?: of day)?|heure|hour|(?:uhr)?zeit|",
                rf"{_OWN} time",
                r"start time|(?:heure de )?debut",
            ),
            fits=_is_time,
        ),
        Field("zone", (r"time ?zone|tz|fuseau(?: horaire)?",)),
        Field(
            "author",
            (
                r"authors?(?: name)?|auteur|(?:written|created|logged|entered) by",
                r"(?:owner|user|operator)(?: ?name)?|operateur|who|by",
            ),
            r"\b(?:author|auteur)$",
        ),
        Field("subject", (r"subject|title|titre|sujet|objet", r"summary"), r" (?:subject|title)$"),
        Field(
            "body",
            (
                rf"{_TEXT}(?: {_TEXT}| value| plain| html)*|(?:log|entry) (?:text|entry)",
                r"description|entry|comments?|commentaires?",
                r"notes?|remarks?|remarques?|details?|observations?",
            ),
            rf" {_TEXT}$",
        ),
        Field(
            "markup",
            (rf"encoding|(?:{_TEXT} )(?:format|type)|format",),
            fits=lambda each: bool(re.fullmatch(r"(?i)(?:text/)?(?:html|plain|text)", each)),
        ),
        Field("key", (r"(?:message|entry|log) ?(?:id|number|no)|m?id", r"number|no|#")),
        Field("parent", (r"in reply to", r"reply to|parent(?: id)?")),
    ),
    is_complete=lambda fields: "date" in fields,
    needs="a date or time column that holds readable dates",
)
_READ_FIELDS = ("author", "subject", "body", "markup", "key", "parent")


def table_entries(
    table: Table, book: str, order: DateOrder | None
) -> tuple[list[Entry], list[str]]:
    """Returns the entries, and what could not be read. Any other column becomes an attribute."""
    if not table.rows:
        return [], ["no entries"]
    texts = (table.value(row, name) for row in table.rows for name in ("date", "time"))
    reader = _RowReader(table, book, order_shown_by(texts, order, table.headings("date")))
    entries = [reader.entry(row) for row in table.rows]
    problems = [f"{fault} {listed(rows, 10)}" for fault, rows in reader.faults.items()]
    return entries, [*problems, *_doubts_about_columns(table, entries)]


def _doubts_about_columns(table: Table, entries: list[Entry]) -> Iterator[str]:
    for column in table.columns_of("date"):
        if column.match and column.match.has_rival:
            yield (
                f"several columns could hold the entry's date, and {column.label} was used; "
                "head the right one Date"
            )
        aside = re.search(r"[(\[](.+)[)\]]", column.heading)
        if aside and normal_heading(aside[0]) and not table.zone("date"):
            yield (
                f"the heading {column.label} names no known time zone, so the console's was used; "
                "write one as UTC or Europe/Zurich"
            )
    if all(each.at is None or each.at.time() == time() for each in entries):
        for column in table.unused_columns:
            has_clocks = any(_CLOCK.fullmatch(row.at(column.index)) for row in table.rows[:20])
            if has_clocks and _MAY_BE_TIME.search(normal_heading(column.heading)):
                yield f"the entries have no time of day; if it is under {column.label}, head that Time"


class _RowReader:
    """Turns the rows of one table into entries, and collects their faults."""

    def __init__(self, table: Table, book: str, order: DateOrder) -> None:
        self._table, self._book, self._order = table, book, order
        self._date_zone, self._time_zone = table.zone("date"), table.zone("time", "date")
        if re.search(r"(?i)local", " ".join(table.headings("time"))):
            self._time_zone = None
        self._columns = {column.index: column for column in table.columns}
        self._last = [column for column in table.columns if column.heading][-1]
        self.faults: dict[str, list[str]] = {}
        """The numbers of the rows that have each fault."""

    def entry(self, row: Row) -> Entry:
        at, used = self._moment(row)
        cells = {name: self._table.value(row, name) for name in _READ_FIELDS}
        surplus = self._table.surplus(row)
        if surplus and self._last.match and self._last.match.field == "body":
            # The text has an unquoted separator in it, and the rest still belongs to it.
            cells["body"] = ", ".join([cells["body"], *surplus])
        elif surplus:
            self._fault("more cells than headings, so some may be under the wrong one, in row", row)
            surplus = []
        if "html" in " ".join([cells["markup"], *self._table.headings("body")]).lower():
            cells["body"] = html_text(cells["body"])
        attributes = []
        for index, text in row.cells.items():
            column = self._columns[index]
            is_read = column.match and column.match.field in (*cells, *used)
            is_in_body = surplus and index > self._last.index
            if not (is_read or is_in_body):
                attributes.append((column.heading or f"Column {column_letters(index)}", text))
        if all(map(is_blank, (cells["subject"], cells["body"], *(text for _, text in attributes)))):
            self._fault("no text in row", row)
        key, parent = (self._reference(cells[name]) for name in ("key", "parent"))
        return Entry(at, cells["author"], cells["subject"], cells["body"], attributes, key, parent)

    def _moment(self, row: Row) -> tuple[datetime | None, tuple[str, ...]]:
        """Returns when the entry was written, and the fields whose cells went into that."""
        day, clock = self._table.value(row, "date"), self._table.value(row, "time")
        try:
            zone = self._zone_of(row)
        except BadInputError:
            self._fault("an unknown time zone, and so no date, in row", row)
            return None, ()
        at = parse_time(day, self._order, zone or self._date_zone, needs_day=True)
        if at is None:
            self._fault("no readable date in row", row)
            return None, ()
        if is_blank(clock) or at.time() != time():
            return at, ("date", "zone")
        zone = zone or self._time_zone
        timed = parse_time(f"{at:%Y-%m-%d} {_clock_text(clock)}", self._order, zone)
        if is_date(clock):
            timed = parse_time(clock, self._order, zone)
        if timed is None or not _is_time(clock):
            self._fault("no readable time of day in row", row)
            return at, ("date", "zone")
        return timed, ("date", "time", "zone")

    def _zone_of(self, row: Row) -> tzinfo | None:
        name = self._table.value(row, "zone")
        if is_blank(name) or name.lower() == "local":
            return None
        if zone := zone_in(name):
            return zone
        raise BadInputError(name)

    def _reference(self, cell: str) -> str:
        return "" if is_blank(cell) else f"{self._book}#{cell.removesuffix('.0')}"

    def _fault(self, fault: str, row: Row) -> None:
        self.faults.setdefault(fault, []).append(str(row.number))


def _clock_text(cell: str) -> str:
    """Writes `14h`, `14.10`, `1410` or a spreadsheet's fraction of a day with a colon."""
    if _DAY_FRACTION.fullmatch(cell):
        return str(timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400)))
    if match := _CLOCK.fullmatch(cell):
        return f"{match['hour']}:{match['minute'] or match['joined'] or '00'}{match['rest']}"
    return cell
