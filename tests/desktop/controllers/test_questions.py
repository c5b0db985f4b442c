import os

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from tests.support.assistants import use_script
from tests.support.cards import press, text_of, wait_for_text
from tests.support.panels import opened
from unicos_assistant.adapters.config.locations import login
from unicos_assistant.desktop.windows.audit_viewer import AuditViewer


def test_a_button_s_answer_can_be_followed_up_and_all_is_audited(qtbot):
    with opened(qtbot) as (panel, controller):
        controller.box.setText("why is P_203 stopped")
        qtbot.keyClick(controller.box, Qt.Key.Key_Return)
        wait_for_text(qtbot, panel, "No device is called P_203")
        press(panel, "P_201")
        assert "why is P_201 stopped" in wait_for_text(qtbot, panel, "The cause is TSH_201")
        press(panel.conversation.cards[-1], "TSH_201_AL")
        wait_for_text(qtbot, panel, "TSH_201_AL: alarm active")
        controller.ask("and its master?")
        wait_for_text(qtbot, panel, "Master of TSH_201_AL: P_201")
        viewer = AuditViewer(controller.assistant.services.audit, panel)
        qtbot.waitUntil(lambda: viewer.table.topLevelItemCount() == 17)
        viewer.close()
    with opened(qtbot) as (panel, controller):
        wait_for_text(qtbot, panel, "3 questions from before")
        panel.conversation.clear()
        qtbot.waitUntil(lambda: not controller.assistant.resume(login())[1])


def test_a_question_is_shown_as_it_was_typed(qtbot):
    with opened(qtbot) as (panel, controller):
        controller.ask("why is <b>P_201</b> stopped")
        (shown,) = (each for each in panel.findChildren(QLabel) if "<b>P_201" in each.text())
        assert shown.textFormat() == Qt.TextFormat.PlainText


def test_the_panel_outlives_a_hung_model_a_killed_one_and_a_rush(qtbot, monkeypatch):
    use_script(monkeypatch, "P_201 has a full stop. Then <hang>")
    with opened(qtbot) as (panel, controller):
        for end, words in (
            (controller.cancel, "The model was stopped"),
            (None, "its process died"),
        ):
            controller.ask("why did P_201 stop")
            card = panel.conversation.cards[-1]
            assert "Esc stops it" in wait_for_text(qtbot, card, "P_201 has a full stop.")
            end() if end else os.kill(controller.assistant.services.language_models.chat.pid, 9)
            assert "The cause is TSH_201" in wait_for_text(qtbot, card, words)
        aliases = [f"{kind}_{n}01" for kind in ("TT", "PT", "FT", "LT", "QT") for n in (1, 2)]
        controller.ask("x " * 50_000)
        for alias in aliases:
            controller.ask(alias)
        cards = panel.conversation.cards[-10:]
        qtbot.waitUntil(lambda: all(card.answer for card in cards), timeout=30_000)
        assert [card.answer.subject for card in cards] == aliases
        assert "first 2,000 characters" in text_of(panel)


def test_a_procedure_is_rehearsed_confirmed_and_aborted(qtbot):
    with opened(qtbot) as (panel, controller):
        controller.ask("draft a sequence: ramp COR1 to 2 A over 1 min then log the result")
        wait_for_text(qtbot, panel, "Ramp COR1 to 2 A over 1 minute")
        card = panel.conversation.cards[-1]
        assert "Confirm and run" not in [each.text() for each in card.findChildren(QPushButton)]
        press(card, "Dry run")
        wait_for_text(qtbot, card, "It can run")
        press(card, "Confirm and run")
        wait_for_text(qtbot, card, "Last written")
        panel.conversation.clear()
        press(card, "Abort")
        assert "not done" in wait_for_text(qtbot, card, "was aborted: 0 of 2 steps done")
