"""A typed password is shown removed, and is neither stored nor sent."""

import json

import pytest

from tests.support.assistants import on_demo
from tests.support.outside import run
from tests.support.servers import Stub
from tests.support.shift import services_of
from unicos_assistant import api
from unicos_assistant.domain.messages import Draft, Purpose


def stored_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "typed", ["Reset the HMI, password=hunter2", "Reset the HMI, le mot de passe est hunter2"]
)
def test_the_commands_show_it_removed_and_keep_it_nowhere(typed, home, monkeypatch):
    (home / "settings.toml").write_text("knowledge.embedders = []")
    with Stub(lambda _: (200, b"ok")) as chat:
        monkeypatch.setenv("UNICOS_ASSISTANT_MATTERMOST_WEBHOOK", f"{chat.url}/hooks/abcdef")
        outputs = [run(command, "--yes", typed).stdout for command in ("log", "escalate")]
    for output in outputs:
        assert ("[secret]" in output, "was removed" in output, "hunter2" in output) == (
            True,
            True,
            False,
        )
    (hit,) = json.loads(run("search", "HMI", "--in", "logbook", "--json").stdout)["hits"]
    assert "[secret]" in hit["text"]
    assert b"Reset the HMI" in chat.requests[0].body
    assert b"hunter2" not in stored_in(home) + chat.requests[0].body


def test_one_typed_into_the_draft_afterwards_is_removed_too(home):
    draft = Draft(Purpose.ENTRY, "pwd: hunter2", "New login. mdp hunter2", "night")
    dispatch = services_of().post.send(draft)
    assert (dispatch.messages[0].state, "was removed" in dispatch.advice) == ("sent", True)
    assert b"hunter2" not in stored_in(home)


def test_shortening_leaves_no_part_of_one(home):
    draft = Draft(Purpose.ENTRY, "", "x" * 100 + ' password: "hunter two three four five"', "night")
    services_of().post.send(draft)
    assert b"hunter" not in stored_in(home)


@pytest.mark.parametrize(
    "question",
    [
        "why did P_201 stop, mdp: hunter2",
        "log that the password for the HMI is hunter2",
        "smoke in the hall, door code is 4711, password hunter2",
    ],
)
def test_a_question_loses_it_before_any_worker_model_or_record_sees_it(question, home):
    with on_demo() as assistant:
        reply = assistant.ask(question, api.Conversation("night"))
        assistant.services.incidents.save(home / "incident.json", reply.parts[0], reply=reply)
    assert "[secret]" in reply.question
    assert "hunter2" not in json.dumps(api.as_json(reply)) + reply.focus.question
    assert b"hunter2" not in stored_in(home)
