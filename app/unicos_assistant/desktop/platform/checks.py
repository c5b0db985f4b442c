"""The doctor's checks of the display, the screen grab and the hotkey.

They run in a process of their own, because Qt aborts when it cannot start.
"""

import json
import subprocess
import sys
from collections.abc import Iterator

from unicos_assistant.adapters.config.settings import Settings
from unicos_assistant.desktop.platform import requirements
from unicos_assistant.domain.checks import Check, CheckStatus
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey, HotkeyTakenError

_PASTE_ADVICE = "Paste screenshots instead."


def desktop_checks(settings: Settings) -> Iterator[Check]:
    """Yields the result of each check, and stops at a failure that the later ones depend on."""
    if absent := requirements.missing():
        files = ", ".join(each.file for each in absent)
        yield Check(
            "Qt libraries",
            CheckStatus.FAILED,
            f"Not found: {files}.",
            requirements.install_advice(absent),
        )
        return
    yield Check("Qt libraries", CheckStatus.OK, "All are here.")
    remedy = "Run this in a desktop session. On a server, add --headless."
    if not requirements.has_display():
        yield Check(
            "Display",
            CheckStatus.FAILED,
            "There is none, so capture and the hotkey cannot work.",
            remedy,
        )
        return
    try:
        command = [sys.executable, "-P", "-m", __name__, settings.capture.hotkey]
        done = subprocess.run(command, capture_output=True, check=True, timeout=30)  # noqa: S603
        found = json.loads(done.stdout)
    except (subprocess.SubprocessError, ValueError):
        yield Check("Display", CheckStatus.FAILED, "Qt could not open it.", remedy)
    else:
        yield from (Check(name, CheckStatus(result), *rest) for name, result, *rest in found)


def _probe(hotkey: str) -> Iterator[Check]:
    """Runs the checks that need Qt. Only the child process calls it."""
    from PySide6.QtGui import QGuiApplication

    from unicos_assistant.desktop.platform.screens import grab

    application = QGuiApplication(["probe"])
    sizes = (
        f"{each.size().width()}x{each.size().height()} at {each.devicePixelRatio():.0%}"
        for each in application.screens()
    )
    yield Check("Display", CheckStatus.OK, f"{application.platformName()}: {', '.join(sizes)}.")
    if requirements.is_wayland():
        yield Check(
            "Capture",
            CheckStatus.NOTE,
            "Wayland: it goes through the desktop's portal, which was not tried.",
            f"If it refuses: {_PASTE_ADVICE}",
        )
        yield Check(
            "Hotkey",
            CheckStatus.NOTE,
            "Wayland gives none, and decides where the panel goes.",
            "Bind a key to: unicos-assistant capture",
        )
        return
    try:
        is_black = not any(grab(each).any() for each in application.screens())
    except CouldNotLookError as error:
        yield Check("Capture", CheckStatus.FAILED, str(error), _PASTE_ADVICE)
    else:
        if is_black:
            finding = "The grab is black. That is right only if the screen is empty."
            yield Check("Capture", CheckStatus.NOTE, finding, _PASTE_ADVICE)
        else:
            yield Check("Capture", CheckStatus.OK, "The screen can be read.")
    yield _check_hotkey(hotkey) if hotkey else Check("Hotkey", CheckStatus.NOTE, "None is set.")


def _check_hotkey(hotkey: str) -> Check:
    from unicos_assistant.desktop.platform.hotkeys import register_hotkey
    from unicos_assistant.desktop.platform.instance import tell_panel

    try:
        register_hotkey(Hotkey.parse(hotkey), lambda: None).release()
    except CouldNotLookError as error:
        if isinstance(error, HotkeyTakenError) and tell_panel({"command": "ping"}):
            return Check(
                "Hotkey",
                CheckStatus.NOTE,
                f"{hotkey} is held, as it should be while the panel runs.",
            )
        return Check(
            "Hotkey", CheckStatus.FAILED, str(error), "Choose another with capture.hotkey."
        )
    return Check("Hotkey", CheckStatus.OK, f"{hotkey} is free.")


if __name__ == "__main__":
    sys.stdout.write(json.dumps(list(_probe(sys.argv[1]))))
