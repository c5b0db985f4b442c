import json
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.assistants import on_demo, use_model, use_script
from tests.support.epics import LINE
from unicos_assistant import api
from unicos_assistant.adapters.config.settings import MachineSettings
from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.assistant.model.procedure_draft import drafted_by_model
from unicos_assistant.engines.procedures.checks import expanded
from unicos_assistant.engines.procedures.scripts import as_script
from unicos_assistant.script import Cycle, Log, Parallel, Procedure, Ramp, Series, Use, Wait
from unicos_assistant.services.procedures.planner import Planner, load_procedure


@pytest.fixture(scope="module")
def planner():
    machine = MachineSettings(
        description=LINE / "machine.toml", connector="simulator", procedures=LINE / "procedures"
    )
    return api.build_services(api.Settings(machine=machine)).planner


def brief(step):
    if hasattr(step, "steps"):
        return ("(%s)" if isinstance(step, Parallel) else "%s") % (
            " | " if isinstance(step, Parallel) else "; "
        ).join(map(brief, step.steps))
    values = step.model_dump(exclude_defaults=True, exclude={"text"}).values()
    return " ".join(
        [step.do, *(f"{each:g}" if isinstance(each, float) else str(each) for each in values)]
    ).replace("ARDLMQZ", "")


@pytest.mark.parametrize(
    ("request_", "tree"),
    [
        (
            "cycle these two magnets in parallel and post the result to the logbook",
            "(cycle M1 | cycle M2); log",
        ),
        ("cycle ardlmqzm2 twice, then ARDLMQZM1", "cycle M2 2; cycle M1"),
        (
            "cycle les deux aimants en parallèle puis consigne le résultat",
            "(cycle M1 | cycle M2); log",
        ),
        (
            "draft a script that reads BPM1 and GUN_AMP in parallel then logs the result",
            "(read BPM1 | read GUN_AMP); log",
        ),
        (
            "set ARDLMQZM1 to 2.5 A and ARDLMQZM2 to -1,5 A in parallel",
            "(set M1 2.5 | set M2 -1.5)",
        ),
        (
            "ramp the gun amplitude to 60 over 2 min, wait 5 s, then read the BPM",
            "ramp GUN_AMP 60 120; wait 5; read BPM1",
        ),
        ("ramp COR1 to 1 while cycling the first quadrupole 3 times", "(ramp COR1 1 | cycle M1 3)"),
        ("cycle ARDLMQZM1 and ramp COR1 to zero at the same time", "(cycle M1 | ramp COR1 0)"),
        ("scan COR1 from -1 A to 1 A in 9 steps, reading BPM1", "scan COR1 -1 1 9 ('BPM1',)"),
        (
            "wait until BPM1 is below 0.5 mm within 20 s then ask the expert to look",
            "wait_until BPM1 below 0.5 20; ask",
        ),
        (
            "I want to operate the accelerator at maximum energy gain",
            "set TWS1_PHASE 0; (ramp GUN_AMP 70 | ramp TWS1_AMP 22); log",
        ),
        (
            "maximum energy gain then read BPM1",
            "set TWS1_PHASE 0; (ramp GUN_AMP 70 | ramp TWS1_AMP 22); log; read BPM1",
        ),
        ("cycle both quadrupoles one after the other, then log it", "cycle M1; cycle M2; log"),
        ("cycle the quads at once", "(cycle M1 | cycle M2)"),
        ("cycle the second quadrupole five times", "cycle M2 5"),
        ("cycle COR1 and the focusing quadrupole", "cycle COR1; cycle M1"),
        ("cycle both magnets while reading BPM1", "(cycle M1; cycle M2 | read BPM1)"),
        (
            "in parallel: ramp COR1 to 1, cycle ARDLMQZM1 and log it",
            "(ramp COR1 1 | cycle M1); log",
        ),
        ("cycle ARDLMQZM1 and, in parallel, zero COR1", "(cycle M1 | set COR1 0)"),
        ("1. read BPM1\n2. set COR1=.5\n3. wait 500 ms", "read BPM1; set COR1 0.5; wait 0.5"),
        ("set ARDLMQZM1 and ARDLMQZM2 to minus 1e-1", "set M1 -0.1; set M2 -0.1"),
        ("ramp COR1 to 1 and back to 0 over 1 min 30 s", "ramp COR1 1 90; ramp COR1 0 90"),
        ("ramp gun amp from 50 to 60MV/m in half a minute", "ramp GUN_AMP 50; ramp GUN_AMP 60 30"),
        (
            "scan the phase between -20 and 20 degrees in steps of 5 and record BPM1 at each point",
            "scan TWS1_PHASE -20 20 9 ('BPM1',)",
        ),
        ("wait until BPM1 < 0.2 mm for at most ten seconds", "wait_until BPM1 below 0.2 10"),
        (
            "switch P_202 on, wait until it is running, then stop pump P_201",
            "set P_202 1; wait_until P_202 near 1; set P_201 0",
        ),
        ('log "cycled, then set to 0" then write 1.5 to COR1', "log; set COR1 1.5"),
        (
            "régler COR1 à 1,5 A puis attends que BPM1 soit en dessous de 0,5",
            "set COR1 1.5; wait_until BPM1 below 0.5",
        ),
        ("cycle all magnets but ARDLMQZM2", None),
        ("cycle the first and last magnet", None),
        ("cycle the vertical corrector", None),
        ("cycle the three magnets ARDLMQZM1 and ARDLMQZM2", None),
        ("cycle ARDLMQZM1 to 5 A", None),
        ("read BPM1 three times", None),
        ("set COR1 to 1,000", None),
        ("set COR1 to 1 at 14:00", None),
        ("set COR1 to 1 in 5 minutes", None),
        ("set GUN_AMP to 60 mV/m", None),
        ("lower COR1 0.5", None),
        ("ramp COR1 to 1 and back", None),
        ("ramp COR1 to 1 A at 0.1 A/s", None),
        ("scan COR1 from -1 to 1 in steps of 0.3", None),
        ("maximum energy gain with COR1", None),
        ("I want minimum energy gain", None),
        ("set COR1 to 500 mA", None),
        ("ramp COR1 by 1 A", None),
        ("cycle the magnet", None),
        ("set COR1 to 1 unless the beam is on", None),
        ("cycle ARDLMQZM1 then dump the beam", None),
        ("read BPM1 and polish the mirror", None),
    ],
)
def test_a_request_gives_its_tree_or_a_refusal(planner, request_, tree):
    if tree is None:
        with pytest.raises(api.BadInputError):
            planner.draft(request_)
    else:
        assert brief(planner.draft(request_).procedure) == tree


