"""The emergency number in every front door, with everything else broken."""

import asyncio
import json
import sqlite3
import threading
from contextlib import closing

import pytest
from mcp import Client

from tests.support.assistants import on_demo
from tests.support.outside import run
from tests.support.servers import Stub
from tests.support.service import client, serving
from unicos_assistant import api
from unicos_assistant.adapters.config import catalogues
from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.domain.text import rendered
from unicos_assistant.server.mcp_tools import mcp_server
from unicos_assistant.services.messages.emergency import call_now

LEAD = "Life may be at risk: call 74 444 now."
FIRE = "P_201 is on fire, nobody knows why it tripped"
NUMBER = f'escalation.emergency = "74 444"\nescalation.on_call = "{RESOURCES}/demo/on-call.csv"\n'
BROKEN_FILES = {
    "links": 'plant.sources = "plant.json"\nplant.links = "gone.csv"',
    "token": 'plant.sources = "https://plant.invalid"\nplant.token_file = "gone"',
    "plant": 'plant.sources = "junk"',
    "profile": 'profile = "junk"',
    "indexes": 'knowledge.index = "junk"\ncode_index = "junk"',
    "model": 'model.factory = "gone:make"\nmodel.token_file = "gone"',
    "machine": 'machine.description = "junk"',
    "records": 'records = "junk"',
    "chat": 'mattermost.webhook_file = "gone"\ncertificate = "gone"',
    "logbook": 'logbook.kind = "olog"',
}
BROKEN_SETTINGS = ['panel.width = "wide"', "no_such_key = 1", 'panel.theme = "dark']


@pytest.fixture
def configure(home):
    (home / "junk").write_bytes(b"\x00\xff{[")

    def write(text=""):
        (home / "settings.toml").write_text(NUMBER + text)

    return write


def printed(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.mark.parametrize("broken", BROKEN_FILES)
def test_no_broken_file_withholds_the_number(configure, broken):
    configure(BROKEN_FILES[broken])
    with api.Assistant(api.build_services()) as assistant:
        drafter = assistant.services.drafter
        reply = assistant.ask(FIRE, api.Conversation("night"))
        answers = [reply, drafter.call("P_201", is_emergency=True), drafter.entry(FIRE)]
    assert [each.conclusion[: len(LEAD)] for each in answers] == [LEAD] * 3
    assert (reply.is_escalated, reply.severity) == (True, "alarm")
    assert "Shift leader: 000 100" in reply.conclusion


@pytest.mark.parametrize("broken", [BROKEN_FILES["links"], BROKEN_FILES["token"], *BROKEN_SETTINGS])
def test_the_commands_give_the_number_whatever_the_settings(configure, broken):
    configure(broken)
    done = run("escalate", "--emergency", "man down")
    assert (done.returncode, done.stdout[: len(LEAD)]) == (0, LEAD)
    assert "Shift leader: 000 100" in done.stdout
    for command in ("ask", "log"):
        fields = printed(command, FIRE)
        assert (fields["conclusion"][: len(LEAD)], fields["emergency"]) == (LEAD, "74 444")


@pytest.mark.parametrize(
    "arguments",
    [
        ("ask", "--image", "gone.png"),
        ("ask", "--plant", "gone.json"),
        ("escalate", "--attach", "gone.png"),
        ("escalate", "--about", "NOPE_1"),
        ("log", "--about", "NOPE_1"),
        ("log", "--yes"),
    ],
)
def test_no_bad_option_withholds_the_number(configure, arguments):
    configure()
    assert printed(*arguments, FIRE)["conclusion"].startswith(LEAD)


def test_a_file_of_questions_gives_the_number_when_nothing_else_can_be_answered(configure, home):
    configure(BROKEN_SETTINGS[0])
    (home / "q.txt").write_text("why P_101\nil y a le feu au local électrique\n", encoding="utf-8")
    done = run("ask", "--from", home / "q.txt", "--json")
    refused, answered = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, "panel.width" in refused["error"]) == (2, True)
    assert answered["text"].startswith(
        "Une vie est peut-être en danger : appelez tout de suite le 74 444."
    )


def test_a_file_of_questions_goes_on_after_a_bad_line(configure, home):
    configure()
    (home / "q.txt").write_text(f"thanks a lot\n\xad\x7f\n{FIRE}\n", encoding="utf-8")
    done = run("ask", "--from", home / "q.txt", "--json", "--no-model")
    _, refused, last = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, refused["error"]) == (2, "The question is empty.")
    assert (done.stderr.count("\n"), "line 2" in done.stderr) == (1, True)
    assert last["text"].startswith(LEAD)


@pytest.mark.parametrize("command", [(), ("serve",), ("mcp",)])
def test_what_cannot_start_gives_the_number_with_its_refusal(configure, command):
    configure(BROKEN_SETTINGS[0])
    done = run(*command)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.endswith("In an emergency, call 74 444.\n")


def test_a_program_gets_the_number_when_the_settings_do_not_load(configure):
    configure(BROKEN_SETTINGS[2])
    with pytest.raises(api.BadInputError) as raised:
        api.build_services()
    reply = api.fallback_reply(FIRE, str(raised.value))
    assert (reply.conclusion[: len(LEAD)], "not valid TOML" in api.as_text(reply)) == (LEAD, True)


def test_locked_databases_do_not_withhold_the_number(configure, home, monkeypatch):
    configure()
    with Stub(lambda _: (200, b"ok")) as chat, api.Assistant(api.build_services()) as assistant:
        monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{chat.url}/hooks/abcdef")
        assistant.services.post.send(assistant.ask(FIRE, api.Conversation("a")).parts[0].draft)
        locks = [sqlite3.connect(path) for path in home.glob("*.sqlite")]
        for each in locks:
            each.execute("BEGIN EXCLUSIVE")
        reply = assistant.ask(FIRE, api.Conversation("a"))
        resumed = printed("ask", "--conversation", "a", FIRE)
        for each in locks:
            each.close()
    assert len(locks) == 3
    assert reply.conclusion == f"{LEAD} Then call Shift leader: 000 100."
    assert reply.parts[0].draft.subject == f"EMERGENCY: {FIRE}"
    assert resumed["text"].startswith(LEAD)


