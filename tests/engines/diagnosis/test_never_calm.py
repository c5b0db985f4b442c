"""Over generated plants, no answer is calm about a device that is in alarm, held, stale or unread.

The oracle is the state of the simulated PLCs and the faults that were planted. It uses nothing
of the diagnosis.
"""

import random
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.handover import handover
from tests.support.shift import finder_of, services_of
from unicos_assistant import api
from unicos_assistant.adapters.plant.plant_format import plant_document, to_json
from unicos_assistant.simulator.blueprint import Role
from unicos_assistant.simulator.elements import ElementStyle
from unicos_assistant.simulator.faults import Fault, faults_for
from unicos_assistant.simulator.generator import _Builder
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.server import PlantServer

NOW = datetime(2026, 3, 3, 3, 12, tzinfo=UTC)
HOLDS = ("FuStopISt", "TStopISt", "StartISt")
ALL_CLEARS = ("no fault", "nothing wrong", "nothing unusual", "no subsystem", "no trouble")
SEEDS = range(18)


@dataclass
class Truth:
    snapshot: object
    alarmed: set
    """In alarm or held, as far as a working link has reported it."""
    unreadable: set
    above: dict
    """The master or owner of each device."""

    @property
    def troubled(self):
        return self.alarmed | self.unreadable

    def with_superiors(self, aliases):
        found = set(aliases)
        for alias in aliases:
            while alias := self.above[alias]:
                found.add(alias)
        return found


def simulated(seed):
    """One to three faults, of which some are hours old, in a plant of about sixty devices."""
    rng = random.Random(seed)
    blueprint = _Builder(rng).build(60)
    plant = RunningPlant(blueprint, NOW - timedelta(days=2), rng, list(ElementStyle)[seed % 3])
    parts = list(blueprint.specs.values())
    sensors = [each for each in parts if each.role is Role.SENSOR]
    faults = [(rng.choice(sensors).alias, rng.choice([Fault.EXCURSION, Fault.SPIKE]))]
    for part in rng.sample(parts, rng.randint(0, 2)):
        faults += [(part.alias, rng.choice(choices)) for choices in [faults_for(part)] if choices]
    stalled = {rng.choice(parts).plc} if seed % 4 == 1 else set()
    faults += [(name, Fault.STALL) for name in stalled]
    for minutes in range(20 * 60, 0, -20):
        plant.run_until(NOW - timedelta(minutes=minutes))
        plant.ripple()
        if minutes == (19 * 60 if seed % 2 else 40):
            for fault in faults:
                plant.inject(*fault)
                plant.run_until(plant.now + timedelta(seconds=30))
    plant.run_until(NOW)
    snapshot, spoiled = spoil(plant.snapshot(), rng, count=2 if seed % 4 == 2 else 0)
    unreadable = spoiled | {each.alias for each in parts if each.plc in stalled}
    alarmed = {each.alias for each in parts if is_alarmed(plant.logic, each, unreadable)}
    above = {each.alias: each.master or each.owner for each in parts}
    return Truth(snapshot, alarmed - unreadable, unreadable, above)


def is_alarmed(logic, part, unreadable):
    signals = logic.signals[part.alias]
    if part.role is Role.SENSOR:
        return logic.reads_badly(part.alias) and any(
            each.role is Role.ALARM and each.alias not in unreadable
            for each in logic.readers[part.alias]
        )
    if part.type == "CPC_Local":
        return False
    is_waiting = signals.get("EnRstartSt") is False
    # The logic asks for it, it is in auto, and still the PLC does not order it on.
    is_held = signals.get("AuOnRSt") and signals.get("AuMoSt") and signals.get("OutOnOVSt") is False
    return bool(is_waiting or is_held or any(signals.get(each) for each in (*HOLDS, "ISt", "AlSt")))


def spoil(snapshot, rng, count):
    """Makes some devices unreadable in the ways that a data server can."""
    devices, chosen = dict(snapshot.devices), rng.sample(sorted(snapshot.devices), count)
    for alias in chosen:
        unset = dict.fromkeys(devices[alias].elements, ((NOW, None),))
        change = rng.choice([{"invalid": True}, {"elements": {}}, {"elements": unset}])
        devices[alias] = replace(devices[alias], **change)
    return replace(snapshot, devices=devices), set(chosen)


