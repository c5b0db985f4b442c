"""Reports, anomalies and messages, as words and as JSON."""

import itertools
import textwrap
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from typing import Any

from unicos_assistant.domain.anomalies import Anomalies, Finding
from unicos_assistant.domain.messages import Contact, Delivery, Dispatch, Draft, Message, Proposed
from unicos_assistant.domain.reports import Line, Report
from unicos_assistant.domain.wording import age, counted, listed

_MOST_LINES = 200
_BARS = "▁▂▃▄▅▆▇█"
_SPARK_WIDTH = 48


def iso(moment: datetime | None) -> str | None:
    return moment.astimezone().isoformat(timespec="seconds") if moment else None


def since_words(moment: datetime | None, now: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}, {age(now - moment)}" if moment else ""


def line_words(line: Line, now: datetime) -> str:
    return f"{line.name}: {line.text}" + f" ({since_words(line.since, now)})" * bool(line.since)


def report_lines(report: Report) -> Iterator[str]:
    for part in report.shown_parts:
        yield f"\n{part.heading}"
        yield from [f"   {line_words(each, report.origin.taken_at)}" for each in part.lines] or [
            f"   {part.if_empty}"
        ]


def report_fields(report: Report) -> dict[str, Any]:
    return {
        "alias": report.subject,
        "value": report.value,
        "unit": report.unit or None,
        "parts": {
            part.heading: [asdict(line) | {"since": iso(line.since)} for line in part.lines]
            for part in report.parts
        },
    }


def finding_facts(finding: Finding, anomalies: Anomalies) -> str:
    began = since_words(finding.since, anomalies.origin.taken_at)
    return f"Since {began} · {counted(finding.samples, 'sample')} in the window"


def anomaly_notes(anomalies: Anomalies) -> dict[str, list[str]]:
    reasons: dict[str, list[str]] = {}
    for alias, reason in anomalies.unjudged.items():
        reasons.setdefault(reason, []).append(alias)
    notes = {
        "Most frequent alarms": [
            f"{alias}: {counted(n, 'time')}" for alias, n in anomalies.offenders.items()
        ],
        "Not judged": [f"{listed(aliases)}: {reason}" for reason, aliases in reasons.items()],
    }
    return {heading: lines for heading, lines in notes.items() if lines}


def anomalies_lines(anomalies: Anomalies) -> Iterator[str]:
    yield from [f"Window: {anomalies.window}"] * any(anomalies.window)
    group = None
    for finding in anomalies.findings[:_MOST_LINES]:
        yield from [f"\n{finding.group}"] * (finding.group != group)
        group = finding.group
        yield f"   {finding.alias}, {finding.kind}: {finding.what}"
        yield f"      {_sparkline(finding, anomalies)}  {finding_facts(finding, anomalies)}"
    if rest := anomalies.findings[_MOST_LINES:]:
        yield f"   and {len(rest):,} more; --json has them all"
    for heading, lines in anomaly_notes(anomalies).items():
        yield from (f"\n{heading}", *(f"   {line}" for line in lines[:_MOST_LINES]))


def anomalies_fields(anomalies: Anomalies) -> dict[str, Any]:
    window = dict(zip(("start", "end"), map(iso, anomalies.window), strict=True))
    names = ("alias", "kind", "what", "samples", "group", "element")
    return {
        "findings": [
            {name: getattr(each, name) for name in names}
            | {"since": iso(each.since), "window": window}
            for each in anomalies.findings
        ],
        "window": window,
        "judged": anomalies.judged,
        "unjudged": dict(anomalies.unjudged),
        "offenders": dict(anomalies.offenders),
    }


def contact_words(contact: Contact) -> str:
    return f"{contact.name}: {contact.phone}" + f" ({contact.subsystem})" * bool(
        contact.subsystem.strip("*")
    )


def proposed_lines(proposed: Proposed) -> Iterator[str]:
    yield from (f"   {contact_words(each)}" for each in proposed.contacts)
    if draft := proposed.draft:
        yield f"\nDraft for {proposed.destination}" + f", to {draft.to}" * bool(draft.to)
        yield textwrap.indent(f"{draft.subject}\n\n{draft.text}", "   | ", lambda _: True)
        yield from (f"   Attached: {each.name}" for each in draft.attachments)


def proposed_fields(proposed: Proposed) -> dict[str, Any]:
    return {
        "sent": False,
        "emergency": proposed.emergency or None,
        "contacts": list(map(asdict, proposed.contacts)),
        "notes": list(proposed.notes),
        "draft": proposed.draft and _draft_fields(proposed.draft),
    }


def message_words(message: Message) -> str:
    draft = message.draft
    to = f" to {draft.to}" * bool(draft.to)
    return f"{message.number}. {message.state.upper()}, {draft.purpose}{to}: {draft.subject}"


def dispatch_lines(dispatch: Dispatch) -> Iterator[str]:
    for each in dispatch.messages:
        yield f"\n{message_words(each)}\n   {each.confirmed_at.astimezone():%Y-%m-%d %H:%M}. {each.detail}"
        for reply in each.replies:
            yield textwrap.indent(
                f"{reply.author}, {reply.at.astimezone():%H:%M}: {reply.text}", "   > "
            )


def dispatch_fields(dispatch: Dispatch) -> dict[str, Any]:
    return {
        "sent": bool(dispatch.messages)
        and all(each.state is Delivery.SENT for each in dispatch.messages),
        "emergency": dispatch.emergency or None,
        "contacts": list(map(asdict, dispatch.contacts)),
        "notes": list(dispatch.notes),
        "messages": [
            _draft_fields(each.draft)
            | {"number": each.number, "state": each.state, "detail": each.detail}
            | {"confirmed": iso(each.confirmed_at), "reference": each.reference or None}
            | {
                "replies": [
                    {"author": by, "text": text, "time": iso(at)}
                    for _, by, text, at in each.replies
                ]
            }
            for each in dispatch.messages
        ],
    }


def _draft_fields(draft: Draft) -> dict[str, Any]:
    fields = {name: getattr(draft, name) for name in ("purpose", "to", "subject", "text", "author")}
    return fields | {"attachments": [each.name for each in draft.attachments]}


def _sparkline(finding: Finding, anomalies: Anomalies) -> str:
    """The window and as long again before it. Each bar is its span's furthest value from the usual."""
    times, values = finding.trend
    end = anomalies.origin.taken_at.timestamp()
    start = max(2 * (anomalies.window.start or finding.since).timestamp() - end, times[0])
    edges = times.searchsorted(
        [start + (end - start) * n / _SPARK_WIDTH for n in range(_SPARK_WIDTH + 1)], "right"
    )
    spans = [
        values[max(first - (first == last), 0) : max(last, 1)]
        for first, last in itertools.pairwise(edges)
    ]
    shown = [span[abs(span - spans[0].mean()).argmax()] for span in spans]
    low, height = min(shown), (max(shown) - min(shown)) or 1
    return "".join(_BARS[round((each - low) / height * (len(_BARS) - 1))] for each in shown)
