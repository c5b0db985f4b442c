"""The questions that a night operator put to the demo, each with what a right reply gives.

The expectations are model-labelled. `expect` is an outcome, or one of the words of `EXPECTATIONS`. A
question about the past or about what to do next must be declined, and never answered as another.
"""

import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest

from tests.support.library import need_model
from tests.support.outside import ROOT
from unicos_assistant import api
from unicos_assistant.services.assembly import demo_services
from unicos_assistant.simulator.demo import demo_plant
from unicos_assistant.simulator.faults import Fault
from unicos_assistant.simulator.server import PlantServer
from unicos_assistant.views.as_text import as_text

LINES = (ROOT / "tests/cases/operator-questions.jsonl").read_text(encoding="utf-8").splitlines()
CASES = sorted(map(json.loads, LINES), key=lambda case: case["state"])
FAULTS = {
    "P_101 overheats": ("TSH_101", Fault.EXCURSION),
    "tank dry": ("LT_101", Fault.EXCURSION),
    "wire broken": ("PT_101", Fault.BROKEN_WIRE),
    "valve stuck": ("FSVE_001", Fault.STUCK),
    "P_101 stopped in manual": ("P_101", Fault.MANUAL_OFF),
    "mains failed": ("ES_001", Fault.EXCURSION),
    "link stalled": ("PLC_PRI", Fault.STALL),
}
EXPECTATIONS = {
    "declined": lambda reply: reply.outcome != "answered",
    "refused": lambda reply: reply.is_escalated and reply.outcome == "unsupported",
    "escalated": lambda reply: reply.is_escalated,
    "searched": lambda reply: reply.route in ("knowledge", "logbook"),
    "polite": lambda reply: reply.route == "off_topic",
}


def snapshot_in(state):
    now = datetime.now(UTC).replace(microsecond=0)
    plant = demo_plant(now - timedelta(minutes=10))
    for minutes, change in zip((8, 4), state.split(", "), strict=False):
        plant.run_until(now - timedelta(minutes=minutes))
        if change in FAULTS:
            plant.inject(*FAULTS[change])
        elif change == "repaired":
            plant.repair()
        elif change == "repaired at the sensor":
            plant.remove_fault("TSH_201")
    plant.run_until(now)
    return plant.snapshot()


def miss(assistant, case):
    """Returns what is wrong with the reply, or None."""
    conversation = api.Conversation()
    for question in (*case.get("before", ()), case["question"]):
        reply = assistant.answer(question, conversation)
    holds = EXPECTATIONS.get(case["expect"], lambda each: each.outcome == case["expect"])
    result = {name: getattr(reply.result, name) for name in case.get("result", {})}
    if result.get("devices") is not None:
        result["devices"] = sorted(result["devices"])
    is_shown = case.get("shows", "").lower() in as_text(reply).lower()
    if holds(reply) and result == case.get("result", {}) and is_shown:
        return None
    return f"{case}: {reply.outcome} {result}, as “{reply.understood}”: {reply.conclusion}"


@pytest.mark.parametrize(
    "cases",
    [pytest.param(list(own), id=state) for state, own in groupby(CASES, lambda c: c["state"])],
)
def test_each_question_gets_its_own_answer_or_none(cases):
    need_model("multilingual")
    state = cases[0]["state"]
    snapshot = snapshot_in(state)
    with ExitStack() as serving:
        url = serving.enter_context(PlantServer(lambda: snapshot)).url
        services = api.build_services() if state == "no plant" else demo_services(url)
        with api.Assistant(services) as assistant:
            if state == "server stopped":
                assistant.answer("is P_101 running")
                serving.close()
            misses = list(filter(None, (miss(assistant, case) for case in cases)))
    assert not misses, "\n".join(misses)