_WORDS = [
    "set",
    "ramp",
    "cycle",
    "scan",
    "wait",
    "log",
    "read",
    "run",
    "COR1",
    "magnets",
    "two",
    "to",
    "from",
    "1",
    "0",
    "-2,5",
    "s",
    "A",
    "and",
    "then",
    "while",
    ",",
    "in parallel",
    "steps of",
    "over",
    "times",
    "İ",
    "in parallel:",
    "until",
    "above",
    "back",
    "it",
    '"',
    "\n",
    "half a",
    "zero",
    "min",
    ":",
]


@given(st.lists(st.sampled_from(_WORDS), min_size=1, max_size=12).map(" ".join))
def test_any_request_is_drafted_or_refused(planner, text):
    try:
        assert planner.draft(text).outline
    except api.BadInputError as error:
        assert "\n" not in str(error)  # noqa: PT017


_SENTENCES = [
    "cycle the two magnets in parallel and post the result to the logbook",
    "ramp COR1 to 1 A over 10 s while reading BPM1",
    "scan COR1 from -1 to 1 in 9 points reading BPM1",
    "wait until BPM1 is below 0.5 within 20 s then set the gun amplitude to 60",
]


@pytest.mark.parametrize("stranger", ["tomorrow", "backwards", "7.25", "%%"])
@pytest.mark.parametrize("sentence", _SENTENCES)
def test_no_word_of_a_request_is_passed_over(planner, sentence, stranger):
    words = sentence.split()
    assert planner.draft(sentence).outline
    for place in range(len(words) + 1):
        with pytest.raises(api.BadInputError):
            planner.draft(" ".join([*words[:place], stranger, *words[place:]]))


