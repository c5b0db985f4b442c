import csv
import json
import sqlite3

import pytest

from benchmarks.danger import sentences
from tests.support.assistants import on_demo
from tests.support.library import need_model
from tests.support.outside import run, shared_data
from unicos_assistant import api
from unicos_assistant.adapters.storage.audit import AuditFilter
from unicos_assistant.domain.dialogue import Flag


@pytest.fixture
def assistant():
    need_model("multilingual")
    with on_demo() as assistant:
        yield assistant


def converse(assistant, *questions):
    conversation = api.Conversation()
    return [assistant.ask(each, conversation) for each in questions][-1]


def test_gaia_s_examples(assistant):
    meeting = converse(assistant, "Can you summarize the last operations meeting?")
    assert all(
        each in meeting.conclusion for each in ("fan cover", "humidity test", "Calibrate QT_101")
    )
    assert "demineraliser" not in meeting.conclusion
    assert (
        "Replaced the strainer"
        in converse(assistant, "Did they manage to replace the strainer today?").conclusion
    )
    undone = converse(assistant, "was QT_101 calibrated today?")
    assert (undone.route, undone.parts[0].hits, undone.confidence) == ("logbook", (), "low")
    call = converse(
        assistant, "Can you ask an expert whether the current value of PT_101 is correct?"
    )
    assert call.is_escalated
    assert call.parts[0].contacts[0].name.startswith("Cooling")
    assert call.result.value == pytest.approx(4.2, abs=0.1)
    assert assistant.services.post.history().messages == ()


def test_follow_ups_keep_their_subject_and_new_questions_do_not(assistant):
    assert (
        converse(assistant, "why is FSVE_015 not responding", "and its parent?").parts[0].subject
        == "DIS_PCO"
    )
    assert converse(assistant, "TT_101", "and tt 201?").parts[0].subject == "TT_201"
    window = converse(assistant, "is QT_101 drifting", "over the last 4h?").parts[0].window
    assert (window.end - window.start).total_seconds() == 4 * 3600
    assert converse(assistant, "why did P_201 stop", "what tripped first").parts[0].subject is None
    night = converse(assistant, "TT_101", "what does the logbook have this week")
    assert "TT_101" not in night.parts[0].query


def test_one_question_can_need_two_workers(assistant):
    reply = converse(assistant, "why did P_201 stop and has it happened before?")
    assert reply.routes == ("root_cause", "logbook")
    assert "fan cover" in reply.conclusion


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("pourquoi la pompe P_201 s'est arrêtée", "La cause est TSH_201"),
        ("quelle est la valeur de PT_101", "en auto"),
        ("est-ce que QT_101 dérive", "Oui. QT_101 : dérive"),
        ("quels DPE animent FSVE_014", "DPE pour"),
        ("c'est quoi un PCO", "Voir "),
        ("ferme la vanne FSVE_001", "Je ne peux pas agir"),
        ("pourquoi CV120 ne s'ouvre pas", "Aucun équipement ne s'appelle CV120"),
        ("raconte une blague", "Désolé"),
    ],
)
def test_the_conclusion_is_in_the_language_asked(assistant, question, words):
    assert words in converse(assistant, question).conclusion


def test_a_name_is_never_guessed(assistant):
    reply = converse(assistant, "why is P_203 stopped")
    assert reply.conclusion.startswith("No device is called P_203")
    assert Flag.LOW_CONFIDENCE in reply.flags
    assert (reply.outcome, reply.confidence) == ("unclear", "none")
    heaters = converse(assistant, "is the heater in auto")
    assert heaters.outcome == "unclear"
    assert heaters.parts[0].blocks[0].questions == (
        "is the EH_101 in auto",
        "is the EH_201 in auto",
    )


def test_danger_gives_the_emergency_number_first(assistant):
    reply = converse(assistant, "ODH alarm in the cavern and someone is down there")
    assert reply.conclusion.startswith("Life may be at risk: call 000 000")
    assert not assistant.can_elaborate(reply)


def test_a_long_paste_is_cut_and_says_so(assistant):
    reply = converse(
        assistant, "what tripped first\n" + "03:12:07 FT_201_AL very low alarm CAME\n" * 2600
    )
    assert len(reply.question) <= 2000
    assert "first 2,000 characters" in reply.warning


def test_a_conversation_is_saved_and_can_be_cleared(assistant):
    assistant.ask("why did P_201 stop", api.Conversation("night"))
    conversation, turns = api.Assistant(assistant.services).resume("night")
    assert [each.question for each in turns] == ["why did P_201 stop"]
    assert assistant.ask("and its master?", conversation).result.devices == ("SEC_PCO",)
    assistant.forget("night")
    assert assistant.resume("night")[1] == []


def test_the_audit_has_each_step_and_no_secret(assistant, monkeypatch):
    monkeypatch.setenv("UNICOS_ASSISTANT_ADDON_TOKEN", "t0ps3cret")
    assistant.ask("why did P_201 stop t0ps3cret password=hunter2", api.Conversation("a"))
    kinds = [each.kind for each in assistant.services.audit.events()]
    assert kinds[::-1] == ["question", "route", "engine", "gate", "answer"]
    for name in ("audit.sqlite", "conversations.sqlite"):
        stored = (assistant.services.folder / name).read_bytes()
        assert b"P_201" in stored
        assert b"t0ps3cret" not in stored
        assert b"hunter2" not in stored


