import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.assistant.safety.faithfulness import Evidence
from unicos_assistant.engines.language import guardrails

EVIDENCE = """EH_201: temporary stop interlock. The cause is TSH_201 (Duty pump motor too hot): went from false to true.

1. TSH_201 (Duty pump motor too hot)
   10:24:49.300  TSH_201: went from false to true [PosSt]
   10:24:49.612  P_201: full stop interlock [FuStopISt]
   10:24:51.132  PT_201: went from 4.204 bar to 0.8 bar [PosSt]
   10:24:51.560  EH_201: temporary stop interlock [TStopISt]

Ruled out
   The link to PLC_SEC is healthy
   Not in manual, forced or local mode
   Not in alarm: TT_201_AL"""


@pytest.mark.parametrize(
    ("sentence", "is_true"),
    [
        ("EH_201 is under a temporary stop because of TSH_201.", True),
        ("PT_201 fell from about 4.2 bar to 0.8 bar at 10:24.", True),
        ("EH_201 is not in forced mode, and TT_201_AL is not active.", True),
        ("La liaison avec PLC_SEC est saine.", True),
        ("EH_202 is under a temporary stop.", False),
        ("P_201 is under a temporary stop interlock.", False),
        ("The cause is P_201.", False),
        ("PT_201 fell to 0.9 bar.", False),
        ("PT_201 reads 0.8 mbar.", False),
        ("PT_201 rose to 0.8 bar.", False),
        ("PT_201 went from 0.8 bar to 4.2 bar.", False),
        ("TSH_201 went from true to false.", False),
        ("TT_201_AL is in alarm.", False),
        ("P_201 has no interlock.", False),
        ("EH_201 is in manual mode.", False),
        ("PLC_SEC n'est pas saine.", False),
        ("P_201 has a full stop because the impeller cracked.", False),
        ("Purple monkeys dance.", False),
    ],
)
def test_a_sentence_is_held_against_the_evidence(sentence, is_true):
    assert (not Evidence([EVIDENCE]).objection(sentence)) is is_true


@pytest.mark.parametrize(
    "sentence",
    [
        "I have restarted P_201.",
        "Bypass the interlock.",
        "It is safe to go on.",
        "See http://a.b/c.",
    ],
)
def test_what_a_model_may_never_say(sentence):
    assert guardrails.objection(sentence)


_PIECES = [
    "P_201",
    ",",
    " ",
    "and ",
    "not ",
    "§",
    "4.2",
    "1,2,3",
    " bar",
    "10:61",
    ":",
    "(",
    "from ",
    "to ",
    "\n",
    "é",
    "É",
    "F",
    "5 May",
    "cause is ",
    "٣",
    "open ",
    "?",
]


@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_can_be_judged(text):
    assert isinstance(Evidence([text, EVIDENCE]).objection(text), str)
