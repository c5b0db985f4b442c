"""Every word of an answer about the plant comes from the catalogue, and so can be shown in French."""

import re
from dataclasses import replace
from gettext import NullTranslations
from string import Formatter

import pytest

from tests.support.handover import handover
from tests.support.plants import device, diagnoser, fell, recorded, rose, snapshot, steady, tripped
from tests.support.shift import services_of
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.text import rendered
from unicos_assistant.services.status import Status
from unicos_assistant.simulator.generator import generate


class PlaceholdersOnly(NullTranslations):
    """Drops the words of every message, so that any word left over cannot be translated."""

    def gettext(self, message):
        return " ".join(f"{{{name}}}" for _, name, _, _ in Formatter().parse(message) if name)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)

    def pgettext(self, context, message):
        return self.gettext(message)


def texts_of(answer):
    yield from (answer.conclusion, answer.advice, answer.origin.source)
    if not isinstance(answer, Diagnosis):
        for part in answer.parts:
            yield from (part.heading, part.if_empty)
            yield from (text for line in part.lines for text in (line.name, line.text))
        return
    causes = (*answer.causes, *answer.standing)
    events = [
        *answer.timeline,
        *answer.overrides,
        *(each for cause in causes for each in cause.chain),
    ]
    yield from (text for event in events for text in (event.marked_what, event.evidence))
    yield from (cause.next_check for cause in causes)
    yield from (*answer.ruled_out, *answer.notes, *answer.unread, *answer.unread.values())


def untranslated_words(answer):
    """The plants of these tests have no descriptions or units, and names with no lower-case word."""
    shown = " ".join(rendered(text, PlaceholdersOnly()) for text in texts_of(answer))
    return set(re.findall(r"\b[A-Z]?[a-z]{2,}\b", shown)) - {"test"}


def without_site_text(plant):
    devices = {
        alias: replace(each, description="", unit="") for alias, each in plant.devices.items()
    }
    return replace(plant, devices=devices)


def awkward_plant():
    return snapshot(
        *tripped(),
        device("FROZEN", "OnOff", "B", OnSt=steady(True), PosSt=steady(3.0)),
        device("EMPTY", "OnOff", master="GONE"),
        device("INVALID", "AnalogInput", invalid=True, PosSt=steady(1.0)),
        device(
            "HELD", "OnOff", OnSt=fell(60), FuStopISt=[*rose(61), *fell(50)[1:]], AlUnAck=rose(61)
        ),
        device("LOOP_A", "OnOff", master="LOOP_B", OnSt=fell(30)),
        device("LOOP_B", "OnOff", master="LOOP_A", OnSt=fell(30)),
        device("ODD", "OnOff", StsReg01=steady(1), StsReg02=steady(1 << 15)),
        B=7,
    )


@pytest.mark.parametrize("seed", [None, 1, 2, 3])
def test_no_english_is_left_in_status_why_first_out_or_handover(seed):
    plant = (
        without_site_text(generate(120, 4, seed, stalled=seed % 2).snapshot)
        if seed
        else awkward_plant()
    )
    services = services_of().on(recorded(plant))
    answers = [
        services.status.overview(),
        services.status.overrides(),
        services.diagnoser.why_all(),
        handover(services),
    ]
    for name in (*plant.devices, *plant.front_ends):
        answers += [services.status.of(name), services.diagnoser.why(name)]
    assert {word for answer in answers for word in untranslated_words(answer)} == set()


def test_a_diagnosis_and_a_status_read_as_french():
    plant, french = diagnoser(*tripped()), catalogue("fr")
    why = plant.why("PCO")
    assert rendered(why.conclusion, french) == (
        "PCO : verrouillage d'arrêt complet. La cause est PT : passage de 4 à 0.5."
    )
    assert rendered(why.advice, french).startswith("Vérifiez le procédé")
    assert rendered(why.origin.source, french) == "S1, d'après l'enregistrement test"
    assert rendered(Status(plant).of("PT").conclusion, french) == "PT : 0.5, en alarme (AL)."


def test_a_wrong_name_is_reported_in_french_with_what_was_typed():
    with pytest.raises(UnclearNameError) as raised:
        diagnoser(*tripped()).why("PCOO")
    assert (raised.value.typed, raised.value.candidates[0]) == ("PCOO", "PCO")
    assert rendered(str(raised.value), catalogue("fr")).startswith(
        "Aucun équipement ne s'appelle PCOO."
    )
