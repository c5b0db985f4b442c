"""What was written during a shift: the logbook's entries, and this console's messages."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from unicos_assistant.adapters.storage.outbox import Outbox
from unicos_assistant.domain.errors import AssistantError, CouldNotLookError
from unicos_assistant.domain.knowledge import Collection, Filters, Watcher
from unicos_assistant.domain.messages import Purpose
from unicos_assistant.domain.reports import Line
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.times import Period
from unicos_assistant.domain.wording import age, listed, local_time
from unicos_assistant.services.library.library import Library
from unicos_assistant.services.library.searcher import MAX_HITS, Searcher

_INDEXING_SECONDS = 30


@dataclass(frozen=True)
class Written:
    lines: tuple[Line, ...] = ()
    has_logbook: bool = True
    gap: str = ""
    """A sentence for the headline, if entries may be missing."""


def written(searcher: Callable[[], Searcher], outbox: Outbox, period: Period) -> Written:
    """Bring the logbook's index up to date, and list the period's entries and calls."""
    lines: list[Line] = []
    problems: list[Line] = []
    gap, has_logbook = "", True
    try:
        library = searcher().library
        has_logbook = bool(library.holdings(Collection.LOGBOOK).roots)
        if has_logbook:
            gap, problems = _update_index(library)
            lines, is_whole = _entries(searcher(), period)
            if not (is_whole or gap):
                gap = f"Only the newest {MAX_HITS} logbook entries are listed."
    except AssistantError as error:
        gap = "The logbook could not be read."
        problems.append(Line("Logbook", str(error), Severity.UNKNOWN))
    try:
        lines += _messages(outbox, period, {line.text for line in lines})
    except AssistantError as error:
        gap = f"{gap} This console's messages could not be read.".strip()
        problems.append(Line("Outbox", str(error), Severity.UNKNOWN))
    lines.sort(key=lambda line: line.since.timestamp() if line.since else 0)
    return Written((*problems, *lines), has_logbook, gap)


def _update_index(library: Library) -> tuple[str, list[Line]]:
    """A site's index may be read-only or busy, and then its age is all that can be given."""
    watcher = Watcher(stop=(stop := threading.Event()))
    timer = threading.Timer(_INDEXING_SECONDS, stop.set)
    timer.start()
    try:
        indexing = library.index(Collection.LOGBOOK, watcher=watcher)
        reasons, is_current = indexing.skipped, not indexing.could_not_look
    except AssistantError as error:
        reasons, is_current = {"Logbook": str(error)}, False
    finally:
        timer.cancel()
        timer.join()
    if is_current:
        lines = [Line(path, reason, Severity.NOTICE) for path, reason in reasons.items()]
        return "", lines
    published = library.holdings(Collection.LOGBOOK).published
    if published is None:
        gap = "The logbook has not been indexed yet."
    else:
        elapsed = age(datetime.now().astimezone() - published)
        gap = (
            f"Newer logbook entries may be missing: its index was made at "
            f"{local_time(published)}, {elapsed}."
        )
    return gap, [
        Line(listed(list(reasons), 2), next(iter(reasons.values()), gap), Severity.UNKNOWN)
    ]


def _entries(searcher: Searcher, period: Period) -> tuple[list[Line], bool]:
    """The entries, and whether they are all of the period's."""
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
        Line(each.author or "Entry", each.text.split("\n")[0], since=each.at) for each in entries
    ]
    return lines, len(found.hits) < MAX_HITS


def _messages(outbox: Outbox, period: Period, indexed_subjects: set[str]) -> list[Line]:
    return [
        Line(
            each.draft.author,
            f"{each.draft.subject} ({each.draft.purpose}, {each.state})",
            each.state.severity,
            each.confirmed_at,
        )
        for each in outbox.since(period.start)
        if each.draft.purpose is Purpose.CALL or each.draft.subject not in indexed_subjects
    ]
