import ctypes
import subprocess
import threading
from ctypes import wintypes
from types import SimpleNamespace

import numpy as np
import pytest
from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import Proxy, open_dbus_connection
from PySide6.QtCore import QRect

from tests.support.cards import wait_for_text
from tests.support.drawing import PAPER_VALVE, panel, saved
from unicos_assistant.desktop.platform.hotkey_windows import WM_HOTKEY, WindowsHotkey
from unicos_assistant.desktop.platform.hotkeys import register_hotkey
from unicos_assistant.desktop.platform.portal import portal_screenshot
from unicos_assistant.desktop.platform.requirements import Requirement, install_advice, missing
from unicos_assistant.desktop.platform.screens import split_desktop, true_area
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.hotkey import Hotkey

MONITORS = [
    Box(-1920, 0, 2560, 2209),
    Box(-1920, 0, 0, 1080),
    Box(0, 0, 2560, 1440),
    Box(0, 1440, 1366, 2209),
]


@pytest.mark.parametrize("ratio", [1, 1.25, 1.5, 2])
@pytest.mark.parametrize("monitor", MONITORS[1:])
def test_a_scaled_screen_maps_to_its_monitor(monitor, ratio):
    geometry = QRect(
        monitor.x0, monitor.y0, round(monitor.width / ratio), round(monitor.height / ratio)
    )
    assert true_area(geometry, ratio, MONITORS) == monitor


def test_one_picture_of_the_desktop_is_shared_among_its_screens():
    desktop = np.zeros((200, 600, 3), np.uint8)
    desktop[:100, 200:] = 9
    left, right = split_desktop(desktop, [QRect(-100, 0, 100, 100), QRect(0, 0, 200, 50)])
    assert (left.shape, left.max(), right.shape, right.min()) == (
        (200, 200, 3),
        0,
        (100, 400, 3),
        9,
    )


def test_missing_libraries_are_named_for_apt_and_dnf():
    absent = missing(
        [
            Requirement("libc.so.6", "libc6", "glibc"),
            Requirement("libabsent.so.0", "libabsent0", "absent"),
        ]
    )
    assert "`apt install libabsent0` or `dnf install absent`" in install_advice(absent)


def test_wayland_users_are_told_what_to_bind(qapp, monkeypatch):
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    with pytest.raises(CouldNotLookError, match="bind a key to: unicos-assistant capture"):
        register_hotkey(Hotkey.parse("F9"), print)


def test_the_windows_hotkey_against_a_stand_in_for_user32(qapp, monkeypatch):
    registered, presses = {}, []

    def register(_window, identity, modifiers, key):
        return not registered and not registered.update({identity: (modifiers, key)})

    user32 = SimpleNamespace(
        RegisterHotKey=register, UnregisterHotKey=lambda _, identity: registered.pop(identity)
    )
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(user32=user32), raising=False)
    hotkey = WindowsHotkey(Hotkey.parse("Ctrl+Shift+F9"), lambda: presses.append(1))
    ((identity, keys),) = registered.items()
    assert keys == (0x4006, 0x78)
    with pytest.raises(CouldNotLookError, match="Another program has F9"):
        WindowsHotkey(Hotkey.parse("F9"), print)
    for kind, which in ((WM_HOTKEY, identity), (WM_HOTKEY, identity + 1), (0x0100, identity)):
        message = wintypes.MSG(message=kind, wParam=which)
        hotkey.nativeEventFilter(b"windows_generic_MSG", ctypes.addressof(message))
    hotkey.release()
    assert (presses, registered) == ([1], {})


@pytest.fixture
def session_bus(tmp_path, monkeypatch):
    """A bus of our own, with no services that it could start."""
    config = tmp_path / "bus.conf"
    config.write_text(
        "<busconfig><listen>unix:tmpdir=/tmp</listen><policy context='default'>"
        "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/></policy></busconfig>"
    )
    with subprocess.Popen(
        ["dbus-daemon", f"--config-file={config}", "--print-address"],
        stdout=subprocess.PIPE,
        text=True,
    ) as bus:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
        yield
        bus.terminate()


def serve_screenshots(respond, count=1):
    """A mock portal. `respond` gives the status and results for the value of `interactive`."""
    bus, asked = open_dbus_connection(), []
    Proxy(message_bus, bus).RequestName("org.freedesktop.portal.Desktop")

    def answer():
        with bus:
            while len(asked) < count:
                call = bus.receive(timeout=20)
                if call.header.message_type != MessageType.method_call:
                    continue
                options = {name: value for name, (_, value) in call.body[1].items()}
                asked.append(options.get("interactive", False))
                sender = call.header.fields[HeaderFields.sender][1:].replace(".", "_")
                path = f"/org/freedesktop/portal/desktop/request/{sender}/{options['handle_token']}"
                request = DBusAddress(path, interface="org.freedesktop.portal.Request")
                if response := respond(asked[-1]):
                    bus.send(new_signal(request, "Response", "ua{sv}", response))
                bus.send(new_method_return(call, "o", (path,)))

    threading.Thread(target=answer).start()
    return asked


def test_on_wayland_the_portals_picture_is_selected_on_and_then_deleted(
    qtbot, window, controller, session_bus, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    shot = saved(panel(PAPER_VALVE), tmp_path / "Capture d'écran.png")
    serve_screenshots(lambda _: (0, {"uri": ("s", shot.as_uri())}))
    controller.capture()
    qtbot.waitUntil(lambda: bool(controller.selector.overlays))
    qtbot.keyClick(controller.selector.overlays[0], "\r")
    wait_for_text(qtbot, window, "FSVE_013: old data")
    assert not shot.exists()


def test_on_gnome_a_capture_without_the_focus_opens_the_desktops_dialog(
    qtbot, window, controller, session_bus, tmp_path, monkeypatch
):
    """GNOME fails a request for consent from an application that lacks the focus, with status 2."""
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    for _ in range(2):
        shot = saved(panel(PAPER_VALVE), tmp_path / "chosen area.png")
        granted = (0, {"uri": ("s", shot.as_uri())})
        asked = serve_screenshots({False: (2, {}), True: granted}.get, count=2)
        cards = len(window.conversation.cards)
        controller.capture()
        qtbot.waitUntil(lambda cards=cards: len(window.conversation.cards) > cards)
        wait_for_text(qtbot, window.conversation.cards[-1], "FSVE_013: old data")
        assert (asked, controller.selector.overlays, shot.exists()) == ([False, True], [], False)


@pytest.mark.parametrize(("status", "requests"), [(1, [False]), (2, [False, True])])
def test_a_refusal_is_reported_and_a_user_who_cancels_is_not_asked_again(
    session_bus, status, requests
):
    asked = serve_screenshots(lambda _: (status, {}), len(requests))
    with pytest.raises(CouldNotLookError, match="did not allow"):
        portal_screenshot(threading.Event())
    assert asked == requests


def test_a_dialog_that_nobody_answers_is_reported_as_that(session_bus):
    stop = threading.Event()
    serve_screenshots(lambda _: stop.set())
    with pytest.raises(CouldNotLookError, match="Nobody answered"):
        portal_screenshot(stop)


def test_with_no_portal_the_card_says_what_to_do(
    qtbot, window, controller, session_bus, monkeypatch
):
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    controller.capture()
    assert "then paste it" in wait_for_text(qtbot, window, "portal did not answer")
