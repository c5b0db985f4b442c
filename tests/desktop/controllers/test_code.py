import pytest
from PySide6.QtWidgets import QComboBox

from tests.support.cards import press, text_of, wait_for_text
from unicos_assistant.desktop.controllers.code import CodeController
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.images import to_image
from unicos_assistant.desktop.windows.code_viewer import CodeViewer
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


@pytest.fixture
def decoded(qtbot, tmp_path, window):
    plant = RealTimePlant()
    to_image(draw_synoptic(plant.looks())[place_of("FSVE_014").grown(34).slices]).save(
        str(tmp_path / "w.png")
    )
    with PlantServer(plant.snapshot) as server:
        services = demo_services(server.url)
        pictures, queries = PictureController(window, services), QueryController(window, services)
        code = CodeController(window, services)
        pictures.widget_asked.connect(queries.ask_about_widget)
        pictures.read_file(tmp_path / "w.png")
        wait_for_text(qtbot, window, "No fresh data there either")
        yield plant
        for controller in (pictures, queries, code):
            controller.stop()


def test_from_a_widget_to_the_line_of_code(qtbot, window, decoded):
    press(window, "Trace")
    card = window.conversation.cards[-1]
    assert "differs" not in wait_for_text(qtbot, card, "FSVE_014: 5 DPEs")
    card.findChild(QComboBox).setCurrentText("WarningText")
    text = wait_for_text(qtbot, card, '"O"   ◂ taken now')
    assert "StsReg01 bits 6, 7, 8, 9" in text
    assert "AlarmText" not in text_of(card)
    press(card, "cpcGenericObject.ctl")
    qtbot.waitUntil(lambda: window.findChild(CodeViewer) is not None)
    assert 'letter = "N"' in window.findChild(CodeViewer).textCursor().block().text()


def test_a_screen_that_differs_from_the_code_is_flagged(qtbot, window, decoded):
    decoded.repair()
    press(window, "Trace")
    assert "O (differs)" in wait_for_text(
        qtbot, window, "The screen differs from the code on WarningText"
    )
