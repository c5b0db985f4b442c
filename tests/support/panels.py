"""The whole panel, on the demo."""

from contextlib import contextmanager

from tests.support.assistants import on_demo
from unicos_assistant.desktop.application import open_panel
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.platform.instance import Instance


@contextmanager
def opened(qtbot):
    with on_demo() as assistant, open_panel(assistant.services, Instance()) as panel:
        qtbot.addWidget(panel)
        yield panel, panel.findChild(QuestionController)
