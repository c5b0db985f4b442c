"""Questions to the manuals and the logbook, which are answered only by what bears on them."""

import re

import pytest

from tests.support.library import library_services, need_model, written
from tests.support.shift import NOW, analog, plant_file, services_of
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import translated
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    need_model("english")
    need_model("multilingual")
    with PlantServer(RealTimePlant().snapshot) as server:
        yield demo_services(server.url, tmp_path_factory.mktemp("demo"))


def asked(services, intent, text):
    return answer(services, Query(intent=intent, text=text))


@pytest.mark.parametrize(
    ("question", "page"),
    [
        ("how do I restart P_201", 3),
        ("comment redémarrer P_201", 3),
        ("comment relancer la pompe après une surchauffe", 3),
        ("is it safe to restart P_201", 3),
        ("how long must the motor cool", 3),
        ("pump motor overheated procedure", 3),
        ("what is the normal supply pressure", 2),
        ("what to do when the PLC stops updating", 5),
    ],
)
def test_the_manual_answers(demo, question, page):
    found = asked(demo, "manual", question)
    assert (found.outcome, found.hits[0].passage.page) == ("answered", page)


@pytest.mark.parametrize(
    "question",
    [
        "how do I calibrate QT_101",
        "how do I restart FAN_3",
        "how do I bleed the compressor",
        "how do I reset the chiller",
        "how often is the oil changed on P_101",
        "what is the procedure for a helium leak",
        "comment démonter la pompe P_101",
        "what is the wiring of the fire alarm",
    ],
)
def test_a_shared_device_or_word_is_no_answer(demo, question):
    found = asked(demo, "manual", question)
    assert (found.outcome, found.severity, found.gist) == ("unknown", "unknown", "")


@pytest.mark.parametrize(
    "question",
    [
        "what is a full stop",
        "what does the cyan O mean",
        "que signifie la lettre F",
        "what does status 10 mean",
    ],
)
def test_the_guide_explains_terms(demo, question):
    found = asked(demo, "manual", question)
    assert (found.outcome, found.hits[0].collection) == ("answered", Collection.GUIDE)


@pytest.mark.parametrize(
    "question", ["how do I restart P_201", "how do I restart the pump", "can I restart it"]
)
def test_the_guide_is_no_procedure(question, tmp_path):
    services = library_services()
    found = asked(services, "manual", question)
    assert (found.outcome, found.hits, found.could_not_look) == ("unknown", (), False)
    services.library.index(
        Collection.DOCS, [written(tmp_path / "docs", {"a.txt": "Lock the gate."})]
    )
    found = asked(services, "manual", question)
    assert (found.outcome, found.hits) == ("unknown", ())


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("has P_201 tripped before", "fan cover"),
        ("P_201 a déjà déclenché ?", "fan cover"),
        ("who changed the strainer", "Mechanical services"),
        ("how was PLC_DIS fixed last time", "network switch"),
        ("anything new in the logbook?", "strainer"),
    ],
)
def test_the_logbook_answers(demo, question, words):
    found = asked(demo, "logbook", question)
    assert found.outcome == "answered"
    assert words in found.gist


@pytest.mark.parametrize(
    "question", ["has P_101 tripped before", "has FSVE_099 tripped before", "did P_201 ever leak"]
)
def test_a_logbook_with_nothing_on_it_does_not_say_no(demo, question):
    found = asked(demo, "logbook", question)
    assert (found.outcome, found.result.yes, found.gist) == ("unknown", None, "")
    assert "does not show that it did not happen" in found.conclusion


def test_meetings(demo):
    assert "P_101" in asked(demo, "meeting", "what was decided about the strainer").gist
    assert "fan cover" in asked(demo, "meeting", "what was decided at the last meeting").gist
    assert asked(demo, "meeting", "what was decided about the crane").outcome == "unknown"


def test_times_in_the_logbook_count_from_the_plant_s_present(tmp_path):
    services = services_of(plant_file(tmp_path, [analog("A", [1.0])]))
    log = f"time,text\n{NOW:%Y-%m-%d}T11:20:00Z,Round done\n{NOW:%Y-%m-%d}T08:00:00Z,Door shut\n"
    services.library.index(Collection.LOGBOOK, [written(tmp_path / "log", {"log.csv": log})])
    for question in ("what was logged in the last hour", "what was logged 45 minutes ago"):
        assert [hit.passage.text for hit in asked(services, "logbook", question).hits] == [
            "Round done"
        ]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("Drain the tank", "“Drain the tank”"),
        ("Drain the tank?!", "“Drain the tank?!”"),
        ("Drain: the\ntank, slowly...", "“Drain: the tank, slowly...”"),
        ("Drain the tank:\n- shut HV-1\n- wait", "“Drain the tank:\n- shut HV-1\n- wait”"),
    ],
)
def test_a_quotation_keeps_its_punctuation(tmp_path, text, quoted):
    services = library_services()
    services.library.index(
        Collection.DOCS, [written(tmp_path / "docs", {"a.md": f"# Drain\n\n{text}"})]
    )
    assert asked(services, "manual", "how do I drain the tank").gist == quoted


def test_a_long_quotation_is_cut_between_words(tmp_path):
    services, text = library_services(), "Drain tank QSCB-6-CV120, " * 40
    services.library.index(
        Collection.LOGBOOK,
        [written(tmp_path / "log", {"log.csv": f'time,text\n2026-03-03,"{text}"\n'})],
    )
    (words,) = re.findall(r"“(.*)” \[…]$", asked(services, "logbook", "drain tank").gist)
    assert text.startswith(f"{words} ")


@pytest.mark.parametrize(
    ("intent", "question"),
    [
        ("manual", "comment purger le compresseur"),
        ("manual", "comment redémarrer P_201"),
        ("logbook", "fuite sur FSVE_099 hier"),
    ],
)
def test_the_french_holds_no_english(demo, intent, question):
    french = translated(asked(demo, intent, question), catalogue("fr"))
    text = f"{french.conclusion} {french.advice} {french.origin.source}"
    assert not re.search(r"\b(the|See|from|in|not|nothing|searched|and)\b", text, re.IGNORECASE)
