"""Saves a report as HTML, or through Qt as PDF."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.messages import Attachment
from unicos_assistant.views.as_html import as_html

_WIDEST_PICTURE = 560


def save_report(path: Path, answer: Answer, pictures: Sequence[Attachment] = ()) -> None:
    """From any thread of a running panel, or from the main one without."""
    page = as_html(answer, pictures)
    write_atomically(
        path,
        _pdf(page, pictures) if path.suffix.lower() == ".pdf" else page.encode(errors="replace"),
    )


def _pdf(page: str, pictures: Sequence[Attachment]) -> bytes:
    _application = QGuiApplication.instance() or QGuiApplication(["", "-platform", "offscreen"])
    if any(QImage.fromData(each.content).width() > _WIDEST_PICTURE for each in pictures):
        page = page.replace("<img ", f'<img width="{_WIDEST_PICTURE}" ')
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.setHtml(page)
    document.print_(writer)
    return bytes(content.data().data())
