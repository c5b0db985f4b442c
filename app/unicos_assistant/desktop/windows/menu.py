"""The menu that the panel and the tray icon share."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from unicos_assistant.adapters.config.loading import store
from unicos_assistant.adapters.config.settings import PanelSettings
from unicos_assistant.desktop.theme import app_icon, apply_theme
from unicos_assistant.desktop.windows.panel import TITLE, Panel
from unicos_assistant.domain.errors import BadInputError


def fill_menu(panel: Panel, settings: PanelSettings) -> None:
    """Adds the items of the window itself, after those that the controllers have added."""
    menu = panel.menu
    menu.addSeparator()
    menu.addAction("&Capture\tCtrl+N", panel.capture_asked.emit)
    menu.addAction("&Paste a picture\tCtrl+V", panel.paste)
    menu.addAction("&Open a file…\tCtrl+O", panel.choose_file)
    panel.add_menu_item("C&lear the answers", panel.conversation.clear, "Ctrl+L")
    panel.add_menu_item("Cop&y the last answer", panel.conversation.copy_latest, "Ctrl+Shift+C")
    menu.addSeparator()
    on_top = menu.addAction("&Always on top")
    on_top.setCheckable(True)
    on_top.setChecked(settings.always_on_top)
    on_top.toggled.connect(
        lambda is_on: _apply_and_save(panel, "always_on_top", panel.keep_on_top, is_on)
    )
    sides = {"right": "&Right edge", "left": "&Left edge", "floating": "&Floating"}
    _add_choices(
        menu.addMenu("&Dock"),
        sides,
        settings.dock,
        partial(_apply_and_save, panel, "dock", panel.dock),
    )
    themes = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
    _add_choices(
        menu.addMenu("&Theme"),
        themes,
        settings.theme,
        partial(_apply_and_save, panel, "theme", apply_theme),
    )
    menu.addSeparator()
    panel.add_menu_item("&Quit", QApplication.quit, "Ctrl+Q")


def add_tray_icon(panel: Panel) -> QSystemTrayIcon | None:
    """Adds a tray icon with the panel's menu, or returns None if the desktop has no tray."""
    if not QSystemTrayIcon.isSystemTrayAvailable():
        return None
    menu = QMenu(panel)
    menu.addAction("&Show the panel", panel.bring_to_front)
    menu.addActions(panel.menu.actions())
    tray = QSystemTrayIcon(app_icon(), panel, toolTip=TITLE)
    tray.setContextMenu(menu)
    tray.activated.connect(
        lambda reason: panel.bring_to_front() if reason == tray.ActivationReason.Trigger else None
    )
    tray.show()
    return tray


def _add_choices(
    menu: QMenu, choices: Mapping[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for value, text in choices.items():
        action = group.addAction(menu.addAction(text, partial(choose, value)))
        action.setCheckable(True)
        action.setChecked(value == current)


def _apply_and_save(panel: Panel, key: str, apply: Callable[..., None], value: str | bool) -> None:
    apply(value)
    try:
        store({f"panel.{key}": value})
    except BadInputError as error:
        panel.show_notice(f"This choice will last only until you quit. {error}")
