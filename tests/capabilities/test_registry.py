"""Fails if a capability lacks a part, so that adding one needs no checklist."""

import pkgutil

import pytest

from tests.support.assistants import on_demo
from unicos_assistant import api, capabilities
from unicos_assistant.assistant.understanding.intents import FOLLOW_UP
from unicos_assistant.assistant.understanding.parser import Parser
from unicos_assistant.assistant.understanding.reader import PARSER_FOLDER, QuestionReader
from unicos_assistant.capabilities import dispatch
from unicos_assistant.capabilities.examples import filled, sample_devices
from unicos_assistant.capabilities.registry import CAPABILITIES, INTENTS, MODEL_TOOLS
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.query import Query, Selection
from unicos_assistant.domain.text import Message
from unicos_assistant.views.language import in_language


def test_every_folder_is_registered_once():
    folders = [each.name for each in pkgutil.iter_modules(capabilities.__path__) if each.ispkg]
    assert sorted(each.name for each in CAPABILITIES) == sorted(folders)
    assert len(INTENTS) == sum(len(each.intents) for each in CAPABILITIES)


@pytest.mark.parametrize("capability", CAPABILITIES, ids=lambda each: each.name)
def test_a_capability_has_all_its_parts(capability):
    own = {each.name for each in capability.intents}
    assert own
    assert isinstance(capability.summary, Message)
    assert all(isinstance(each.title, Message) for each in capability.intents)
    assert {each.intent for each in capability.menu} <= own
    assert set(capability.replays.values()) <= own
    assert set(capability.consults) <= set(MODEL_TOOLS)
    assert all(each.__doc__ for each in (*capability.tools, *capability.model_tools))
    if not all(each.is_unsupported for each in capability.intents):
        assert any(each.examples for each in capability.intents)


def test_the_parser_knows_exactly_the_intents_that_can_be_typed():
    typed = {name for name, each in INTENTS.items() if each.is_typed}
    assert set(Parser(PARSER_FOLDER).intents) == typed | {FOLLOW_UP}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_offered_question_is_understood_as_its_own_kind(language):
    with on_demo() as assistant:
        reader, devices = QuestionReader(assistant.services), sample_devices(assistant.services)
        misread = []
        for capability in CAPABILITIES:
            for intent in capability.intents:
                for example in filled(intent.examples, devices):
                    text = in_language(example, language)
                    found = reader.read(text, api.Conversation())[0]
                    is_declined = found.alternatives or dispatch.is_declined(found.query)
                    if is_declined or found.problem or found.intent not in capability.intents:
                        misread.append((text, found.intent.name, found.problem))
    assert not misread


@pytest.mark.parametrize("name", [name for name, each in INTENTS.items() if not each.takes_text])
def test_words_that_fit_no_part_of_a_query_are_never_ignored(services, name):
    query = Query(intent=name, subjects=(Selection.named("P_1"),), leftover=("in psi",))
    assert dispatch.answer(services, query).outcome == "unsupported"


@pytest.mark.parametrize("name", ["describe", "links", "limits", "setpoint", "why"])
def test_a_description_that_fits_no_device_is_unclear(services, name):
    query = Query(intent=name, subjects=(Selection("interlock", (), is_group=True),))
    with pytest.raises(UnclearQuestionError):
        dispatch.answer(services, query)