@pytest.fixture
def case(seed, tmp_path):
    """Every third plant is read through the add-on's protocol, and the others from a file."""
    truth = simulated(seed)
    with ExitStack() as cleanup:
        source = tmp_path / "plant.json"
        source.write_bytes(to_json(plant_document(truth.snapshot)))
        if seed // 3 % 3 == 0:
            source = cleanup.enter_context(PlantServer(lambda: truth.snapshot)).url
        yield truth, services_of(source)


def check(answer, what):
    assert answer.severity.needs_attention, (what, answer.conclusion)
    if any(words in answer.conclusion.lower() for words in ALL_CLEARS):
        qualifiers = ("under it", "could not be", "in alarm or held now", "with a warning now")
        assert any(each in answer.conclusion.lower() for each in qualifiers), answer.conclusion


def some(aliases, count):
    return random.Random(0).sample(sorted(aliases), min(count, len(aliases)))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_command_is_calm_about_a_troubled_device(case):
    truth, services = case
    status, diagnoser = services.status, services.diagnoser
    alarmed = truth.with_superiors(truth.alarmed)
    for alias in some(truth.with_superiors(truth.troubled), 14):
        report, why = status.of(alias), diagnoser.why(alias)
        for answer in (report, status.of_system(alias), why, finder_of(services).find([alias])):
            check(answer, alias)
        assert why.verdict != "healthy", why.conclusion
        if alias in alarmed - truth.unreadable:
            assert report.severity == "alarm", report.conclusion
            assert why.severity in ("alarm", "untrusted"), why.conclusion
        if alias in truth.unreadable:
            assert report.value is None
    for front_end in {truth.snapshot.devices[alias].front_end for alias in truth.troubled}:
        check(status.of(front_end), front_end)
        check(diagnoser.why(front_end), front_end)
        check(finder_of(services).find([front_end]), front_end)
    whole = [status.overview(), status.overrides(), diagnoser.why_all()]
    for answer in (*whole, finder_of(services).find(), handover(services)):
        if truth.troubled:
            check(answer, "the plant")
        if truth.unreadable:
            assert "Could not be read" in answer.conclusion


@pytest.mark.parametrize("seed", SEEDS[:6])
def test_no_question_is_answered_calmly_about_a_troubled_device(case):
    truth, services = case
    questions = ["what is the status of the plant", "what tripped first"] if truth.troubled else []
    for alias in some(truth.with_superiors(truth.troubled), 3):
        questions += [
            f"status of {alias}",
            f"is {alias} ok?",
            f"why is {alias} in alarm?",
            f"anything unusual on {alias}?",
            f"quel est l'état de {alias} ?",
        ]
    with api.Assistant(services) as assistant:
        for question in questions:
            reply = assistant.answer(question, api.Conversation())
            assert reply.route in ("status", "root_cause", "diagnostics"), question
            check(reply, question)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_a_plant_without_faults_is_calm(seed, tmp_path):
    """The control: answers that always cried wolf would pass the tests above."""
    rng = random.Random(seed)
    plant = RunningPlant(_Builder(rng).build(60), NOW, rng, list(ElementStyle)[seed]).snapshot()
    (tmp_path / "plant.json").write_bytes(to_json(plant_document(plant)))
    services = services_of(tmp_path / "plant.json")
    answers = [services.status.overview(), services.diagnoser.why_all(), handover(services)]
    for alias in plant.devices:
        answers += [services.status.of(alias), services.diagnoser.why(alias)]
    assert {each.severity for each in answers} == {"normal"}


def test_the_seeds_cover_every_kind_of_trouble():
    kinds = Counter()
    for truth in map(simulated, SEEDS):
        kinds["unreadable"] += len(truth.unreadable)
        kinds.update(truth.snapshot.devices[alias].type for alias in truth.alarmed)
    wanted = ("OnOff", "ProcessControlObject", "DigitalInput", "AnalogInput", "DigitalAlarm")
    assert all(kinds[f"CPC_{each}"] for each in wanted)
    assert kinds["unreadable"]
