import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.plants import causes, device, diagnoser, recorded, rose
from unicos_assistant.engines.diagnosis.signals import TROUBLES
from unicos_assistant.simulator.generator import generate
from unicos_assistant.views.as_text import as_text

NAMES = [f"D{index}" for index in range(6)]
links = st.lists(st.sampled_from([*NAMES, "GONE"]), max_size=2)
histories = st.builds(rose, st.integers(1, 90_000), st.booleans(), st.booleans())


@st.composite
def tangles(draw):
    return [
        device(
            name,
            draw(
                st.sampled_from(
                    [
                        "OnOff",
                        "ProcessControlObject",
                        "DigitalAlarm",
                        "DigitalInput",
                        "DigitalOutput",
                        "WordStatus",
                        "Odd",
                    ]
                )
            ),
            draw(st.sampled_from("AB")),
            master=draw(st.none() | st.sampled_from(NAMES)),
            **{link: draw(links) for link in ("parents", "children", "alarms", "inputs")},
            **draw(
                st.dictionaries(
                    st.sampled_from([*TROUBLES, "OnSt", "PosSt"]), histories, max_size=4
                )
            ),
        )
        for name in NAMES
    ]


@given(tangles(), st.sampled_from([0, 10]))
def test_any_tangle_gives_chains_that_end_at_the_device(devices, status):
    plant = diagnoser(*devices, B=status)
    for name in NAMES:
        answer = plant.why(name)
        assert all(cause.path[-1] == name for cause in answer.causes)
        assert (answer.verdict == "healthy") is not bool(answer.causes or answer.unread)
        assert answer.conclusion in as_text(answer)


@given(tangles())
def test_the_order_of_the_file_does_not_matter(devices):
    assert causes(diagnoser(*devices).why_all()) == causes(diagnoser(*reversed(devices)).why_all())


@pytest.mark.parametrize("seed", [*range(30), 48, 64, 99, 108, 386, 437, 619])
def test_planted_faults_are_found(seed):
    incident = generate(150, seed % 4, seed)
    assert {alias for alias, _ in causes(recorded(incident.snapshot).why_all())} == incident.causes
