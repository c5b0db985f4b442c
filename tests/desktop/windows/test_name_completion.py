from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter

from tests.support.plants import device, snapshot
from tests.support.shift import services_of
from unicos_assistant.desktop.controllers.device_names import DeviceNameController
from unicos_assistant.desktop.name_index import NameIndex
from unicos_assistant.desktop.windows.name_box import NameBox
from unicos_assistant.desktop.windows.question_box import QuestionBox
from unicos_assistant.simulator.server import PlantServer

INDEX = NameIndex({"P_101": "Main pump", "P_102": "Spare pump", "TSH_1": "Thermal switch"})


def shown(qtbot, box):
    qtbot.addWidget(box)
    box.show()
    return box


def offered(box):
    popup = box.findChild(QCompleter).popup()
    rows = popup.model()
    return [rows.index(n, 0).data() for n in range(rows.rowCount())] if popup.isVisible() else []


def pick_first(qtbot, box):
    popup = box.findChild(QCompleter).popup()
    qtbot.keyClick(popup, Qt.Key.Key_Down)
    qtbot.keyClick(popup, Qt.Key.Key_Return)


def test_the_name_box_offers_a_description_and_gives_the_name_once(qtbot):
    chosen = []
    box = shown(qtbot, NameBox(lambda: INDEX, chosen.append))
    qtbot.keyClicks(box, "spare")
    assert offered(box) == ["P_102  Spare pump"]
    pick_first(qtbot, box)
    assert chosen == ["P_102"]


@pytest.mark.parametrize(
    ("before", "typed", "after", "expected"),
    [
        ("", "status of spare", "", "status of P_102 "),
        ("", "status of spare pu", "", "status of P_102 "),
        ("", "stop main", "", "stop P_101 "),
        ("", "why p_1", "", "why P_101 "),
        ("🙂🙂 is ", "spare", " running", "🙂🙂 is P_102 running"),
    ],
)
def test_the_question_box_puts_the_name_in_place_of_the_words(
    qtbot, before, typed, after, expected
):
    box, asked = shown(qtbot, QuestionBox(lambda: INDEX)), []
    box.asked.connect(asked.append)
    box.setText(before + after)
    box.cursorBackward(False, len(after))
    qtbot.keyClicks(box, typed)
    pick_first(qtbot, box)
    assert (box.text(), asked) == (expected, [])


def test_the_list_keeps_out_of_the_way_of_an_ordinary_question(qtbot):
    box, asked = shown(qtbot, QuestionBox(lambda: INDEX)), []
    box.asked.connect(asked.append)
    qtbot.keyClicks(box, "is the")
    assert offered(box) == []
    qtbot.keyClicks(box, " pump")
    assert len(offered(box)) == 2
    qtbot.keyClick(box.findChild(QCompleter).popup(), Qt.Key.Key_Return)
    assert (asked, offered(box)) == (["is the pump"], [])


@pytest.mark.parametrize(("count", "full_reads"), [(3, 1), (5_001, 0)])
def test_descriptions_are_read_once_and_never_from_a_large_live_plant(
    qtbot, window, monkeypatch, count, full_reads
):
    pumps = (device(f"P_{n}", "OnOff", description="Spare pump") for n in range(count))
    plant = snapshot(*pumps)
    with PlantServer(lambda: plant) as server:
        services = services_of(server.url)
        reads = Mock(wraps=services.inventory.devices)
        monkeypatch.setattr(services.inventory, "devices", reads)
        controller = DeviceNameController(window, services)
        for _ in range(3):
            controller.refresh()
            qtbot.waitUntil(lambda: not controller.is_refreshing, timeout=30_000)
        controller.stop()
    assert reads.call_count == full_reads
    assert window.name_index().search("p_2")[0] == ("P_2", "Spare pump" if full_reads else "")
