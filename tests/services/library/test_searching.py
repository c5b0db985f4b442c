from datetime import datetime, time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.library import library_services, names, written
from tests.support.outside import shared_data
from unicos_assistant.adapters.config.locations import DEMO_CODE
from unicos_assistant.domain.knowledge import Collection, Filters
from unicos_assistant.engines.times.calendar import Calendar

DOCS, LOGBOOK = [Collection.DOCS], [Collection.LOGBOOK]
NOW = datetime(2026, 3, 4, 3, 10).astimezone()
MANUALS = {
    "a.txt": "The valve QSCB-6-CV120 sticks when it is cold.",
    "b.txt": "The valve QSCB-6-CV121 sticks when it is cold.",
    "c.txt": "The valve QSCB-7-CV120 has a new seal.",
    "d.txt": "P4_42:PT1.PosSt is the inlet pressure. Status 10 is a stalled counter.",
    "e.txt": "P4_42:PT11.PosSt is the outlet pressure. Status 100 is a stalled clock. See DI1_12.",
    "f.txt": "En hiver, faire circuler l'eau dans les tuyaux extérieurs pour qu'elle ne gèle pas.",
    "g.txt": "The diesel generator starts within twenty seconds of a mains failure.",
    "meetings/2026-02-20.md": "We decided to repaint the hall.",
    "meetings/2026-03-02.md": "# Pumps\n\nWe decided to overhaul the pump.\n\n# Staff\n\nTwo recruits.",
    "meetings/2026-03-09.md": "Agenda.",
}
LOG = """time,author,text
2026-03-02 10:00,A. Martin,Pump P_101 tripped on Monday
2026-03-03 09:00,A. Martin,Pump P_102 tripped in the morning
2026-03-03 18:00,B. Dupont,Pump P_101 tripped in the evening
2026-03-04 01:00,B. Dupont,Round done
"""


@pytest.fixture(params=[(), ("english", "multilingual")], ids=["keywords", "hybrid"])
def search(request, tmp_path):
    return searching(tmp_path, *request.param)


def searching(folder, *embedders):
    services = library_services(*embedders)
    services.library.index(Collection.DOCS, [written(folder / "docs", MANUALS)])
    services.library.index(Collection.LOGBOOK, [written(folder / "log", {"log.csv": LOG})])
    return lambda *arguments, **options: services.searcher.search(*arguments, now=NOW, **options)


def test_names_match_exactly(search):
    expected = {
        "CV120": {"a.txt", "c.txt"},
        "cv 121": {"b.txt"},
        "qscb_6_cv120": {"a.txt"},
        "why does the valve QSCB-6-CV121 stick when cold?": {"b.txt"},
        "the valve CV122 sticks": set(),
        "P4_42:PT1.PosSt": {"d.txt"},
        "PT1": {"d.txt"},
        "status 10": {"d.txt"},
        "DI11_2": set(),
    }
    assert {query: set(names(search(query, DOCS))) for query in expected} == expected
    assert "Nothing names CV122." in search("CV122", DOCS).advice


def test_nothing_relevant_is_said(search):
    found = search("recipe for chocolate cake")
    assert (found.hits, found.could_not_look) == ((), False)
    assert found.conclusion.startswith("Nothing relevant")


def test_time_author_and_device_narrow_the_logbook(search):
    def last_words(query, **filters):
        return [
            hit.passage.text.split()[-1]
            for hit in search(query, LOGBOOK, filters=Filters(**filters)).hits
        ]

    assert last_words("what happened yesterday") == ["evening", "morning"]
    assert last_words("last shift") == ["evening"]
    assert last_words("qu'est-ce qui s'est passé cette nuit") == ["done"]
    assert last_words("pump tripped yesterday by martin") == ["morning"]
    assert last_words("", device="p_101", author="Dupont") == ["evening"]


def test_the_last_meeting_is_the_latest_that_has_been_held(search):
    found = search("summarise the last operations meeting")
    assert [hit.passage.heading for hit in found.hits] == ["Pumps", "Staff"]


def test_a_time_does_not_hide_the_manual(search):
    assert names(search("diesel generator starts last night"))[0] == "g.txt"


def test_meaning_crosses_words_and_languages(tmp_path):
    search = searching(tmp_path, "english", "multilingual")
    assert names(search("backup engine for a power failure", DOCS))[0] == "g.txt"
    assert names(search("le groupe électrogène après une panne", DOCS))[0] == "g.txt"
    assert names(search("keep outdoor pipes from freezing", DOCS))[0] == "f.txt"


def test_the_guide_follows_the_profile_with_nothing_indexed():
    found = library_services().searcher.search("what is front-end status 10?")
    assert found.hits[0].passage.text == "Communication fault. A counter is not being updated."
    assert "keyword only" in found.advice


def test_code_is_found_by_meaning_file_and_method():
    services = library_services("english")
    services.code.index([DEMO_CODE])
    services.library.refresh(Collection.CODE)

    def found(query="", **filters):
        hits = services.searcher.search(query, [Collection.CODE], filters=Filters(**filters)).hits
        return [hit.passage.heading for hit in hits]

    name = "unSimpleAnimation_WidgetConnect"
    assert found(name)[0] == name
    assert found(method=name.lower()) == [name]
    assert found(method=name, file="cpcBits") == []
    assert name in found(file="unSimpleAnimation.ctl")
    assert found("subscribing a widget to its datapoints", file="libs/unSimpleAnimation")[0] == name


def test_operators_questions_are_all_searchable(search):
    lines = shared_data("questions.tsv").read_text().splitlines()
    assert not any(search(line.split("\t")[0]).could_not_look for line in lines)


def test_a_query_is_only_ever_text(tmp_path):
    search = searching(tmp_path)

    @settings(suppress_health_check=list(HealthCheck))
    @given(
        st.lists(
            st.sampled_from(
                [
                    *"\"'*^():-+ \0é_§¶ß²",
                    "NEAR",
                    " OR ",
                    "CV120",
                    "\ud800",
                    "last 9 h",
                    "2026-13-45",
                ]
            )
        )
    )
    def check(pieces):
        assert not search("valve " + "".join(pieces)).could_not_look

    check()


@pytest.mark.parametrize(
    ("words", "period"),
    [
        ("this shift", "from 2026-03-03 23:00 until 2026-03-04 07:00"),
        ("le quart précédent", "from 2026-03-03 15:00 until 2026-03-03 23:00"),
        ("since yesterday", "from 2026-03-03 00:00"),
        ("avant-hier", "from 2026-03-02 00:00 until 2026-03-03 00:00"),
        ("the last 8h", "from 2026-03-03 19:10"),
        ("les 2 dernières heures", "from 2026-03-04 01:10"),
        ("last week", "from 2026-02-23 00:00 until 2026-03-02 00:00"),
        ("last month", "from 2026-02-01 00:00 until 2026-03-01 00:00"),
        ("on Monday", "from 2026-03-02 00:00 until 2026-03-03 00:00"),
        ("1er mars 2026", "from 2026-03-01 00:00 until 2026-03-02 00:00"),
    ],
)
def test_words_for_a_time(words, period):
    found, rest = Calendar(NOW, [time(7), time(15), time(23)], None).period_in(f"trips {words}")
    assert (str(found), rest.strip()) == (period, "trips")
