"""Anomalies, by subsystem, each over its trend."""

import itertools
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import (
    STRETCH,
    as_window,
    button,
    column,
    framed,
    label,
    row,
    rule,
)
from unicos_assistant.domain.anomalies import Anomalies, Finding, Series
from unicos_assistant.domain.wording import counted
from unicos_assistant.views.shift import anomaly_notes, finding_facts

_FIRST_FINDINGS = 3


def anomaly_details(anomalies: Anomalies) -> QWidget:
    layout = column(spacing=4)
    if any(anomalies.window):
        layout.addWidget(label(f"Window: {anomalies.window}", "small"))
    if anomalies.lone_trend:
        layout.addWidget(
            _trend(anomalies, anomalies.lone_trend, "".join(anomalies.subjects), "", None)
        )
    groups = itertools.groupby(anomalies.findings, lambda finding: finding.group)
    for place, (group, members) in enumerate(groups):
        findings = list(members)
        rows = partial(Paged, findings, partial(_finding, anomalies), _FIRST_FINDINGS, 8)
        layout.addWidget(
            Fold(f"{group}: {counted(len(findings), 'finding')}", rows, is_open=place < 2)
        )
    for heading, notes in anomaly_notes(anomalies).items():
        layout.addWidget(
            Fold(heading, partial(Paged, notes, label, 10), is_open=not anomalies.findings)
        )
    return framed(column(rule(), layout))


def _finding(anomalies: Anomalies, finding: Finding) -> QWidget:
    return framed(
        column(
            label(f"{finding.alias}, {finding.kind}", "strong"),
            label(finding.what),
            label(finding_facts(finding, anomalies), "small"),
            _trend(anomalies, finding.trend, finding.alias, finding.unit, finding.since),
            spacing=2,
        )
    )


def _trend(
    anomalies: Anomalies, series: Series, name: str, unit: str, since: datetime | None
) -> QWidget:
    """On the card the wheel must scroll the answers, so zooming has a window of its own."""
    from unicos_assistant.desktop.trend import trend_plot  # noqa: PLC0415 - pyqtgraph is slow to import

    def zoom() -> None:
        large = trend_plot(series, anomalies.window, since, is_zoomable=True)
        large.setParent(small.window())
        as_window(
            large, f"{name} {f'({unit})' * bool(unit)}: wheel to zoom, drag to move", 900, 480
        )

    small = trend_plot(series, anomalies.window, since, is_zoomable=False)
    small.setFixedHeight(120)
    small.setAccessibleName(f"The trend of {name}")
    return framed(column(small, row(STRETCH, button("Zoom…", zoom, "link")), spacing=0))
