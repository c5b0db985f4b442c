"""Lists what was written during a shift: the logbook's entries, and this console's messages."""

import threading
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.errors import AssistantError, CouldNotLookError
from unicos_assistant.domain.knowledge import Collection, Filters, IndexObserver
from unicos_assistant.domain.messages import Delivery, Purpose
from unicos_assistant.domain.reports import ReportLine
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import (
    msg,
    msg_context,
)
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import age, listed, local_time
from unicos_assistant.services.library.library import Library
from unicos_assistant.services.library.searcher import MAX_HITS, Searcher

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_INDEXING_SECONDS = 30
_PURPOSE_WORDS = {
    Purpose.CALL: msg_context("handover", "call"),
    Purpose.ENTRY: msg_context("handover", "entry"),
}
_DELIVERY_WORDS = {
    Delivery.QUEUED: msg_context("handover", "queued"),
    Delivery.SENT: msg_context("handover", "sent"),
    Delivery.FAILED: msg_context("handover", "failed"),
    Delivery.UNCONFIRMED: msg_context("handover", "unconfirmed"),
}


@dataclass(frozen=True)
class Entries:
    """The lines on what was written, after any lines on what could not be read."""

    lines: tuple[ReportLine, ...]
    has_logbook: bool
    gaps: tuple[str, ...]
    """Sentences for the headline, which say why entries may be missing."""


def entries_of(services: "Services", period: Period) -> Entries:
    """Brings the logbook's index up to date, and lists the period's entries and calls."""
    lines: list[ReportLine] = []
    problems: list[ReportLine] = []
    gap, has_logbook = "", True
    try:
        has_logbook = bool(services.library.holdings(Collection.LOGBOOK).roots)
        if has_logbook:
            gap, problems = _update_index(services.library)
            lines, is_whole = _logbook_lines(services.searcher, period)
            if not (is_whole or gap):
                gap = msg("Only the newest {count} logbook entries are listed.", count=MAX_HITS)
    except AssistantError as error:
        gap = msg("The logbook could not be read.")
        problems.append(ReportLine(msg("Logbook"), str(error), Severity.UNKNOWN))
    gaps = [gap] if gap else []
    try:
        lines += _message_lines(services.outbox, period, {line.text for line in lines})
    except AssistantError as error:
        gaps.append(msg("This console's messages could not be read."))
        problems.append(ReportLine(msg("Outbox"), str(error), Severity.UNKNOWN))
    lines.sort(key=lambda line: line.since.timestamp() if line.since else 0)
    return Entries((*problems, *lines), has_logbook, tuple(gaps))


def _update_index(library: Library) -> tuple[str, list[ReportLine]]:
    """Updates the logbook's index, and returns a sentence on any gap and lines on what was skipped.

    A site's index may be read-only or busy, and then its age is all that can be given.
    """
    watcher = IndexObserver(stop=(stop := threading.Event()))
    timer = threading.Timer(_INDEXING_SECONDS, stop.set)
    timer.start()
    try:
        indexing = library.index(Collection.LOGBOOK, watcher=watcher)
        reasons, is_current = indexing.skipped, not indexing.could_not_look
    except AssistantError as error:
        reasons, is_current = {msg("Logbook"): str(error)}, False
    finally:
        timer.cancel()
        timer.join()
    if is_current:
        lines = [ReportLine(path, reason, Severity.NOTICE) for path, reason in reasons.items()]
        return "", lines
    published = library.holdings(Collection.LOGBOOK).published
    if published is None:
        gap = msg("The logbook has not been indexed yet.")
    else:
        elapsed = age(datetime.now().astimezone() - published)
        gap = msg(
            "Newer logbook entries may be missing: its index was made at {time}, {age}.",
            time=local_time(published),
            age=elapsed,
        )
    return gap, [
        ReportLine(listed(list(reasons), 2), next(iter(reasons.values()), gap), Severity.UNKNOWN)
    ]


def _logbook_lines(searcher: Searcher, period: Period) -> tuple[list[ReportLine], bool]:
    """Returns the period's entries, and whether they are all of them."""
    found = searcher.search("", [Collection.LOGBOOK], top=MAX_HITS, filters=Filters(period))
    if found.could_not_look:
        raise CouldNotLookError(found.advice)
    entries = {
        each
        for hit in found.hits
        for each in hit.thread or [hit.passage]
        if each.at and period.holds(each.at)
    }
    lines = [
        ReportLine(
            each.author or msg_context("handover", "Entry"), each.text.split("\n")[0], since=each.at
        )
        for each in entries
    ]
    return lines, len(found.hits) < MAX_HITS


def _message_lines(outbox: Outbox, period: Period, indexed_subjects: set[str]) -> list[ReportLine]:
    """Returns this console's calls, and those of its entries that the index does not hold yet."""
    return [
        ReportLine(
            each.draft.author,
            msg(
                "{subject} ({purpose}, {delivery})",
                subject=each.draft.subject,
                purpose=_PURPOSE_WORDS[each.draft.purpose],
                delivery=_DELIVERY_WORDS[each.state],
            ),
            each.state.severity,
            each.confirmed_at,
        )
        for each in outbox.since(period.start)
        if period.holds(each.confirmed_at)
        and (each.draft.purpose is Purpose.CALL or each.draft.subject not in indexed_subjects)
    ]
