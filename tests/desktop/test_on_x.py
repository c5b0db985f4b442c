"""The installed program on a real X server, worked by real keys and a real pointer."""

import subprocess
import sys
import time

import pytest

from tests.support.drawing import PAPER_VALVE, art, panel, saved
from tests.support.outside import run
from tests.support.x_server import OVERLAY_TITLE, PANEL_TITLE, Desktop, wait_for
from unicos_assistant.simulator.synoptic import SIZE, place_of

PAPER_ANSWER = "FSVE_013: old data, manual mode."


@pytest.fixture
def desktop(tmp_path):
    with Desktop(tmp_path) as desktop:
        yield desktop
    log = tmp_path / "panel.log"
    assert not log.exists() or log.read_text() == ""


@pytest.fixture
def two_valves(tmp_path):
    return saved(
        panel(PAPER_VALVE, art("yellow", alias="CV121", bottom_right="F yellow")),
        tmp_path / "hmi.png",
    )


def drag_over(desktop, alias):
    window = desktop.windows("simulation")[0]
    left, top = desktop.origin_of(window)
    height = int(desktop.xdotool("getwindowgeometry", window).rsplit("x", 1)[1])
    desktop.open_overlay()
    desktop.drag(*place_of(alias).grown(14).moved(left, top + height - SIZE[1]).whole_pixels())


def test_hotkey_and_drag_over_the_demo_give_the_papers_card(desktop):
    desktop.start_assistant("demo")
    drag_over(desktop, "FSVE_013")
    answer = desktop.answer_with(PAPER_ANSWER)
    for words in ("SIMULATION", "Cyan O at top left", "White M at bottom right", "Green body"):
        assert words in answer


def test_a_widgets_menu_reaches_the_panel_of_its_own_login_only(desktop, two_valves):
    desktop.start_assistant("demo")
    assert run("show", "P_201", env=desktop.environment | {"DISPLAY": ":9999"}).returncode == 3
    assert (
        run("show", f"--picture={two_valves}", "--", "FSVE_013", env=desktop.environment).returncode
        == 0
    )
    assert "last seen on and in manual" in desktop.answer_with("The cause is PLC_DIS")


def test_a_live_capture_tells_blinking_from_steady(desktop):
    desktop.start_assistant("demo")
    drag_over(desktop, "P_201")
    assert "Red body" in desktop.answer_with("Not acknowledged")
    drag_over(desktop, "FSVE_015")
    time.sleep(3)
    assert "Blinking" not in desktop.answer_with("FSVE_015: old data")


@pytest.mark.parametrize("locks", [["Num_Lock"], ["Num_Lock", "Caps_Lock"]])
def test_the_hotkey_works_with_locks_on_and_escape_closes(desktop, locks):
    desktop.start_assistant()
    desktop.xdotool("key", *locks)
    assert len(desktop.open_overlay()) == 1
    desktop.xdotool("key", "Escape")
    wait_for(lambda: not desktop.windows(OVERLAY_TITLE), "Esc, well before the timeout", seconds=10)


def test_the_hmi_keeps_the_keyboard_and_gets_no_click(desktop, two_valves):
    reached = desktop.show_hmi(two_valves, 100, 200)
    desktop.start_assistant()
    desktop.open_overlay()
    desktop.xdotool("key", "x", "mousemove", 180, 250, "click", "--repeat", 2, "--delay", 80, 1)
    desktop.wait_for_live_screen()
    desktop.open_overlay()
    desktop.xdotool("click", 3)
    desktop.wait_for_live_screen()
    desktop.xdotool("key", "7")
    assert wait_for(reached, "the key") == ["key '7'"]
    desktop.answer_with(PAPER_ANSWER)


def test_a_forgotten_overlay_times_out(desktop):
    desktop.start_assistant(UNICOS_ASSISTANT_CAPTURE__TIMEOUT_SECONDS="2")
    desktop.open_overlay()
    wait_for(lambda: not desktop.windows(OVERLAY_TITLE), "the timeout", seconds=10)


def test_the_keyboard_alone_selects(desktop, two_valves):
    desktop.show_hmi(two_valves, 720 - 80, 450 - 50)
    desktop.start_assistant()
    desktop.open_overlay()
    desktop.xdotool("key", *["Right"] * 11, "Return")
    desktop.wait_for_live_screen()
    assert "FSVE_013" not in desktop.answer_with("CV121: forced mode")


