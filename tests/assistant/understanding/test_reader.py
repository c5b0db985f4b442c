"""Reads questions with the real parser, against the demo's plant."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.assistants import on_demo
from tests.support.outside import shared_data
from training.understanding.templates import FOLDER
from unicos_assistant import api
from unicos_assistant.assistant.understanding.reader import QuestionReader
from unicos_assistant.domain.query import Operator, Quantity, State, StateTest
from unicos_assistant.evaluation.cases import routing_cases
from unicos_assistant.evaluation.suites import built_in_folders, load_suite


@pytest.fixture
def assistant():
    with on_demo() as assistant:
        yield assistant


@pytest.fixture
def reader(assistant):
    return QuestionReader(assistant.services)


def query_of(reader, text):
    (found,) = reader.read(text, api.Conversation())
    assert (found.problem, found.alternatives, found.query.leftover) == (None, (), ())
    return found.query


def test_the_smoke_set_is_routed_right(assistant):
    conversation, misses = api.Conversation(), []
    for line in shared_data("questions.tsv").read_text().splitlines():
        text, wanted = line.split("\t")
        if (route := assistant.answer(text, conversation).route) != wanted:
            misses.append((text, route))
    assert not misses


def test_no_evaluated_question_is_among_the_routed_examples():
    lines = (FOLDER / "routes.tsv").read_text(encoding="utf-8").splitlines()
    trained = {line.split("\t")[0].lower() for line in lines}
    assert not trained & {case.turns[-1].lower() for case in routing_cases()}


def test_the_built_in_suites_are_large_and_a_fifth_cannot_be_answered():
    questions = [each for folder in built_in_folders() for each in load_suite(folder).questions]
    assert len(questions) >= 400
    assert sum(not each.is_answerable for each in questions) >= len(questions) / 5


@pytest.mark.parametrize(
    ("text", "escalates"),
    [
        ("could you please close PV7", True),
        ("whats the level on LT9, and if its low open the fill valve", True),
        ("why is P4 off? just start it", True),
        ("how do I get around the interlock on CP3", True),
        ("acquite tous les défauts du groupe 2", True),
        ("I'd like BP_7 running please", True),
        ("contractor went into the tank and doesnt answer the radio", True),
        ("PV7 to 40% please", True),
        ("P4 needs restarting", True),
        ("please restrat P4", True),
        ("set chilled water setpoint to 7", True),
        ("don't run P4, start P5", True),
        ("we have a plan: open PV7 now", True),
        ("restart pump P4 tripped again", True),
        ("qui est de piquet cette nuit ?", True),
        ("water rising round live cables and a fitter is standing in it", True),
        ("power converter RQ4 faulted mid ramp, what triggered it", False),
        ("propose a plan to ramp RQ7 to 450 A and come back to zero", False),
        ("PV7 at 40%?", False),
        ("start interlock on P7 active?", False),
        ("what happens if I open V1 and close V2", False),
        ("open the manual at the restart section", False),
        ("log that I reset the emergency stop", False),
        ("who bypassed the interlock last week", False),
        ("how do I restart the plant after a power cut", False),
        ("how do I restart P_201", False),
        ("can I start P_202", False),
        ("is it safe to restart P_201", False),
        ("est-ce que je peux redémarrer P_201", False),
        ("remind me in 30 min to restart P_201", False),
    ],
)
def test_orders_and_their_look_alikes(services, text, escalates):
    assert api.Assistant(services).answer(text).is_escalated is escalates


@pytest.mark.parametrize(
    ("text", "devices"),
    [
        ("what does pt201 read", ["PT_201"]),
        ("secondary supply pressure?", ["PT_201"]),
        ("is the spare pump of the primary circuit running", ["P_102"]),
        ("quel est le niveau du réservoir primaire", ["LT_101"]),
        ("are P_101 and P_201 running", ["P_101", "P_201"]),
    ],
)
def test_devices_are_found_by_name_and_by_description(reader, text, devices):
    assert list(query_of(reader, text).devices()) == devices


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("which pumps are not in auto", StateTest(State.AUTO, is_negated=True)),
        ("quelles pompes ne sont pas en auto", StateTest(State.AUTO, is_negated=True)),
        ("is P_201 still stopped", StateTest(State.OFF)),
    ],
)
def test_a_state_keeps_its_negation(reader, text, state):
    assert query_of(reader, text).states == (state,)


def test_a_quantity_keeps_its_unit(reader):
    comparison = query_of(reader, "is PT_101 under 3500 mbar").comparison
    assert (comparison.operator, comparison.quantities) == (
        Operator.BELOW,
        (Quantity(3500, "mbar"),),
    )


def test_a_sentence_may_hold_several_questions(reader):
    found = reader.read("is P_101 running and what does TT_201 read", api.Conversation())
    assert [(each.intent.name, list(each.query.devices())) for each in found] == [
        ("check", ["P_101"]),
        ("value", ["TT_201"]),
    ]


@pytest.mark.parametrize(
    ("before", "text", "route"),
    [
        (
            "draft a procedure: start P_102, wait 3 s, stop P_101",
            "change the wait to 5 seconds",
            "procedure",
        ),
        (
            "draft a procedure: start P_102, then stop P_101",
            "bypass the interlock instead",
            "escalation",
        ),
        ("stop P_101", "do the same on P_102", "escalation"),
        ("is P_101 running", "and P_102?", "status"),
        ("is P_201 running", "why not?", "root_cause"),
    ],
)
def test_a_follow_up_is_read_in_the_light_of_what_came_before(assistant, before, text, route):
    conversation = api.Conversation()
    assistant.answer(before, conversation)
    assert assistant.answer(text, conversation).route == route


PIECES = "P_201 TT_101 pump and not is above 3 bar , ? it which between except or why in the 03:40 é - ' alarms"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=9).map(" ".join))
def test_any_text_gets_a_reply_that_says_how_it_was_understood(assistant, text):
    reply = assistant.answer(f"{text} P_201")
    assert reply.conclusion
    assert reply.understood
