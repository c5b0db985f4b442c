"""The model's reading of unclear questions. Here the parser is made to doubt every question."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from tests.support.assistants import on_demo, use_model, use_script
from unicos_assistant import api
from unicos_assistant.assistant.model.query_form import QueryForm, offered_intents
from unicos_assistant.assistant.understanding import clause
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.dialogue import Flag
from unicos_assistant.domain.model_reading import ModelReading

NO_READING = "The model could not read the question either."


@pytest.fixture
def doubting(monkeypatch):
    monkeypatch.setattr(clause, "MIN_CERTAINTY", 2)
    monkeypatch.setattr(clause, "_MIN_TEXT_CERTAINTY", 2)


@pytest.fixture
def ask(monkeypatch, doubting):
    def asked(question, intent, *devices, **fields):
        use_script(monkeypatch, read=json.dumps({"intent": intent, "devices": devices, **fields}))
        with on_demo() as assistant:
            reply = assistant.ask(question)
        assert Flag.UNCLEAR_WORDING in reply.flags
        assert (reply.outcome, reply.confidence, reply.result) == ("unclear", "none", api.Result())
        return reply

    return asked


def above(*quantities):
    return {"operator": "above", "quantities": quantities}


def test_the_reading_is_a_further_part_that_is_marked_in_every_view(ask):
    reply = ask("is p101 going", "check", "p101", states=["on"])
    reading = reply.drafted
    assert isinstance(reading, ModelReading)
    assert (reading.outcome, reading.result.yes, reading.confidence) == ("answered", True, "low")
    assert "P_101 · running" in reading.understood
    for view in (
        api.as_text(reply),
        api.as_html(reply),
        api.as_json(reply)["evidence"][-1]["text"],
    ):
        assert "As the model reads your question: Yes" in view
        assert reading.understood in view


def test_the_reading_is_in_french_for_a_french_question(ask):
    reply = ask("est-ce que la pompe P_102 est en marche", "check", "pompe P_102", states=["on"])
    assert reply.drafted.conclusion.startswith("Selon la lecture que le modèle fait")
    assert reply.drafted.result.yes is False
    assert not {"model", "the", "running"} & set(api.as_text(reply.drafted).split("\n")[1].split())


@pytest.mark.parametrize(
    ("question", "intent", "devices", "fields", "result"),
    [
        (
            "which pumps are not running",
            "list",
            ["pumps"],
            {"states": ["not on"]},
            ("P_102", "P_201"),
        ),
        ("is PT_201 above 900 mbar", "check", ["PT_201"], {"comparison": above("900 mbar")}, False),
        ("is PT_101 above PT_201", "check", ["PT_101", "PT_201"], {"comparison": above()}, True),
    ],
)
def test_descriptions_negations_and_comparisons(ask, question, intent, devices, fields, result):
    found = ask(question, intent, *devices, **fields).drafted.result
    if isinstance(result, bool):
        assert found.yes is result
    else:
        assert set(result) <= set(found.devices)
        assert "P_101" not in found.devices


@pytest.mark.parametrize(
    ("question", "intent", "devices", "fields", "outcome"),
    [
        ("is XV_999 open", "check", ["XV_999"], {"states": ["open"]}, "unclear"),
        ("is P_101 running", "limits", ["P_101"], {"states": ["on"]}, "unsupported"),
        ("is P_101 running", "any", [], {"states": ["on"]}, "unsupported"),
        ("is P_101 not running", "check", ["P_101"], {"states": ["on"]}, "unsupported"),
        ("was P_101 running yesterday", "check", ["P_101"], {"states": ["on"]}, "unsupported"),
        ("is PT_101 above 3 bar", "value", ["PT_101"], {}, "unsupported"),
        ("is PT_101 above 3 mbar", "check", ["PT_101"], {"comparison": above("3")}, "unsupported"),
    ],
)
def test_a_reading_that_drops_or_misnames_a_part_is_declined(
    ask, question, intent, devices, fields, outcome
):
    reading = ask(question, intent, *devices, **fields).drafted
    assert (reading.outcome, reading.result, reading.confidence) == (outcome, api.Result(), "none")


@pytest.mark.parametrize(
    ("intent", "device"),
    [("order", "P_101"), ("log_entry", "P_101"), ("status", "P_102"), ("none", "P_101")],
)
def test_a_form_outside_the_schema_gives_only_a_note(ask, intent, device):
    reply = ask("is P_101 running", intent, device)
    assert (reply.drafted, reply.commentary.note) == (None, NO_READING)


def test_no_order_entry_call_or_procedure_is_offered():
    offered = {each.name for each in offered_intents()}
    acting = {"order", "defeat", "danger", "call", "log_entry", "procedure", "dry_run"}
    assert acting <= INTENTS.keys()
    assert ("check" in offered, offered & acting) == (True, set())


def test_a_clear_question_is_not_offered(monkeypatch, home):
    use_script(monkeypatch, read='{"intent": "status"}', steps=0)
    with on_demo() as assistant:
        assert assistant.ask("is P_101 running").drafted is None
    assert "JSON form" not in (home / "prompts").read_text()


@given(st.text('ab Pé_1-2.,%°"\\', max_size=30))
def test_the_form_offers_only_the_question_s_own_words(question):
    schema = QueryForm(question).schema()
    Draft202012Validator.check_schema(json.loads(json.dumps(schema)))
    phrases = schema["properties"]["devices"]["items"]["enum"]
    assert all(each in question for each in phrases)
    assert not {'"', "\\"} & set("".join(phrases))  # They would break llama.cpp's grammar.


@pytest.mark.timeout(300)  # The model yields the processor to all other work.
def test_a_real_model_fills_in_a_valid_form(monkeypatch, doubting):
    use_model(monkeypatch, chat="smollm2", seconds=280)
    with on_demo() as assistant:
        reply = assistant.ask('is the "primary" pressure PT_101 above 3 bar, dis-moi déjà')
    (step,) = (each for each in reply.steps if each.kind == "model")
    intent = json.loads(step.result)["intent"]
    assert (step.what, reply.drafted is None) == ("read", intent == "none")
    assert intent == "none" or reply.drafted.confidence in ("none", "low")
