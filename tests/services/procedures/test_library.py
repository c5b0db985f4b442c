"""A library procedure is drafted only if it accounts for every word of the request."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.assistants import on_demo
from tests.support.epics import LINE
from unicos_assistant import api
from unicos_assistant.adapters.config.settings import MachineSettings
from unicos_assistant.engines.language.plain import any_of
from unicos_assistant.engines.procedures.requests import procedure_for_goal
from unicos_assistant.script import Procedure, Wait
from unicos_assistant.services.procedures.planner import Planner

SPARE = "Change to the spare pump"


def planner_of(folder):
    machine = MachineSettings(
        description=LINE / "machine.toml", connector="simulator", procedures=folder
    )
    return api.build_services(api.Settings(machine=machine)).planner


@pytest.fixture(scope="module")
def planner():
    return planner_of(LINE / "procedures")


@pytest.fixture
def assistant():
    with on_demo() as assistant:
        yield assistant


def called(name, description="", goals=()):
    return Procedure(name=name, description=description, goals=goals, steps=[Wait(seconds=1)])


@pytest.mark.parametrize(
    "words",
    [
        "change to the spare pump",
        "Change to the spare pump in the secondary circuit.",
        "could you please change to the secondary spare pump",
        "draft the procedure for the spare pump changeover",
        "how do I change to the spare pump?",
        "changeover to the spare pump, please",
        "dry run of the spare pump changeover",
        "change to the spare pump, but don't run it",
        "basculer sur la pompe de secours du circuit secondaire",
        "je veux basculer vers la pompe de secours",
    ],
)
def test_the_procedure_is_found_and_shows_its_description(planner, words):
    plan = planner.draft(words)
    assert plan.procedure.name == SPARE
    assert "for the secondary circuit" in api.as_text(plan)


@pytest.mark.parametrize(
    "words",
    [
        "change to the spare pump in the primary circuit",
        "change to the primary spare pump",
        "for the primary circuit, draft the procedure to change to the spare pump",
        "primary checklist: change to the spare pump",
        "change to the spare pump in the other circuit",
        "change to the spare pump in both circuits",
        "change to the spare pump in circuit A",
        "change to the spare pump in circuit 1",
        "change to the spare pump P_102",
        "change to the spare pump for P_101",
        "change to the second spare pump",
        "change to the spare vacuum pump",
        "change from the spare pump",
        "change back from the spare pump to the pump",
        "change the spare pump",
        "undo the spare pump changeover",
        "undo the procedure for the spare pump changeover",
        "reverse spare pump changeover",
        "stop the spare pump changeover",
        "no spare pump changeover",
        "don't change to the spare pump",
        "never run the procedure to change to the spare pump",
        "change to the spare pump tomorrow",
        "read BPM1 then change to the spare pump in the primary circuit",
        "basculer sur la pompe de secours du circuit primaire",
        "basculer depuis la pompe de secours",
        "basculer de la pompe de secours",
        "pas basculer sur la pompe de secours",
        "half maximum energy",
        "90% maximum energy gain",
        "maximum energy loss",
        "below maximum energy",
        "come down from maximum energy gain",
    ],
)
def test_a_request_for_something_else_is_refused(planner, words):
    with pytest.raises(api.BadInputError):
        planner.draft(words)


@pytest.mark.parametrize(
    ("procedure", "fitting", "other"),
    [
        (called("Transfer from tank 1 to tank 2"), "", "transfer from tank 2 to tank 1"),
        (called("Primary to secondary transfer"), "", "secondary to primary transfer"),
        (called("Stop the pump and start the fan"), "", "start the pump and stop the fan"),
        (called("Purge line A"), "purge line a", "purge the line"),
        (called("Purge the line"), "do a purge of the line", "purge line A now"),
        (called("Heaters on"), "", "heaters"),
        (called("Switch the heaters"), "", "switch the heaters on"),
        (called("Magnet ramp"), "set up the magnet ramp", "magnet ramp up"),
        (called("Cool to -20"), "", "cool to 20"),
        (called("Hold 1.5 bar"), "", "hold 5.1 bar"),
        (called("Restart P_101"), "restart p_101", "restart P_102"),
        (called("Restart without purge"), "", "restart with purge"),
        (called("Flush", "For the west loop, not the east."), "flush the west loop", "flush east"),
        (called("Flush", "Not for the dryer."), "", "flush the dryer"),
        (called("Flush", "Of the filter while the dryer runs."), "flush filter", "flush the dryer"),
        (called("Top up", "Feeds the secondary with primary water."), "", "top up the primary"),
        (called("Spare pump", "Stops the duty pump."), "", "stop the spare pump"),
    ],
)
def test_direction_order_and_labels_count(procedure, fitting, other):
    assert procedure_for_goal(fitting or procedure.name.lower(), [procedure]) is procedure
    assert procedure_for_goal(other, [procedure]) is None


@given(
    st.sampled_from([SPARE, "spare pump changeover", "basculer sur la pompe de secours"]),
    st.sampled_from(["primary", "primaire", "not", "pas", "from", "back", "off", "B", "P_101"])
    | st.integers(-99, 99).map(str)
    | st.from_regex(r"[xzq][a-z]{1,6}[xzq]", fullmatch=True),
    st.integers(0, 6),
)
def test_no_added_word_is_passed_over(planner, goal, stranger, place):
    words = goal.split()
    words.insert(place, stranger)
    assert procedure_for_goal(" ".join(words), planner.library()[0]) is None


def test_of_two_procedures_with_one_goal_neither_is_picked(tmp_path):
    for circuit in ("primary", "secondary"):
        Planner.save(called(SPARE, f"For the {circuit} circuit."), tmp_path / f"{circuit}.toml")
    planner = planner_of(tmp_path)
    with pytest.raises(api.BadInputError, match=r"Say which.*primary.*secondary"):
        planner.draft(SPARE)
    plan = planner.draft(f"{SPARE} in the primary circuit")
    assert plan.procedure.description == "For the primary circuit."
    with pytest.raises(api.BadInputError, match="2 procedures of the library have this name"):
        planner.draft(f"{SPARE} in the primary circuit, then read BPM1")


def test_a_procedure_used_as_a_step_shows_its_description(planner):
    assert "secondary circuit" in api.as_text(planner.draft(f"{SPARE}, then read BPM1"))


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("change to the spare pump in the primary circuit", "primary"),
        ("how do I change to the spare pump in the primary circuit?", "primary"),
        ("in the primary circuit, change to the spare pump", "primary"),
        ("basculer sur la pompe de secours du circuit primaire", "primaire"),
    ],
)
def test_the_assistant_says_that_there_is_none_for_the_primary(assistant, question, word):
    text = api.as_text(assistant.ask(question))
    uncovered = "couvre « primaire »" if word == "primaire" else f"is not known to cover “{word}”"
    assert f"(A sample checklist for the secondary circuit) {uncovered}" in text
    assert "P_201" not in text


@pytest.mark.parametrize("words", ["switch to max energy", "passe au gain d'énergie maximal"])
def test_a_verb_that_leads_to_the_goal_only_asks(planner, words):
    assert planner.draft(words).procedure.name == "Maximum energy gain"


def test_a_message_keeps_its_last_words(planner):
    plan = planner.draft("read BPM1 then log that the fan is damaged, don't run it")
    assert plan.procedure.steps[-1].text == "the fan is damaged, don't run it"


@pytest.mark.parametrize("ending", ["", ".", "!", " ."])
def test_final_punctuation_does_not_change_a_draft(assistant, ending):
    reply = assistant.ask(f"set GUN_AMP to 50, don't run it{ending}")
    assert [each.words for each in reply.parts[0].outline] == ["Set GUN_AMP to 50 MV/m"]


@pytest.mark.parametrize(
    ("words", "matched", "unmatched"),
    [
        ("pump*", "pumping", "pum"),
        (r"it(?=\W*$)", "it", "it now"),
        (r"two\w*", "two", "tw"),
        ("(?:very_)*hot", "very very hot", "very xhot"),
        ("a.*z", "az", "a"),
        (r"p[_*]1", "p_1", "p 1"),
        (r"a\*b", "a*b", "ab"),
    ],
)
def test_a_word_list_leaves_regular_expressions_as_they_are(words, matched, unmatched):
    assert re.match(any_of(words), matched)
    assert not re.match(any_of(words), unmatched)
