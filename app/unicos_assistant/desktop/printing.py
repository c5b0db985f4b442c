"""Saves a report as HTML, or through Qt as PDF."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from unicos_assistant.adapters.config.saving import write_atomically
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.messages import Attachment
from unicos_assistant.views.as_html import as_html

_MAX_PICTURE_WIDTH = 560


def save_report(path: Path, answer: Answer, pictures: Sequence[Attachment] = ()) -> None:
    """Saves an answer as PDF or HTML, by the path's suffix.

    Any thread of a running panel may call it. With no panel, only the main thread may.
    """
    page = as_html(answer, pictures)
    if path.suffix.lower() == ".pdf":
        write_atomically(path, _pdf(page, pictures))
    else:
        write_atomically(path, page.encode(errors="replace"))


def _pdf(page: str, pictures: Sequence[Attachment]) -> bytes:
    _application = QGuiApplication.instance() or QGuiApplication(["", "-platform", "offscreen"])
    if any(QImage.fromData(each.content).width() > _MAX_PICTURE_WIDTH for each in pictures):
        page = page.replace("<img ", f'<img width="{_MAX_PICTURE_WIDTH}" ')
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.setHtml(page)
    document.print_(writer)
    return bytes(content.data().data())