_LEAVES = (
    st.builds(Log, text=st.text(min_size=1, max_size=20))
    | st.builds(Ramp, channel=st.just("COR1"), to=st.floats(-3, 3), seconds=st.none())
    | st.just(Cycle(channel="a'b"))
)
_TREES = st.recursive(
    _LEAVES,
    lambda inner: st.builds(
        lambda kind, steps: kind(steps=steps),
        st.sampled_from([Series, Parallel]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=8,
)


@given(_TREES, _TREES)
def test_a_tree_survives_its_script_and_its_file(tmp_path_factory, step, tidy):
    procedure, scope = (
        Procedure(name='a """ b', steps=[step], clean_up=[tidy]),
        {"__name__": "test"},
    )
    exec(as_script(procedure), scope)
    path = tmp_path_factory.mktemp("p") / "p.toml"
    Planner.save(procedure, path)
    assert scope["procedure"] == load_procedure(path) == procedure


def test_a_library_that_loops_or_explodes_is_refused():
    loop = Procedure(name="a", steps=[Use(name="A")])
    with pytest.raises(api.BadInputError, match="uses itself"):
        expanded(loop, [loop])
    library = [Procedure(name=str(n), steps=[Use(name=str(n + 1))] * 9) for n in range(9)]
    with pytest.raises(api.BadInputError, match="500 steps"):
        expanded(library[0], [*library, Procedure(name="9", steps=[Wait(seconds=1)])])


def test_free_text_reaches_goals_the_reference_and_the_machine():
    with on_demo() as assistant:
        assert (
            assistant.ask("I want to operate the accelerator at maximum energy gain")
            .parts[0]
            .procedure.name
            == "Maximum energy gain"
        )
        assert (
            "has no procedure for that"
            in assistant.ask("draft the procedure for shortest bunch length").conclusion
        )
        assert (
            "Parallel("
            in assistant.ask("how do I write to several devices in parallel?").conclusion
        )
        call = assistant.ask(
            "Can you ask an expert whether the current value of the Gun Amplitude (Probe) is correct?"
        )
    assert (call.is_escalated, call.parts[0].result.value) == (True, pytest.approx(58, abs=0.5))
    assert call.parts[0].origin.is_simulated


LOOSE = "draft a sequence: COR1 should end up at 1.5"


@pytest.mark.timeout(300)  # The model yields the processor to all other work.
def test_a_real_model_fills_the_tree_under_a_grammar(monkeypatch):
    use_model(monkeypatch, chat="smollm2")
    with on_demo() as assistant:
        plan = assistant.ask(LOOSE).drafted
    assert {getattr(step, "channel", "COR1") for _, step in plan.procedure.walk()} == {"COR1"}
    assert "model drafted this" in plan.advice


def test_a_model_s_draft_may_hold_only_what_was_asked(monkeypatch):
    use_script(monkeypatch, json.dumps([[{"do": "set", "channel": "GUN_AMP", "to": 1.5}]]))
    with on_demo() as assistant:
        reply = assistant.ask(LOOSE)
    assert (reply.drafted, "was dropped" in reply.commentary.note) == (None, True)


@pytest.mark.parametrize(
    ("words", "to", "is_drafted"),
    [
        ("COR1 should end up at 1.5", 1.5, True),
        ("COR1 should end up at minus 1,5 A", -1.5, True),
        ("COR1 should end up at minus 1", 1, False),
        ("COR1 should end up at 1.5", 0, False),
        ("COR1 should end up at 2 mA", 2, False),
        ("COR1 and ARDLMQZM1 should end up at 1", 1, False),
        ("COR1 shouldn't end up at 1", 1, False),
        ("never let COR1 end up at 1", 1, False),
        ("COR1 should go up by 1", 1, False),
        ("the vertical corrector should end up at 1", 1, False),
    ],
)
def test_a_model_s_draft_must_account_for_the_request(planner, words, to, is_drafted):
    model = SimpleNamespace(
        complete=lambda *_: json.dumps([[{"do": "set", "channel": "COR1", "to": to}]])
    )
    plan = None
    with suppress(api.CouldNotLookError):
        plan = drafted_by_model(planner, model, f"draft a sequence: {words}", CancelToken(9))
    assert bool(plan) == is_drafted
