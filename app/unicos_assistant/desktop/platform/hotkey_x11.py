"""Registers the hotkey on X11, as a passive grab of one key on the root window."""

import itertools
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from Xlib import XK, X, error
from Xlib.display import Display

from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey, HotkeyTakenError

_MASKS = {"Ctrl": X.ControlMask, "Shift": X.ShiftMask, "Alt": X.Mod1Mask, "Super": X.Mod4Mask}


class X11Hotkey:
    """Calls `on_press` for each press of the hotkey, until it is released."""

    def __init__(self, hotkey: Hotkey, on_press: Callable[[], None]) -> None:
        try:
            self._display = Display()
        except error.DisplayError as failure:
            raise CouldNotLookError(f"The hotkey cannot be registered: {failure}") from failure
        self._hotkey, self._on_press = hotkey, on_press
        try:
            self._grab()
        except CouldNotLookError:
            self._display.close()
            raise
        self._notifier = QSocketNotifier(self._display.fileno(), QSocketNotifier.Type.Read)
        self._notifier.activated.connect(self._on_events)

    def release(self) -> None:
        self._notifier.setEnabled(False)
        self._display.close()

    def _grab(self) -> None:
        key = self._hotkey.key
        code = self._display.keysym_to_keycode(
            XK.string_to_keysym("space" if key == "Space" else key)
        )
        if not code:
            raise CouldNotLookError(
                f"This keyboard has no {key} key. Change capture.hotkey in the settings."
            )
        held = sum(_MASKS[name] for name in self._hotkey.modifiers)
        root, refusal = self._display.screen().root, error.CatchError(error.BadAccess)
        # A grab matches its modifiers exactly, and the lock keys count as modifiers.
        for locks in itertools.product(*((0, mask) for mask in self._lock_masks())):
            root.grab_key(
                code, held | sum(locks), False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal
            )
        self._display.sync()
        if refusal.get_error():
            raise HotkeyTakenError(self._hotkey)

    def _lock_masks(self) -> set[int]:
        """Returns the modifier masks of Caps Lock, Num Lock and Scroll Lock on this keyboard."""
        codes = {
            self._display.keysym_to_keycode(key) for key in (XK.XK_Num_Lock, XK.XK_Scroll_Lock)
        } - {0}
        mapping = self._display.get_modifier_mapping()
        return {X.LockMask} | {1 << bit for bit, keys in enumerate(mapping) if codes & set(keys)}

    def _on_events(self) -> None:
        was_pressed = False
        while self._display.pending_events():
            if self._display.next_event().type == X.KeyPress:
                was_pressed = True
                # While the key is down we hold the whole keyboard, and the overlay needs it for Esc.
                self._display.ungrab_keyboard(X.CurrentTime)
                self._display.sync()
        if was_pressed:
            self._on_press()