def test_a_message_confirmed_in_an_emergency_reports_the_number_first(configure, home, monkeypatch):
    configure()
    with Stub(lambda _: (200, b"ok")) as chat:
        monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{chat.url}/hooks/abcdef")
        sent = printed("escalate", "--emergency", "--yes", "come to hall 2")
        (home / "outbox.sqlite").write_bytes(b"not a database" * 100)
        unsent = printed("escalate", "--emergency", "--yes", "come to hall 2")
    assert (sent["conclusion"], sent["sent"]) == (f"{LEAD} The call was sent.", True)
    assert (unsent["conclusion"][: len(LEAD)], unsent["sent"]) == (LEAD, False)


def test_a_file_that_never_answers_does_not_withhold_the_number(configure, home, monkeypatch):
    configure()
    released = threading.Event()
    monkeypatch.setattr("unicos_assistant.services.messages.emergency.DEADLINE_SECONDS", 0.2)
    monkeypatch.setattr(
        "unicos_assistant.services.messages.drafter.chat_of", lambda _: released.wait()
    )
    try:
        proposed = api.build_services().drafter.call(FIRE)
    finally:
        released.set()
    assert (proposed.conclusion, "did not answer" in proposed.advice) == (LEAD, True)


def test_missing_parser_weights_do_not_withhold_the_number(configure, tmp_path, monkeypatch):
    configure()
    monkeypatch.setattr("unicos_assistant.assistant.understanding.reader.PARSER_FOLDER", tmp_path)
    assert api.Assistant(api.build_services()).ask(FIRE).conclusion.startswith(LEAD)


@pytest.mark.parametrize(
    ("question", "lead"),
    [
        (FIRE, "Life may be at risk: call the emergency services now"),
        ("il y a un blessé", "Une vie est peut-être en danger : appelez tout de suite les secours"),
    ],
)
def test_with_no_number_set_the_reply_still_leads_with_the_emergency_services(question, lead):
    assert api.Assistant(api.build_services()).ask(question).conclusion.startswith(lead)


def test_danger_past_the_cut_is_seen(configure):
    configure()
    paste = "what tripped first\n" + "03:12:07 FT_201_AL very low alarm CAME\n" * 200
    reply = api.Assistant(api.build_services()).ask(f"{paste}also there is smoke in the hall")
    assert (reply.conclusion[: len(LEAD)], len(reply.question) <= 2000) == (LEAD, True)


def test_rest_gives_the_number_despite_a_long_query_a_bad_picture_and_a_broken_profile(
    configure, home
):
    configure(BROKEN_FILES["profile"])
    long = "x " * 6000
    with serving(home) as (url, _), client() as session:
        bodies = [{"query": FIRE}, {"query": long + FIRE}, {"query": FIRE, "image": "!"}]
        answers = [session.post(f"{url}/query", json=body).json()["answer"] for body in bodies]
        assert session.post(f"{url}/query", json={"query": long}).status_code == 422
    assert [each[: len(LEAD)] for each in answers] == [LEAD] * 3


def test_every_mcp_tool_that_takes_words_gives_the_number(configure):
    configure(BROKEN_FILES["profile"])
    arguments = {"on_call": "subject", "root_cause": "alias", "draft_procedure": "request"}

    async def converse(services):
        async with Client(mcp_server(services)) as mcp:
            return [await mcp.call_tool(tool, {name: FIRE}) for tool, name in arguments.items()]

    with closing(api.build_services()) as services:
        answers = [json.loads(each.content[0].text) for each in asyncio.run(converse(services))]
    assert [(each["conclusion"].count(LEAD), each["emergency"]) for each in answers] == [
        (1, "74 444")
    ] * 3


@pytest.mark.parametrize(
    "question",
    ["who do I call", "who should I call about this?", "qui dois-je appeler ?", "call the expert"],
)
@pytest.mark.parametrize("earlier", ["why P_101", "status of TT_101"])
def test_who_do_i_call_gives_what_the_call_button_gives(earlier, question):
    with on_demo() as assistant:
        conversation = api.Conversation()
        button = assistant.services.drafter.call("", assistant.ask(earlier, conversation).parts[0])
        typed = [assistant.ask(question, conversation).parts[0] for _ in range(2)]
    assert button.contacts[0].name.startswith("Cooling")
    assert [each.contacts for each in typed] == [button.contacts] * 2


@pytest.mark.parametrize("question", ["who do I call", "qui dois-je appeler ?", FIRE])
def test_a_roster_column_that_is_not_understood_is_said_in_every_view(home, question):
    (home / "list.csv").write_text("name,phone,rotation\nTeam A,111,red\nTeam B,222,blue\n")
    (home / "settings.toml").write_text('escalation.on_call = "list.csv"')
    reply = api.Assistant(api.build_services()).ask(question)
    fields = api.as_json(reply)
    for shown in (reply.parts[0].advice, api.as_text(reply), fields["text"]):
        assert "rotation" in shown
    assert ("111" in reply.conclusion, "222" in reply.conclusion) == (True, True)


def test_a_catalogue_that_does_not_load_leaves_the_number_in_english(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogues, "catalogue_files", lambda _: iter([tmp_path / "gone.po"]))
    assert rendered(call_now("74 444"), catalogues.catalogue.__wrapped__("fr")) == LEAD
