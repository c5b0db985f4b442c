"""What was unusual in the plant's history."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, Paragraph, Section, Trend
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.text import joined, msg, msg_context, msg_plural
from unicos_assistant.domain.times import Period, iso_time
from unicos_assistant.domain.wording import grouped_by_reason, labelled, time_and_age

Floats: TypeAlias = NDArray[np.float64]

_MAX_TEXT_LINES = 200
_OPEN_GROUPS = 2


class Anomaly(StrEnum):
    STEP = "step"
    DRIFT = "drift"
    OUTLIER = "outlier"
    NOISE = "noise"
    OSCILLATION = "oscillation"
    FROZEN = "frozen"
    LIMIT = "limit"
    FLOOD = "flood"
    CHATTERING = "chattering"
    STANDING = "standing"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Anomaly.STEP: msg_context("anomaly", "step"),
    Anomaly.DRIFT: msg_context("anomaly", "drift"),
    Anomaly.OUTLIER: msg_context("anomaly", "outlier"),
    Anomaly.NOISE: msg_context("anomaly", "noise"),
    Anomaly.OSCILLATION: msg_context("anomaly", "oscillation"),
    Anomaly.FROZEN: msg_context("anomaly", "frozen"),
    Anomaly.LIMIT: msg_context("anomaly", "limit"),
    Anomaly.FLOOD: msg_context("anomaly", "flood"),
    Anomaly.CHATTERING: msg_context("anomaly", "chattering"),
    Anomaly.STANDING: msg_context("anomaly", "standing"),
}


class Series(NamedTuple):
    """A signal's history. Each value holds until the next, and times are in seconds since 1970."""

    times: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class Finding:
    """One unusual thing in the history of one signal or alarm."""

    alias: str
    kind: Anomaly
    since: datetime
    what: str
    samples: int
    """How many samples lie in the window."""
    group: str
    """The subsystem of the device."""
    trend: Series
    element: str = ""
    unit: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Anomalies(Answer):
    """Says what was unusual in a window of time, compared with the history before it."""

    kind = "Anomalies"

    window: Period
    findings: tuple[Finding, ...] = ()
    """They are sorted by group, and within each group by time."""
    judged: int = 0
    unjudged: Mapping[str, str] = field(default_factory=dict)
    offenders: Mapping[str, int] = field(default_factory=dict)
    """The alarms that came in most often."""
    subjects: tuple[str, ...] = ()
    lone_trend: Series | None = None
    """The history of the only signal asked about, if nothing was found in it."""

    def details(self) -> Iterator[Block]:
        if any(self.window):
            yield Paragraph(msg("Window: {period}", period=self.window.description), "small")
        if self.lone_trend:
            yield Trend("".join(self.subjects), self.lone_trend, self.window, self.origin.taken_at)
        groups = itertools.groupby(self.findings, lambda finding: finding.group)
        for place, (group, members) in enumerate(groups):
            findings = list(members)
            count = msg_plural("{count:,} finding", "{count:,} findings", len(findings))
            yield Section(
                group,
                MappedSequence(self._trend, findings),
                card_heading=labelled(group, count),
                is_open=place < _OPEN_GROUPS,
                page_size=3,
                text_limit=_MAX_TEXT_LINES,
            )
        yield from self._notes()
        yield from super().details()

    def json_fields(self) -> Json:
        window = {"start": iso_time(self.window.start), "end": iso_time(self.window.end)}
        return {
            "findings": [
                {
                    "alias": each.alias,
                    "kind": each.kind,
                    "what": each.what,
                    "samples": each.samples,
                    "group": each.group,
                    "element": each.element,
                    "since": iso_time(each.since),
                    "window": window,
                }
                for each in self.findings
            ],
            "window": window,
            "judged": self.judged,
            "unjudged": dict(self.unjudged),
            "offenders": dict(self.offenders),
        }

    def _trend(self, finding: Finding) -> Trend:
        note = msg_plural(
            "Since {time} · {count:,} sample in the window",
            "Since {time} · {count:,} samples in the window",
            finding.samples,
            time=time_and_age(finding.since, self.origin.taken_at),
        )
        return Trend(
            finding.alias,
            finding.trend,
            self.window,
            self.origin.taken_at,
            unit=finding.unit,
            since=finding.since,
            title=joined(", ", [finding.alias, finding.kind.label]),
            text=finding.what,
            note=note,
        )

    def _notes(self) -> Iterator[Section]:
        offenders = [
            labelled(alias, msg_plural("{count:,} time", "{count:,} times", count))
            for alias, count in self.offenders.items()
        ]
        for heading, lines in (
            (msg("Most frequent alarms"), offenders),
            (msg("Not judged"), grouped_by_reason(self.unjudged)),
        ):
            if lines:
                yield Section(
                    heading,
                    tuple(map(Paragraph, lines)),
                    card_heading=heading,
                    is_open=not self.findings,
                    page_size=10,
                    text_limit=_MAX_TEXT_LINES,
                )
