"""Whom to call, for a device that is named or described, in English and French."""

import pytest

from tests.support.french import french
from tests.support.plants import device, document, saved, steady
from unicos_assistant import api
from unicos_assistant.adapters.config.settings import EscalationSettings, PlantSettings
from unicos_assistant.capabilities.dispatch import answer
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query, Selection

ROSTER = "subsystem,name,phone\nWATER,Ada,111\nGAS,Bo,222\n*,Cy,999\n"


@pytest.fixture
def ask(tmp_path):
    members = {"WATER": ["P_1", "P_2"], "GAS": ["P_3"]}
    devices = [
        device(unit, "ProcessControlObject", children=own, OnSt=steady(True))
        for unit, own in members.items()
    ]
    devices += [
        device(alias, "OnOff", master=unit, parents=[unit], OnSt=steady(True))
        for unit, own in members.items()
        for alias in own
    ]
    plant = saved(tmp_path / "plant.json", document(*devices))

    def ask(intent, *aliases, roster=ROSTER, text="la pompe"):
        (tmp_path / "list.csv").write_text(roster, encoding="utf-8")
        settings = api.Settings(
            plant=PlantSettings(sources=(str(plant),)),
            escalation=EscalationSettings(on_call=tmp_path / "list.csv", emergency="74 444"),
        )
        subjects = (Selection(text, aliases),) if aliases else ()
        return answer(
            api.build_services(settings), Query(intent=intent, subjects=subjects, text=text)
        )

    return ask


@pytest.mark.parametrize(
    ("aliases", "expert"), [(["P_3"], "Bo: 222"), (["P_1", "P_2"], "Ada: 111")]
)
def test_a_description_reaches_the_expert_of_the_devices_that_it_fits(ask, aliases, expert):
    call = ask("call", *aliases)
    assert call.conclusion.startswith(f"Call {expert}.")
    assert call.outcome is Outcome.ANSWERED


def test_a_description_whose_devices_have_different_experts_is_asked_back(ask):
    with pytest.raises(UnclearNameError) as raised:
        ask("call", "P_1", "P_3")
    assert raised.value.candidates == ("P_1", "P_3")
    assert "experts peuvent différer" in french(str(raised.value))


def test_an_order_is_refused_even_if_its_device_is_unclear(ask):
    call = ask("order", "P_1", "P_3")
    assert call.conclusion == "I cannot act on the plant, and have done nothing. Call Cy: 999."
    assert call.outcome is Outcome.UNSUPPORTED


def test_an_emergency_leads_with_the_number_in_french(ask):
    call = ask("danger", "P_1", "P_3")
    assert french(call.conclusion) == (
        "Une vie est peut-être en danger : appelez tout de suite le 74 444. Appelez ensuite Cy : 999."
    )
    assert "Rien n'a été envoyé." in french(call.advice, call.origin.source)


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        ("nom,tel,rotation\nA,1,rouge\nB,2,bleu\n", "A : 1 ou B : 2"),
        ("nom,tel,horaires\nA,1,8-5\n", "sont ambiguës"),
        ("nom,tel,jours\nA,1,parfois\n", "écrivez les jours"),
        ("nom,tel,début,fin\nA,1,2001-03-05,2001-03-01\n", "finit avant"),
        ("nom,tel,début,fin\nA,1,01/02/2001,03/04/2099\n", "par le jour ou par le mois"),
        ("nom,tel,semaine\nA,1,99\n", "écrivez une semaine"),
        ('nom,tel\n"A,1\nB,2,3\n', "guillemet"),
        ("x,y\n1,2\n", "aucune ligne d'en-têtes"),
    ],
)
def test_the_notes_on_the_list_are_in_french(ask, roster, expected):
    call = ask("call", roster=roster)
    assert expected in french(call.conclusion, call.advice, *call.notes)


def test_a_list_that_names_nobody_is_no_answer(ask):
    assert ask("call", roster="name,phone\n").outcome is Outcome.UNKNOWN