def test_the_capture_command_reaches_only_its_own_login(desktop, tmp_path):
    first = desktop.start_assistant()
    with Desktop(tmp_path) as other:
        refused = run("capture", env=other.environment)
    assert (refused.returncode, desktop.windows(OVERLAY_TITLE)) == (3, [])
    assert "No panel is running" in refused.stderr
    assert run(env=desktop.environment).returncode == 0
    assert len(desktop.windows(PANEL_TITLE)) == 1
    first.kill()
    wait_for(lambda: not desktop.windows(PANEL_TITLE), "the crash")
    desktop.start_assistant()
    assert run("capture", env=desktop.environment).returncode == 0
    wait_for(lambda: desktop.windows(OVERLAY_TITLE), "the overlay")


def test_a_pasted_picture_is_read(desktop, two_valves):
    desktop.start_assistant()
    desktop.spawn(
        "xclip", "-quiet", "-selection", "clipboard", "-target", "image/png", str(two_valves)
    )
    wait_for(
        lambda: (
            "image/png" in desktop.output("xclip", "-sel", "clip", "-out", "-target", "TARGETS")
        ),
        "the copy",
    )
    desktop.xdotool("windowactivate", "--sync", desktop.windows(PANEL_TITLE)[0], "key", "ctrl+v")
    assert "Pasted picture" in desktop.answer_with("CV121")


def test_a_hotkey_that_is_taken_is_reported(desktop, tmp_path):
    desktop.start_assistant()
    script = (
        "from PySide6.QtGui import QGuiApplication as App; app = App([]);"
        "from unicos_assistant.desktop.platform.hotkeys import *;"
        "register_hotkey(Hotkey.parse('ctrl+shift+space'), print)"
    )

    second = subprocess.run(
        [sys.executable, "-c", script],
        env=desktop.environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Another program has Ctrl+Shift+Space" in second.stderr


@pytest.mark.parametrize("depth", [16, 30])
def test_screens_that_mss_refuses_are_still_read(tmp_path, two_valves, depth):
    with Desktop(tmp_path, f"1280x800x{depth}") as desktop:
        desktop.show_hmi(two_valves, 100, 200)
        desktop.start_assistant()
        desktop.open_overlay()
        desktop.drag(150, 230, 210, 270)
        assert desktop.answer_with(PAPER_ANSWER).startswith(PAPER_ANSWER)


@pytest.mark.parametrize("scalings", ["1;1.5", "2;1.25"])
def test_the_right_valve_is_read_on_a_second_screen_at_other_scaling(
    tmp_path, two_valves, scalings
):
    with Desktop(tmp_path, "2400x1000x24") as desktop:
        desktop.output("xrandr", "--setmonitor", "A", "1200/300x800/200+0+0", "screen")
        desktop.output("xrandr", "--setmonitor", "B", "1200/300x900/225+1200+100", "none")
        desktop.show_hmi(two_valves, 1300, 700)
        desktop.start_assistant(
            QT_SCREEN_SCALE_FACTORS=scalings, UNICOS_ASSISTANT_PANEL__DOCK="left"
        )
        desktop.open_overlay()
        wait_for(lambda: len(desktop.windows(OVERLAY_TITLE)) == 2, "one overlay a screen")
        desktop.drag(1570, 770, 1515, 730)
        assert "FSVE_013" not in desktop.answer_with("CV121: forced mode")


def test_a_display_that_does_not_exist_gets_one_line(desktop):
    gone = desktop.environment.copy()
    desktop.close()
    result = run(env=gone)
    assert (result.returncode, result.stderr) == (
        3,
        f"The display {gone['DISPLAY']} cannot be opened.\n",
    )


def test_a_description_is_completed_and_shortcuts_work_from_a_text_box(desktop):
    desktop.start_assistant("demo")
    desktop.xdotool("windowactivate", "--sync", desktop.windows(PANEL_TITLE)[0], "key", "ctrl+t")
    desktop.answer_with("2 causes")
    desktop.xdotool("key", "ctrl+3")
    desktop.answer_with("Which device do you mean?")
    desktop.xdotool("type", "spare")
    desktop.xdotool("key", "Down", "Return")
    desktop.answer_with("P_102 (Spare pump)")
    desktop.xdotool("key", "ctrl+f", "ctrl+e")
    desktop.answer_with("Nothing has been sent")
