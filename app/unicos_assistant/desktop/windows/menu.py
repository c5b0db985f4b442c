"""The menu that the panel and the tray icon share."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from unicos_assistant.adapters.config.loading import store
from unicos_assistant.adapters.config.settings import PanelSettings
from unicos_assistant.desktop.theme import app_icon, apply_theme
from unicos_assistant.desktop.windows.panel import TITLE, Panel
from unicos_assistant.domain.errors import BadInputError


def fill_menu(panel: Panel, settings: PanelSettings) -> None:
    menu = panel.menu
    menu.addAction("&Capture\tCtrl+N", panel.capture_asked.emit)
    menu.addAction("&Paste a picture\tCtrl+V", panel.paste)
    menu.addAction("&Open a file…\tCtrl+O", panel.choose_file)
    panel.addAction(
        menu.addAction("C&lear the answers", QKeySequence("Ctrl+L"), panel.conversation.clear)
    )
    panel.addAction(
        menu.addAction(
            "Cop&y the last answer", QKeySequence("Ctrl+Shift+C"), panel.conversation.copy_latest
        )
    )
    menu.addSeparator()
    on_top = menu.addAction("&Always on top")
    on_top.setCheckable(True)
    on_top.setChecked(settings.always_on_top)
    on_top.toggled.connect(lambda is_on: _change(panel, "always_on_top", panel.keep_on_top, is_on))
    sides = {"right": "&Right edge", "left": "&Left edge", "floating": "&Floating"}
    _add_choices(
        menu.addMenu("&Dock"), sides, settings.dock, partial(_change, panel, "dock", panel.dock)
    )
    themes = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
    _add_choices(
        menu.addMenu("&Theme"),
        themes,
        settings.theme,
        partial(_change, panel, "theme", apply_theme),
    )
    menu.addSeparator()
    panel.addAction(menu.addAction("&Quit", QKeySequence("Ctrl+Q"), QApplication.quit))


def add_tray_icon(panel: Panel) -> QSystemTrayIcon | None:
    if not QSystemTrayIcon.isSystemTrayAvailable():
        return None
    menu = QMenu(panel)
    menu.addAction("&Show the panel", panel.summon)
    menu.addActions(panel.menu.actions())
    tray = QSystemTrayIcon(app_icon(), panel, toolTip=TITLE)
    tray.setContextMenu(menu)
    tray.activated.connect(
        lambda reason: panel.summon() if reason == tray.ActivationReason.Trigger else None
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


def _change(panel: Panel, key: str, apply: Callable[..., None], value: str | bool) -> None:
    apply(value)
    try:
        store({f"panel.{key}": value})
    except BadInputError as error:
        panel.show_notice(f"This choice will last only until you quit. {error}")
