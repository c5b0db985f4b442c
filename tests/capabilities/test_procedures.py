"""Drafts and dry runs through the capability, in English and French."""

from datetime import UTC, datetime

import pytest

from tests.support.french import french
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.engines.language.orders import drafting_intent, is_order
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.services.procedures.execution import Execution
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.server import PlantServer


@pytest.fixture
def services():
    with PlantServer(demo_plant(datetime.now(UTC)).snapshot) as server:
        yield demo_services(server.url)


def ask(services, text, intent="procedure", **fields):
    return answer(services, Query(intent=intent, text=text, **fields))


def plan_in_french(plan):
    lines = [each.words for each in plan.outline]
    present = (plan.present or {}).values()
    return french(
        plan.conclusion, plan.advice, plan.origin.source, *lines, *plan.obstacles, *present
    )


@pytest.mark.parametrize(
    "ending",
    [
        ", sans l'exécuter",
        " sans l\u2019exécuter.",
        " mais sans l'executer",
        " (sans la lancer)",
        ", ne l'exécutez pas",
    ],
)
def test_a_french_request_that_says_not_to_run_it_is_drafted(services, ending):
    text = f"démarre P_202 puis lis PT_201{ending}"
    assert drafting_intent(text) == "procedure"
    assert not is_order(text)
    plan = ask(services, text)
    assert [each.words for each in plan.outline] == ["Start or open P_202", "Read PT_201"]
    assert (plan.outcome, plan.result.count) == (Outcome.ANSWERED, 2)
    assert "Démarrer ou ouvrir P_202" in plan_in_french(plan)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("démarre P_201 puis lis PT_201", "Elle ne peut pas être exécutée en l'état. P_201 est"),
        ("lis P_101 puis attends 2 minutes", "actuellement 1 (en marche)"),
        ("règle COR1 à 999", "hors des limites"),
        ("balaye COR1 de -1 à 1 en 3 points puis cycle COR1 2 fois", "Cycler COR1 2 fois"),
    ],
)
def test_a_dry_run_is_in_french(services, text, expected):
    plan = ask(services, text, "dry_run")
    assert expected in plan_in_french(plan)
    assert plan.result.yes is (not plan.obstacles)


def test_a_request_that_cannot_be_drafted_says_why_in_french(services):
    refusal = ask(services, "règle COR1")
    assert refusal.outcome is Outcome.UNCLEAR
    english = refusal.conclusion
    assert "needs a target" in english
    assert "Il manque une cible" in english.render(catalogue("fr"))


def test_a_dry_run_of_other_steps_is_never_that_of_the_last_plan(services):
    last = ask(services, "read PT_201")
    assert ask(services, "dry run it", "dry_run", last_answer=last).procedure == last.procedure
    other = ask(services, "dry run: wiggle P_101", "dry_run", last_answer=last)
    assert other.outcome is Outcome.UNCLEAR


def test_a_run_is_reported_in_french(services):
    plan = ask(services, "règle COR1 à 0.1 puis lis COR1", "dry_run")
    progress = Execution(services, plan.procedure, plan.code).run()
    details = [each.detail for each in progress.marks.values()]
    assert "La procédure est terminée" in french(progress.conclusion, *details)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("dry run: start P_101, then read PT_101", "dry_run"),
        ("please dry-run it first", "dry_run"),
        ("draft a sequence: COR1 should end up at 1.5", "procedure"),
        ("rédige une procédure pour ouvrir EV_1", "procedure"),
        ("dry run protection of P_101", None),
        ("draft an entry that P_101 tripped", None),
        ("log that I told them: don't run it", None),
        ("start P_101", None),
    ],
)
def test_only_outright_words_decide_for_a_draft(text, intent):
    assert drafting_intent(text) == intent
