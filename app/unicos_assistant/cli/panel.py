"""The commands that open the panel, or send it a request."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from unicos_assistant.cli import output
from unicos_assistant.cli.output import JsonOption, complain
from unicos_assistant.desktop.platform.requirements import check_desktop, has_display
from unicos_assistant.domain.errors import CouldNotLookError


def open_panel(plants: list[str]) -> None:
    from unicos_assistant.services.assembly import build_services

    services = build_services(plants=plants)
    check_desktop()
    from unicos_assistant.desktop.application import run_panel

    _restart_if_asked(run_panel(services))


def show_failure(message: str) -> None:
    """Shows a failure in a window, since a program that the desktop started has no terminal."""
    with suppress(CouldNotLookError):
        check_desktop()
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        _ = QApplication.instance() or QApplication([])
        box = QMessageBox(QMessageBox.Icon.Warning, "UNICOS Assistant could not start", message)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()


def _restart_if_asked(code: int) -> None:
    """Replaces this process by a new one if the panel's exit code asks for that."""
    from unicos_assistant.desktop.controllers.first_run import RESTART, RESTART_AS_DEMO

    if code in (RESTART, RESTART_AS_DEMO):
        command = [sys.executable, "-P", "-m", "unicos_assistant"]
        if code == RESTART_AS_DEMO:
            command.append("demo")
        os.execv(sys.executable, command)  # noqa: S606


def demo(
    text: Annotated[
        bool, typer.Option("--text", help="Print the answers and open no window.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Try the assistant on a simulated cooling plant."""
    from unicos_assistant.services.assembly import demo_services
    from unicos_assistant.simulator.real_time_plant import RealTimePlant
    from unicos_assistant.simulator.server import PlantServer

    plant = RealTimePlant()
    with PlantServer(plant.snapshot) as server:
        services = demo_services(server.url)
        if not (text or as_json) and has_display():
            check_desktop()
            from unicos_assistant.desktop.application import run_demo

            _restart_if_asked(run_demo(services, plant))
            return
        if not (text or as_json):
            complain("There is no display, so here are the demo's answers as text.")
        from unicos_assistant.cli.tour import tour

        for answer in tour(services, plant):
            output.show(answer, as_json=as_json)


def capture() -> None:
    """Tell the running panel to capture. Bind this to a key where the hotkey cannot work."""
    _send_to_panel({"command": "capture"})


def show(
    alias: Annotated[str, typer.Argument(metavar="ALIAS", help="The device to explain.")],
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The UNICOS panel that shows it.")
    ] = None,
) -> None:
    """Have the running panel explain a device. "Ask the assistant" in a widget's menu runs this."""
    _send_to_panel({"command": "explain", "alias": alias}, picture)


def _send_to_panel(message: dict[str, str], attachment: Path | None = None) -> None:
    check_desktop(needs_window=False)
    from unicos_assistant.desktop.platform.instance import tell_panel

    if not tell_panel(message, attachment):
        raise CouldNotLookError(
            "No panel is running in this login. Start it with: unicos-assistant"
        )
