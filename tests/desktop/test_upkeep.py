import json
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from tests.support.cards import press, wait_for_text
from tests.support.outside import COMMAND, run
from tests.support.panels import opened
from tests.support.x_server import Desktop, wait_for
from unicos_assistant import api
from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.desktop.windows.settings import SettingsDialog
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


def test_settings_are_tried_before_they_are_saved(qtbot, window, home):
    (home.with_name("site") / "settings.toml").write_text('locked = "mattermost"')
    (home / "settings.toml").write_text("# mine\n[plant]\ntoken_file = 'gone'")
    restarts = []
    dialog = SettingsDialog(api.load_settings(), window, lambda: restarts.append(1))
    assert not dialog.fields["mattermost.url"].isEnabled()
    with PlantServer(RealTimePlant().snapshot) as plant:
        dialog.fields["plant.sources"].setText(plant.url)
        press(dialog, "Save")
        wait_for_text(qtbot, dialog, "Not saved.")
        dialog.fields["plant.token_file"].clear()
        press(dialog, "Test")
        wait_for_text(qtbot, dialog, "✓ Add-on: COOLING (simulation)")
    press(dialog, "Test")
    wait_for_text(qtbot, dialog, "✗ Add-on")
    press(dialog, "Save")
    qtbot.waitUntil(lambda: restarts == [1])
    dialog.close()
    assert (home / "settings.toml").read_text() == f'# mine\n[plant]\nsources = "{plant.url}"\n'


@pytest.mark.parametrize("question", ["why did EH_201 stop", "is QT_101 drifting", "TT_101", None])
def test_a_wrong_answer_is_saved_and_replays_with_no_plant(qtbot, tmp_path, question):
    path = tmp_path / "wrong.json"
    with opened(qtbot) as (panel, controller):
        controller.ask(question) if question else panel.open_file(
            str(RESOURCES / "examples" / "2.png")
        )
        wait_for_text(qtbot, panel, question.split("_")[0][-2:] + "_" if question else "P_201:")
        card = panel.conversation.cards[-1]
        qtbot.waitUntil(lambda: card.answer is not None, timeout=30_000)
        press(card, "Wrong?")
        panel.findChild(QFileDialog).fileSelected.emit(str(path))
        wait_for_text(qtbot, card, "Saved as")
        panel.findChild(QFileDialog).close()
        said = card.answer.conclusion
    assert json.loads(run("replay", path, "--json").stdout)["conclusion"][:25] == said[:25]


def test_a_newcomer_reaches_the_demo_and_a_failed_start_is_shown(tmp_path, home):
    with Desktop(tmp_path) as desktop:
        panel = desktop.start_assistant()
        desktop.xdotool("windowactivate", "--sync", desktop.windows("^UNICOS Assistant$")[0])
        desktop.xdotool("key", "alt+d")
        wait_for(lambda: desktop.windows("simulation"), "the demo")
        assert "demo" in Path(f"/proc/{panel.pid}/cmdline").read_text()
        (home / "settings.toml").write_text("[[")
        desktop.spawn(COMMAND, "--from-desktop")
        wait_for(lambda: desktop.windows("could not start"), "the message")


def test_a_thousand_grabs_leave_no_handle(tmp_path):
    program = """
import os
from PySide6.QtGui import QGuiApplication
from unicos_assistant.desktop.platform.screens import grab
screen = QGuiApplication([]).primaryScreen()
grab(screen)
before = len(os.listdir("/proc/self/fd"))
print(sum(grab(screen).size > 0 for _ in range(1000)), len(os.listdir("/proc/self/fd")) - before)"""
    with Desktop(tmp_path, "320x200x24") as desktop:
        assert desktop.output(sys.executable, "-c", program) == "1000 0"
