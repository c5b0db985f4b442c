"""The global hotkey. It is registered with the system, so no other key press ever reaches us."""

import sys
from collections.abc import Callable
from typing import Protocol

from PySide6.QtGui import QGuiApplication

from unicos_assistant.desktop.platform.requirements import is_wayland
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey


class Registration(Protocol):
    """A registered hotkey, which `release` gives back to the system."""

    def release(self) -> None: ...


def register_hotkey(hotkey: Hotkey, on_press: Callable[[], None]) -> Registration:
    """Registers a global hotkey, or raises `CouldNotLookError` with what to do instead."""
    if sys.platform == "win32":
        from unicos_assistant.desktop.platform.hotkey_windows import WindowsHotkey  # noqa: PLC0415

        return WindowsHotkey(hotkey, on_press)
    if QGuiApplication.platformName() != "xcb" or is_wayland():
        raise CouldNotLookError(
            "This desktop gives programs no global hotkey. "
            "In its keyboard settings, bind a key to: unicos-assistant capture"
        )
    from unicos_assistant.desktop.platform.hotkey_x11 import X11Hotkey  # noqa: PLC0415 - Linux only

    return X11Hotkey(hotkey, on_press)
