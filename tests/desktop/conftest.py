import pytest

from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.theme import apply_theme
from unicos_assistant.desktop.windows.menu import fill_menu
from unicos_assistant.desktop.windows.panel import Panel


@pytest.fixture
def window(qtbot, services):
    apply_theme("light")
    window = Panel(services.settings.panel)
    fill_menu(window, services.settings.panel)
    qtbot.addWidget(window)
    window.show()
    return window


@pytest.fixture
def controller(window, services):
    controller = PictureController(window, services)
    yield controller
    controller.stop()
