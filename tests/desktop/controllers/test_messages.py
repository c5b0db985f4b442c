import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsView

from tests.support.cards import press, wait_for_text
from tests.support.chat import mattermost, rest_settings
from tests.support.servers import Stub
from tests.support.shift import services_of
from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.adapters.config.settings import EscalationSettings
from unicos_assistant.desktop.blocks.messages import Composer
from unicos_assistant.desktop.controllers.messages import MessageController
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.domain.query import Query
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture
def shift(window, tmp_path):
    replies = []
    with (
        PlantServer(RealTimePlant().snapshot) as plant,
        Stub(lambda request: mattermost(request, replies)) as chat,
    ):
        on_call = EscalationSettings(on_call=RESOURCES / "demo" / "on-call.csv")
        services = services_of(
            plant.url, escalation=on_call, mattermost=rest_settings(chat.url, tmp_path)
        )
        queries = QueryController(window, services)
        controllers = [queries, MessageController(window, services, queries)]
        yield *controllers, chat, replies
        for controller in controllers:
            controller.stop()


def test_a_finding_has_a_trend_that_zooms(qtbot, window, shift):
    shift[0].ask(Query.about("anomalies", "QT_101"))
    wait_for_text(qtbot, window, "QT_101, drift")
    press(window, "Zoom")
    large = next(each for each in window.findChildren(QGraphicsView) if each.isWindow())
    before = large.viewRect().width()
    middle = QPointF(large.rect().center())
    wheel = QWheelEvent(
        middle,
        middle,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(large.viewport(), wheel)
    assert large.viewRect().width() < before


def test_a_call_is_edited_confirmed_and_answered(qtbot, window, shift):
    queries, messages, chat, replies = shift
    queries.ask(Query.about("status", "PLC_DIS"))
    wait_for_text(qtbot, window, "Communication fault")
    press(window, "Call…")
    wait_for_text(qtbot, window, "Call Controls on-call: 000 101.")
    composer = window.findChild(Composer)
    composer.to.setText("@cryo")
    composer.text.appendPlainText("Please come in.")
    qtbot.keyClick(composer.subject, Qt.Key.Key_Return)
    assert chat.requests == []
    press(composer, "Send")
    assert "Controls on-call: 000 101" in wait_for_text(qtbot, window, "The call was sent.")
    # A poll for replies may already have followed the post.
    posts = [each for each in chat.requests if each.method == "POST"]
    assert "Please come in." in posts[-1].json["message"]
    replies.append({"id": "r", "user_id": "expert", "message": "<b>Coming</b>", "create_at": 1e12})
    messages.poll()
    wait_for_text(qtbot, window, "<b>Coming</b>")


def test_any_answer_can_be_logged(qtbot, window, shift, home):
    shift[0].ask(Query.about("status", "EH_101"))
    wait_for_text(qtbot, window, "forced")
    press(window, "Log…")
    wait_for_text(qtbot, window, "Nothing has been written yet")
    press(window, "Write the entry")
    wait_for_text(qtbot, window, "Saved in the built-in logbook")
    assert "SIMULATION: EH_101" in next((home / "logbook").glob("*.json")).read_text()
