import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from tests.support.cards import press, text_of, wait_for_text
from tests.support.library import library_services, pdf, written
from unicos_assistant.desktop.controllers.library import LibraryController
from unicos_assistant.desktop.controllers.passages import PassageController
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.windows.passage_viewers import PageViewer, TextViewer
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture
def searching(window, tmp_path):
    services = library_services()
    files = {
        "a.pdf": pdf(["Cover"], ["Vent the tank."]),
        "b.md": "# One\n\nOther.\n\n# Two\n\nOpen <b>CV1</b> then _wait_",
    }
    services.library.index(Collection.DOCS, [written(tmp_path / "docs", files)])
    controller = PassageController(window, services)
    asking = QuestionController(window, services)
    yield asking
    asking.stop()
    controller.stop()


def opened(qtbot, window, kind):
    qtbot.waitUntil(lambda: window.findChild(kind) is not None)
    return window.findChild(kind)


def test_a_passage_is_quoted_as_written_and_opens_at_its_place(qtbot, window, searching):
    searching.ask("what does the manual say about CV1")
    wait_for_text(qtbot, window, "Open <b>CV1</b> then _wait_")
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText
        for each in window.conversation.cards[0].findChildren(QLabel)
    )
    press(window, "b.md")
    viewer = opened(qtbot, window, TextViewer)
    assert viewer.toPlainText()[viewer.textCursor().position() :].startswith("Two\nOpen <b>")


def test_a_pdf_opens_at_its_page_or_as_text_once_it_has_gone(qtbot, window, searching, tmp_path):
    searching.ask("how do I vent the tank")
    wait_for_text(qtbot, window, "Vent the tank.")
    press(window, "a.pdf, page 2")
    viewer = opened(qtbot, window, PageViewer)
    assert text_of(viewer).strip() == "Page 2 of 2"
    press(viewer, "Previous")
    wait_for_text(qtbot, viewer, "Page 1 of 2")
    (tmp_path / "docs" / "a.pdf").unlink()
    press(window, "a.pdf, page 2")
    assert "Vent the tank." in opened(qtbot, window, TextViewer).toPlainText()


def test_a_diagnosis_gains_the_manual_and_earlier_entries(qtbot, window):
    with PlantServer(RealTimePlant().snapshot) as server:
        services = demo_services(server.url)
        controller = PassageController(window, services)
        window.conversation.add_card("").show_answer(services.diagnoser.why("EH_201"))
        qtbot.waitUntil(lambda: _has_folds(window), timeout=30_000)
        controller.stop()
    press(window, "In the manuals")
    press(window, "Earlier in the logbook")
    assert "Let the motor cool" in wait_for_text(qtbot, window, "choked with dust")


def _has_folds(window):
    return any(
        "In the manuals" in each.text()
        for each in window.findChildren(QPushButton)
        if each.isVisible()
    )


def test_the_page_adds_a_folder_reports_on_it_and_follows_changes(qtbot, window, tmp_path):
    library = LibraryController(window, library_services(watch_seconds=0.1))
    folder = written(tmp_path / "docs", {"a.txt": "Pump", "b.pdf": b"rubbish"})
    library.open_window()
    library.window.added.emit(Collection.DOCS, str(folder))
    assert "1 file," in wait_for_text(qtbot, library.window, "b.pdf: damaged")
    written(folder, {"c.txt": "Valve"})
    wait_for_text(qtbot, library.window, "2 files,")
    press(library.window, "Remove")
    wait_for_text(qtbot, library.window, "0 files,")
    library.stop()
