import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QLabel, QPushButton

from tests.support.blocks import HIT, LOCATION, answer_with, reply_with, samples
from tests.support.cards import press, text_of
from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.checklist import ChecklistView
from unicos_assistant.desktop.blocks.choices import WrappingLink
from unicos_assistant.desktop.blocks.context import BlockActions
from unicos_assistant.domain import blocks
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.sequences import MappedSequence
from unicos_assistant.domain.text import msg

MARKUP = "<b>{x}</b>"
SAMPLES = {each.kind: each for each in samples("Is P_1 on?")}


@pytest.fixture
def card(window):
    window.resize(340, 800)
    return window.conversation.add_card("")


def shown(qtbot, card, answer, **options):
    card.show_answer(answer, **options)
    qtbot.wait(10)
    links = (each.text() for each in card.findChildren(WrappingLink) if each.isVisible())
    return "\n".join([text_of(card), *links])


def kind_of(block):
    return block.kind


@pytest.mark.parametrize("block", samples(MARKUP), ids=kind_of)
def test_a_block_s_text_is_shown_as_it_was_written(qtbot, card, block):
    assert MARKUP in shown(qtbot, card, answer_with(block))


@pytest.mark.parametrize("block", samples(msg("just now")), ids=kind_of)
def test_a_block_is_shown_in_the_answer_s_language(qtbot, card, block):
    text = shown(qtbot, card, answer_with(block, language="fr"))
    assert "à l'instant" in text
    assert "just now" not in text
    assert "AUCUN AVERTISSEMENT" in text


@pytest.mark.parametrize(
    ("kind", "caption", "signal", "value"),
    [
        ("choices", "Is P_1 on?", "question_chosen", "Is P_1 on?"),
        ("table", "P_1", "device_chosen", "P_1"),
        ("chain", "P_2", "device_chosen", "P_2"),
        ("entry", "valve.ctl:12", "code_chosen", LOCATION),
        ("quotation", "pump.pdf", "passage_chosen", HIT),
    ],
)
def test_a_click_is_reported_by_the_card(qtbot, card, kind, caption, signal, value):
    shown(qtbot, card, answer_with(SAMPLES[kind]))
    heard = []
    getattr(card, signal).connect(heard.append)
    press(card, caption)
    assert heard == [value]


def test_a_french_choice_is_asked_in_french(qtbot, card):
    shown(qtbot, card, answer_with(blocks.Choices("", (msg("just now"),)), language="fr"))
    with qtbot.waitSignal(card.question_chosen) as heard:
        press(card, "à l'instant")
    assert heard.args == ["à l'instant"]


@pytest.mark.parametrize("cell", ["on", "Secondary loop circulation pump, standing by " * 2])
def test_tables_and_choices_fit_a_narrow_panel(qtbot, card, cell):
    rows = (blocks.Row(("P_1", cell, "12.5 bar"), device="P_1"),)
    table = blocks.Table("Pumps", ("Device", "Now", "Value"), rows)
    shown(qtbot, card, answer_with(table, blocks.Choices("You can ask", (cell,))))
    assert card.width() < 340
    for part in [*card.findChildren(QLabel), *card.findChildren(WrappingLink)]:
        if part.isVisible():
            assert part.mapTo(card, QPoint(part.width(), 0)).x() <= card.width()
            assert part.height() >= part.heightForWidth(part.width())
            assert part.width() >= min(part.fontMetrics().horizontalAdvance(part.text()), 100)


def test_a_long_list_is_worded_a_page_at_a_time(qtbot, card):
    worded = set()

    def paragraph(number):
        worded.add(number)
        return blocks.Paragraph(f"line {number}")

    section = blocks.Section("All", MappedSequence(paragraph, range(5_000)), page_size=3)
    shown(qtbot, card, answer_with(section))
    assert worded == {0, 1, 2}
    press(card, "Show 20 more of 4,997")
    assert len(worded) == 23


def test_a_running_checklist_is_updated_under_the_same_buttons(qtbot, card):
    def progress(state):
        item = blocks.ChecklistItem("Open V_1", state, state.value)
        return answer_with(blocks.Checklist((item,), is_running=True))

    actions = BlockActions(checklist_buttons={"Abort": lambda: None})
    shown(qtbot, card, progress(blocks.ItemState.RUNNING), actions=actions)
    (abort,) = card.block_view(ChecklistView).buttons
    card.restate(progress(blocks.ItemState.DONE))
    assert "✓ Open V_1" in text_of(card)
    assert abort.isVisible()


def test_a_draft_has_a_send_button_only_where_it_can_be_sent(qtbot, card):
    shown(qtbot, card, answer_with(SAMPLES["draft_form"]))
    assert "Send" not in [each.text() for each in card.findChildren(QAbstractButton)]
    sent = []
    shown(
        qtbot,
        card,
        answer_with(SAMPLES["draft_form"]),
        actions=BlockActions(send_draft=sent.append),
    )
    press(card, "Send")
    assert sent == [SAMPLES["draft_form"].draft]


def test_phone_numbers_stay_when_the_answer_is_replaced(qtbot, card):
    shown(qtbot, card, answer_with(SAMPLES["contact_list"]))
    assert "000 101" in shown(qtbot, card, answer_with(SAMPLES["delivery_report"]))


def test_an_off_topic_reply_says_how_it_was_understood(card):
    card.show_understood(reply_with(answer_with(), Route.OFF_TOPIC, understood="the weather"))
    assert "Understood as: the weather" in text_of(card)


def test_a_fold_s_heading_is_shown_as_it_was_written(qtbot, card):
    shown(
        qtbot, card, answer_with(blocks.Section("Cooling & Ventilation", (blocks.Paragraph("a"),)))
    )
    assert "▾ Cooling && Ventilation (1)" in [
        each.text() for each in card.findChildren(QPushButton)
    ]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.usefixtures("window")
def test_the_buttons_under_an_answer_fit_a_narrow_panel(qtbot, language):
    captions = [msg("Wrong?"), msg("Call…"), msg("Log…"), msg("Report…")]
    card = Card("", dict.fromkeys(captions, print))
    qtbot.addWidget(card)
    card.show_answer(answer_with(language=language))
    card.setFixedWidth(310)
    card.show()
    qtbot.wait(10)
    for each in card.findChildren(QPushButton):
        assert each.width() >= each.fontMetrics().horizontalAdvance(each.text())
