"""Each numbered folder is a home as a release left it. Never edit one: add another when a format changes."""

import shutil
from pathlib import Path

import pytest

from tests.support.library import need_model
from unicos_assistant import api
from unicos_assistant.adapters.storage.conversations import Conversations
from unicos_assistant.assistant.replay import replayed


@pytest.fixture(params=sorted(each.name for each in Path(__file__).parent.glob("[0-9]*")))
def services(request, home):
    shutil.copytree(Path(__file__).with_name(request.param), home, dirs_exist_ok=True)
    return api.build_services()


def test_settings_profile_and_on_call_list(services):
    assert (services.settings.panel.theme, len(services.settings.shifts)) == ("dark", 2)
    assert services.profile.bodies["yellow"].meaning == "Forced by hand"
    assert services.drafter.call().contacts[0].phone == "000 100"


def test_indexes(services):
    assert (
        "8 hours" in services.searcher.search("dryer", [api.Collection.DOCS]).hits[0].passage.text
    )
    assert (
        "Filter changed"
        in services.searcher.search("CV120", [api.Collection.LOGBOOK]).hits[0].passage.text
    )
    assert "body.text" in services.code.find("show").functions[0].source


def test_vectors(services, home):
    need_model("english")
    (path,) = (home / "library" / "docs").rglob("*.faiss")
    vector = services.library.embedders[0].encode(["dryer"])[0]
    assert (
        len(
            services.library.collections[api.Collection.DOCS]
            .make_store(path.with_suffix(""))
            .search(vector, 5, None)
        )
        == 1
    )


def test_records(services, home):
    (message,) = services.post.history().messages
    assert (message.state, message.draft.text) == ("sent", "Filter changed on CV120")
    assert [(each.user, each.kind) for each in services.audit.events()][-1] == (
        "operator",
        "question",
    )
    assert Conversations(home / "conversations.sqlite").turns("night")[0].focus.devices == (
        "CV120",
    )
    assert (
        services.library.index(
            api.Collection.LOGBOOK, [home / "logbook"], forget_others=True
        ).indexed
        == 1
    )


def test_an_incident(services, home):
    recording, answer = replayed(services, home / "incident.json")
    assert (answer.causes[0].root.alias, "PLC_A" in recording.said) == ("PLC_A", True)


def test_the_machine_s_files(services):
    (procedure,), problems = services.planner.library()
    assert (services.planner.rehearse(procedure).obstacles, problems) == ((), [])
    assert [step.do for step in procedure.steps] == ["set", "log"]
