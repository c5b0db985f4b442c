"""Adds the settings to the menu, and offers the first steps where no plant is set yet."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.desktop.widgets import button, column, framed, label
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.services.assembly import Services

RESTART, RESTART_AS_DEMO = 70, 71
"""The exit codes of Qt's event loop that make the program start again."""


def offer_set_up(
    panel: Panel, services: Services, add_manuals: Callable[[], None], add_code: Callable[[], None]
) -> None:
    """Adds the Settings item, and with no plant the demo and three set-up steps to the welcome page."""

    def open_settings() -> None:
        from unicos_assistant.desktop.windows.settings import SettingsDialog  # noqa: PLC0415

        try:
            # They are read from the files, because the demo and --plant run on altered settings.
            SettingsDialog(load_settings(), panel, lambda: QApplication.exit(RESTART))
        except BadInputError as error:
            panel.show_notice(str(error))

    panel.add_menu_item("Se&ttings…", open_settings, "Ctrl+,")
    if services.diagnoser.has_plant:
        return
    demo = button("Try the demo", lambda: QApplication.exit(RESTART_AS_DEMO), "primary")
    demo.setText("Try the &demo")
    steps = column(
        label("New here?", "strong"),
        demo,
        label("Or set it up for your plant:", "muted"),
        button("1. Connect the add-on", open_settings),
        button("2. Add manuals and logbooks", add_manuals),
        button("3. Add the CTRL code", add_code),
    )
    panel.conversation.add_to_welcome(framed(steps, "card", (14, 12)))
