"""Release 0.1.0 saved the files in `incidents-1`, one for each kind of answer. Never edit them."""

from pathlib import Path

import pytest

from unicos_assistant import api
from unicos_assistant.adapters.config.locations import DEMO_CODE
from unicos_assistant.assistant.replay import replayed

FOLDER = Path(__file__).with_name("incidents-1")
CHECKS = {
    "diagnosis": lambda answer: (answer.subject, answer.result.devices) == ("EV_1", ("PT_1",)),
    "first-out": lambda answer: (answer.subject, answer.result.devices) == (None, ("PT_1",)),
    "device-report": lambda answer: answer.result.value == 0.5,
    "overview": lambda answer: "look at DRY_PCO" in answer.conclusion,
    "anomalies": lambda answer: [each.kind for each in answer.findings] == ["step"],
    "trace": lambda answer: any("StsReg01" in each.dpe for each in answer.edges),
    "decoding": lambda answer: answer.conclusion == "FSVE_013: old data, manual mode.",
    "asked-diagnosis": lambda answer: answer.result.devices == ("PT_1",),
    "asked-follow-up": lambda answer: answer.result.value == 0.5,
    "asked-retrieval": lambda answer: "resumes by itself" in answer.gist,
    "asked-listing": lambda answer: len(answer.functions) == 5,
    "asked-proposed": lambda answer: answer.draft.text == "filter changed",
    "asked-plan": lambda answer: [each.do for each in answer.procedure.steps] == ["read"],
    "asked-remark": lambda answer: answer.outcome == "unsupported",
}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.json")), ids=lambda each: each.stem)
def test_a_saved_incident_is_answered_as_it_was(path):
    recording, answer = replayed(api.build_services(code=[DEMO_CODE]), path)
    assert answer.kind == recording.kind.replace("Remark", "Answer")
    assert CHECKS[path.stem](answer), answer.conclusion
