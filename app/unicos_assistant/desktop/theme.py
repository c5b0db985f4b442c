"""The light and dark themes. Their colours are muted, so that none can be taken for an alarm on the HMI."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.domain.severity import Severity


@dataclass(frozen=True)
class Theme:
    """The colours that resources/panel.qss and the painted widgets use."""

    window: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    hover: str
    banner: str
    severities: Mapping[Severity, str]


LIGHT = Theme(
    window="#eef0f3",
    card="#ffffff",
    line="#d5d9e0",
    text="#1c232d",
    muted="#586272",
    accent="#2f5d8c",
    on_accent="#ffffff",
    hover="#e2e7ee",
    banner="#e6def5",
    severities={
        Severity.UNTRUSTED: "#0f6a7a",
        Severity.ALARM: "#9c3b34",
        Severity.UNKNOWN: "#6a4c9c",
        Severity.WARNING: "#855a00",
        Severity.NOTICE: "#2f5d8c",
        Severity.NORMAL: "#586272",
    },
)
DARK = Theme(
    window="#1a1e24",
    card="#252a32",
    line="#39404b",
    text="#e6e9ee",
    muted="#a0a9b6",
    accent="#8ab8e8",
    on_accent="#12202f",
    hover="#323945",
    banner="#3a3252",
    severities={
        Severity.UNTRUSTED: "#72c6d4",
        Severity.ALARM: "#e89a92",
        Severity.UNKNOWN: "#bda6e6",
        Severity.WARNING: "#dcb566",
        Severity.NOTICE: "#8ab8e8",
        Severity.NORMAL: "#a0a9b6",
    },
)
_IS_DARK_PROPERTY = "isDark"


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "unicos-assistant.svg"))


def current_theme() -> Theme:
    application = QApplication.instance()
    return DARK if application and application.property(_IS_DARK_PROPERTY) else LIGHT


def apply_theme(name: str) -> None:
    """Applies the theme called light, dark or system to the whole application."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        return
    is_system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    application.setProperty(
        _IS_DARK_PROPERTY, name == "dark" or (name == "system" and is_system_dark)
    )
    theme = current_theme()
    application.setPalette(_palette(theme))
    rules = Template((RESOURCES / "panel.qss").read_text(encoding="utf-8")).substitute(
        asdict(theme)
    )
    tones = (
        f'QLabel[tone="{name}"] {{ color: {colour}; }}' for name, colour in theme.severities.items()
    )
    application.setStyleSheet("\n".join([rules, *tones]))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.card), QColor(theme.window))
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.card, (role.Base, role.ToolTipBase)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
