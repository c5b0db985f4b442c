import threading

from tests.support.cards import press, text_of, wait_for_text
from tests.support.panels import opened
from unicos_assistant import api
from unicos_assistant.adapters.storage.audit import AuditFilter
from unicos_assistant.desktop.application import open_panel
from unicos_assistant.desktop.blocks.messages import Composer
from unicos_assistant.desktop.controllers.messages import MessageController
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.platform.instance import Instance


def test_the_number_shows_at_once_and_waits_for_no_earlier_question(qtbot):
    with opened(qtbot) as (panel, controller):
        released = threading.Event()
        controller.jobs.run(released.wait, lambda _: None, print)
        try:
            controller.ask("smoke coming from P_201, no one around, what is its status")
            card = panel.conversation.cards[-1]
            assert card.answer.conclusion.startswith("Life may be at risk: call 000 000")
            wait_for_text(qtbot, card, "Shift leader: 000 100")
        finally:
            released.set()


def test_the_panel_starts_and_gives_the_number_with_its_files_broken(qtbot, home):
    (home / "settings.toml").write_text(
        'profile = "gone.toml"\nplant.sources = "gone.json"\nplant.links = "gone.csv"\n'
        'escalation = {emergency = "74 444", on_call = "gone.csv"}'
    )
    with open_panel(api.build_services(), Instance()) as panel:
        qtbot.addWidget(panel)
        panel.findChild(QuestionController).ask("man down")
        assert "call 74 444 now" in wait_for_text(qtbot, panel, "No chat is set up")


def test_danger_typed_into_a_draft_shows_the_number_and_the_entry_is_audited(qtbot):
    with opened(qtbot) as (panel, controller):
        panel.findChild(MessageController).log(None)
        assert "Life may be at risk" not in wait_for_text(qtbot, panel, "A draft for")
        composer = panel.findChild(Composer)
        qtbot.keyClicks(composer.text, "A fitter is injured. HMI password=hunter2")
        assert "Life may be at risk: call 000 000" in text_of(panel)
        press(composer, "Write the entry")
        shown = wait_for_text(qtbot, panel, "(sample) now. The entry was sent.")
        assert ("hunter2" in shown, "A password or token was removed" in shown) == (False, True)
        events = controller.assistant.services.audit.events(AuditFilter(kind="message"))
        assert [each.result.split(":")[0] for each in events] == [
            "sent",
            "confirmed by the operator",
        ]
