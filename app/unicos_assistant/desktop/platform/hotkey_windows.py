"""Registers the hotkey on Windows with RegisterHotKey, whose message arrives in the GUI thread's queue."""

import ctypes
from collections.abc import Callable
from ctypes import wintypes
from typing import Any

from PySide6.QtCore import QAbstractNativeEventFilter, QCoreApplication

from unicos_assistant.domain.hotkey import Hotkey, HotkeyTakenError

WM_HOTKEY = 0x0312
_HOTKEY_ID = 0x5541
_NO_REPEAT = 0x4000
_MODIFIERS = {"Alt": 0x1, "Ctrl": 0x2, "Shift": 0x4, "Super": 0x8}
_KEYS = {"Space": 0x20, "Pause": 0x13, "Print": 0x2C} | {f"F{n}": 0x6F + n for n in range(1, 25)}


class WindowsHotkey(QAbstractNativeEventFilter):
    """Calls `on_press` for each press of the hotkey, until it is released."""

    def __init__(self, hotkey: Hotkey, on_press: Callable[[], None]) -> None:
        super().__init__()
        self._on_press = on_press
        self._user32 = vars(ctypes)["windll"].user32
        modifiers = _NO_REPEAT + sum(_MODIFIERS[name] for name in hotkey.modifiers)
        key = _KEYS.get(hotkey.key) or ord(hotkey.key)
        if not self._user32.RegisterHotKey(None, _HOTKEY_ID, modifiers, key):
            raise HotkeyTakenError(hotkey)
        if application := QCoreApplication.instance():
            application.installNativeEventFilter(self)

    def release(self) -> None:
        if application := QCoreApplication.instance():
            application.removeNativeEventFilter(self)
        self._user32.UnregisterHotKey(None, _HOTKEY_ID)

    def nativeEventFilter(self, _kind: Any, address: int) -> tuple[bool, int]:  # noqa: ANN401
        message = wintypes.MSG.from_address(int(address))
        is_ours = message.message == WM_HOTKEY and message.wParam == _HOTKEY_ID
        if is_ours:
            self._on_press()
        return is_ours, 0