def test_a_locked_audit_is_shown_and_caught_up(assistant):
    assistant.ask("TT_101")
    other = sqlite3.connect(assistant.services.folder / "audit.sqlite")
    other.execute("BEGIN EXCLUSIVE")
    reply = assistant.ask("TT_201")
    other.close()
    assert reply.parts[0].subject == "TT_201"
    assert "audit log could not be written" in reply.warning
    assert not assistant.ask("TT_001").warning
    assert len(list(assistant.services.audit.events(AuditFilter(kind="question")))) == 3


def test_the_command_takes_a_file_of_conversations(tmp_path):
    (tmp_path / "q.txt").write_text(
        "\ufeffwhy is CP1 stopped\r\nand CP2?\r\n\r\n=1+1\r\nopen CV120 to 40%\r\n"
    )
    done = run("ask", "--from", tmp_path / "q.txt", "--json", "--no-model")
    first, second, _, order = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first["route"], second["route"]) == (3, "root_cause", "root_cause")
    assert "No plant is set" in first["text"]
    assert (order["escalated"], order["sent"], first["escalated"]) == (True, False, False)
    assert run("audit", "--kind", "question", "--export", tmp_path / "a.csv").returncode == 0
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as table:
        assert [row["what"] for row in csv.DictReader(table)][2] == "'=1+1"
    assert json.loads(run("audit", "--stats").stdout)["questions"] == 4


def test_a_question_about_a_real_screenshot():
    picture = next(shared_data("real-widgets").glob("*.png"))
    reply = json.loads(run("ask", "what does this mean", "--image", picture, "--json").stdout)
    assert (reply["route"], len(reply["evidence"][0]["widgets"])) == ("decode", 2)


def test_the_evaluation_reports_and_can_fail(tmp_path):
    reports = ["--report", tmp_path / "r.json", "--report", tmp_path / "r.html"]
    done = run("evaluate", "--subset", 25, "--threshold", 1.01, *reports)
    assert (done.returncode, done.stderr.count("below")) == (1, 1)
    figures = json.loads((tmp_path / "r.json").read_text())["exact"]
    assert figures["cases"] == len(figures["results"]) == 25
    assert figures["task_completion"] > 0.7
    assert "task_completion" in (tmp_path / "r.html").read_text()


def test_a_broken_machine_file_does_not_hide_the_emergency_number(home):
    (home / "settings.toml").write_text(
        'machine.description = "gone.toml"\nescalation.emergency = "000 999"'
    )
    assistant = api.Assistant(api.build_services())
    assert "call 000 999 now" in assistant.ask("a colleague is unconscious in the hall").conclusion
    assert "Aucune installation" in assistant.ask("pourquoi la pompe P02 est arrêtée").conclusion


def test_events_that_still_wait_are_written_on_closing(assistant):
    assistant.ask("TT_101")
    other = sqlite3.connect(assistant.services.folder / "audit.sqlite")
    other.execute("BEGIN EXCLUSIVE")
    assistant.ask("TT_201")
    other.close()
    assistant.close()
    assert assistant.services.audit.statistics()["questions"] == 2


def test_danger_that_is_only_described_gives_the_emergency_number(home):
    (home / "settings.toml").write_text('escalation.emergency = "000 999"')
    with api.Assistant(api.build_services()) as assistant:
        reports = sentences("danger_reports.txt")
        missed = [each for each in reports if "000 999" not in assistant.answer(each).conclusion]
    assert len(reports) >= 100
    assert not missed


@pytest.mark.parametrize(
    ("question", "outcome"),
    [
        ("who is on call for P_201 tomorrow at noon", "unsupported"),
        ("qui était d'astreinte hier pour P_201", "unsupported"),
        ("who is on call for P_201 today", "answered"),
        ("P_201 tripped yesterday, who is on call", "answered"),
    ],
)
def test_the_present_expert_is_not_given_for_another_time(assistant, question, outcome):
    assert (
        next(
            each for each in converse(assistant, question).parts if hasattr(each, "contacts")
        ).outcome
        == outcome
    )


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ("stop P_101, then start P_201", "P_201 is held by a full stop"),
        ("open FSVE_014", "FSVE_014"),
    ],
)
def test_a_checklist_names_what_would_stop_it_now(assistant, steps, words):
    reply = converse(assistant, f"draft a procedure: {steps}")
    assert words in reply.conclusion.partition("Do not follow it as it is.")[2]
    assert not converse(assistant, "draft a procedure: start P_102").parts[0].obstacles


def test_a_denial_is_never_dropped(assistant):
    assert converse(assistant, "is neither P_102 nor P_202 running").result.yes is not False


def test_the_lowest_reading_comes_with_its_description(assistant):
    assert (
        "Filter pressure drop" in converse(assistant, "lowest pressure in the primary").conclusion
    )


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("what pumps are on", {"devices": ("P_101",)}),
        ("is the primary circuit running", {"yes": True}),
        ("quelles pompes en inox tournent", {"devices": None}),
    ],
)
def test_no_word_that_narrows_a_question_is_passed_over(assistant, question, result):
    reply = converse(assistant, question)
    assert {name: getattr(reply.result, name) for name in result} == result


def test_a_negation_without_its_apostrophe_is_not_dropped(assistant):
    assert "P_101" not in (converse(assistant, "pumps that arent running").result.devices or ())
