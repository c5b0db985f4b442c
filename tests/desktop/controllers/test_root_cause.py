import base64

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from tests.support.cards import choose, press, text_of, wait_for_text
from unicos_assistant.adapters.config.settings import PlantSettings, Settings
from unicos_assistant.desktop.application import open_panel
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.controllers.remote_commands import RemoteCommandController
from unicos_assistant.desktop.controllers.status import StatusController
from unicos_assistant.desktop.images import to_image
from unicos_assistant.desktop.platform.instance import Instance
from unicos_assistant.desktop.windows.name_box import NameBox
from unicos_assistant.desktop.windows.synoptic import Synoptic
from unicos_assistant.domain.query import Query
from unicos_assistant.services.assembly import build_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.simulator.synoptic import draw_synoptic, place_of


@pytest.fixture
def living():
    return RealTimePlant()


@pytest.fixture
def server(living):
    with PlantServer(living.snapshot) as server:
        yield server


@pytest.fixture
def linked(server):
    return build_services(Settings(plant=PlantSettings(sources=(server.url,))))


@pytest.fixture
def window(qtbot, linked):
    with open_panel(linked, Instance()) as panel:
        qtbot.addWidget(panel)
        yield panel


@pytest.fixture
def queries(window):
    return window.findChild(QueryController)


@pytest.fixture
def pictures(window):
    return window.findChild(PictureController)


def newest(window):
    return window.conversation.cards[-1]


def test_a_typed_name_gives_a_chain_whose_nodes_can_be_asked_about(qtbot, window):
    choose(window, "Why is a device so…")
    qtbot.keyClicks(window.findChild(NameBox), "eh 201")
    qtbot.keyClick(window.findChild(NameBox), Qt.Key.Key_Return)
    wait_for_text(qtbot, window, "EH_201: temporary stop interlock. The cause is TSH_201")
    press(newest(window), "P_201")
    wait_for_text(qtbot, newest(window), "P_201: full stop interlock. The cause")
    assert len(window.conversation.cards) == 3


def test_what_tripped_first_shows_a_timeline(qtbot, window):
    press(window, "What tripped first?")
    text = wait_for_text(qtbot, window, "2 causes behind 3 alarms")
    assert text.index("TSH_201: went from") < text.index("P_201: full stop")
    press(window, "Overrides left")
    assert "EH_101: in forced mode" in text_of(window)


def test_an_unclear_name_offers_candidates(qtbot, window, queries):
    queries.ask(Query.about("why", "FSVE_01"))
    wait_for_text(qtbot, window, "Which device do you mean?")
    press(window, "FSVE_015")
    wait_for_text(qtbot, window, "last seen on and in manual")


@pytest.mark.parametrize("has_label", [True, False])
def test_one_click_from_a_decoded_widget(qtbot, tmp_path, window, living, pictures, has_label):
    box = place_of("FSVE_015")
    area = box.grown(30) if has_label else box.grown(30)._replace(y1=box.y1 + 8)
    to_image(draw_synoptic(living.looks())[area.slices]).save(str(tmp_path / "w.png"))
    pictures.read_file(tmp_path / "w.png")
    wait_for_text(qtbot, window, "No fresh data there either" if has_label else "Old data")
    press(window, "Why?")
    if not has_label:
        wait_for_text(qtbot, window, "No name could be read")
        picker = newest(window).findChild(NameBox)
        qtbot.keyClicks(picker, "fsve_015")
        qtbot.keyClick(picker, Qt.Key.Key_Return)
    wait_for_text(qtbot, window, "The cause is PLC_DIS")


def test_ask_the_assistant_then_save_and_replay(qtbot, tmp_path, window, living):
    to_image(draw_synoptic(living.looks())).save(str(tmp_path / "panel.png"))
    messages = window.findChild(RemoteCommandController)
    messages.receive(
        {
            "command": "explain",
            "alias": "P_201",
            "attachment": base64.b64encode((tmp_path / "panel.png").read_bytes()).decode(),
        }
    )
    wait_for_text(qtbot, window, "The cause is TSH_201")
    wait_for_text(qtbot, window.conversation.cards[0], "P_201: full stop interlock")
    press(window, "Save this incident")
    dialog = window.findChild(QFileDialog)
    dialog.fileSelected.emit(str(tmp_path / "saved.json"))
    dialog.reject()
    wait_for_text(qtbot, window, "Saved as")
    living.repair()
    window.conversation.clear()
    window.open_file(str(tmp_path / "saved.json"))
    wait_for_text(qtbot, window, "as recorded in")
    press(window, "TSH_201_AL")
    assert "as recorded in" in wait_for_text(qtbot, newest(window), "The cause is TSH_201")


def test_the_connection_state_is_shown(qtbot, window, server):
    wait_for_text(qtbot, window, "Connected to COOLING (simulation)")
    server.token = "changed"
    window.findChild(StatusController).check()
    assert "asks for a token" in wait_for_text(qtbot, window, "No link since")
    press(window, "What tripped first?")
    wait_for_text(qtbot, window, "The state of the plant is not known")
    server.token = ""
    window.findChild(StatusController).check()
    wait_for_text(qtbot, window, "Connected to")


def test_the_menu_injects_a_fault(qtbot, living):
    synoptic = Synoptic(living)
    qtbot.addWidget(synoptic)
    faults, repair = synoptic.menu_bar.actions()
    next(each for each in faults.menu().actions() if "in manual" in each.text()).trigger()
    assert living.looks()["P_101"].fill == "empty"
    repair.trigger()
    assert living.looks()["P_101"].fill == "full"
