from PySide6.QtCore import Qt

from tests.support.cards import choose, press, wait_for_text
from tests.support.panels import opened
from unicos_assistant.capabilities import registry
from unicos_assistant.capabilities.capability import Capability, Intent, MenuItem
from unicos_assistant.desktop.controllers import queries
from unicos_assistant.desktop.windows.name_box import NameBox
from unicos_assistant.domain.answer import remark
from unicos_assistant.domain.blocks import Choices
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Part


def type_name(qtbot, panel, name):
    box = panel.conversation.cards[-1].findChild(NameBox)
    qtbot.keyClicks(box, name)
    qtbot.keyClick(box, Qt.Key.Key_Return)


def test_each_documented_shortcut_belongs_to_one_menu_item(qtbot):
    with opened(qtbot) as (panel, _):
        shortcuts = [each.shortcut().toString() for each in panel.actions()]
    documented = [f"Ctrl+{key}" for key in [*"123456DTREGUBLQ,", "Shift+C"]]
    assert {each: shortcuts.count(each) for each in documented} == dict.fromkeys(documented, 1)


def test_every_menu_item_of_the_registry_gets_an_answer(qtbot):
    with opened(qtbot) as (panel, _):
        for item in (each for owner in registry.CAPABILITIES for each in owner.menu):
            choose(panel, item.title.replace("&", ""))
            if item.needs_device:
                type_name(qtbot, panel, "fsve 014")
            card = panel.conversation.cards[-1]
            qtbot.waitUntil(lambda card=card: card.answer is not None, timeout=30_000)
            assert card.property(queries.INTENT_PROPERTY) == item.intent, card.answer
            assert card.answer.outcome in (Outcome.ANSWERED, Outcome.UNKNOWN), card.answer


def test_a_new_capability_needs_no_desktop_code(qtbot, monkeypatch):
    def paint(_services, query):
        offer = Choices("Next", ("Status of P_101",))
        return remark(f"{query.devices()[0]} is blue.", Outcome.ANSWERED, blocks=(offer,))

    intent = Intent(
        name="paint",
        title="Paint",
        route=Route.STATUS,
        handler=paint,
        accepts=frozenset({Part.SUBJECTS}),
    )
    item = MenuItem("Paint of a device…", "paint", needs_device=True)
    capability = Capability(name="paint", summary="Paint", intents=(intent,), menu=(item,))
    capabilities = (*registry.CAPABILITIES, capability)
    monkeypatch.setattr(registry, "CAPABILITIES", capabilities)
    monkeypatch.setattr(queries, "CAPABILITIES", capabilities)
    monkeypatch.setitem(registry.INTENTS, "paint", intent)
    with opened(qtbot) as (panel, _):
        choose(panel, "Paint of a device…")
        type_name(qtbot, panel, "P_101")
        wait_for_text(qtbot, panel, "P_101 is blue.")
        press(panel, "Status of P_101")
        assert panel.conversation.cards[-1].is_asked
        wait_for_text(qtbot, panel.conversation.cards[-1], "Status of P_101")


def test_a_description_typed_for_a_name_is_offered_and_not_guessed(qtbot):
    with opened(qtbot) as (panel, _):
        qtbot.waitUntil(lambda: bool(panel.name_index().search("spare")), timeout=30_000)
        name = panel.name_index().search("spare")[0].name
        choose(panel, "Status of a device…")
        type_name(qtbot, panel, "spare")
        card = panel.conversation.cards[-1]
        wait_for_text(qtbot, card, "Which device do you mean?")
        press(card, name)
        wait_for_text(qtbot, panel.conversation.cards[-1], f"{name} (")
