from dataclasses import replace

import pytest

from tests.support.code import on_code, write
from unicos_assistant.adapters.config.catalogues import catalogue
from unicos_assistant.capabilities import dispatch
from unicos_assistant.domain.errors import BadInputError, UnclearQuestionError
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import translated

LIBRARY = """
void drawValve() {
  bit32 one, two;
  dpGet("V.StsReg01", one, "V.StsReg02", two);
  setValue("Body1", "foreCol", getBit(one, 4) ? "yellow" : "green");
  setValue("Body1", "fill", getBit(one, 0) ? "[solid]" : "[outline]");
  if (getBit(one, 3)) setValue("ControlStateText", "text", "M");
  else if (getBit(one, 5)) setValue("ControlStateText", "text", "HL");
  if (getBit(two, 10)) setValue("AlarmText", "text", "F");
}
void dpDrawSt() { drawValve(); }
"""


@pytest.fixture
def ask(tmp_path):
    services = on_code(write(tmp_path / "code", {"scripts/libs/valve.ctl": LIBRARY}))

    def answer(text, *names, intent="trace", **fields):
        return dispatch.answer(services, replace(Query.about(intent, *names), text=text, **fields))

    return answer


def parts(trace):
    return {f"{edge.shape}.{edge.property}" for edge in trace.edges}


@pytest.mark.parametrize(
    ("text", "names", "wanted"),
    [
        ("which DPE drives the colour in drawValve", [], "Body1.foreCol"),
        ("d'où vient le remplissage du corps dans drawValve", [], "Body1.fill"),
        ("what sets the top right letter in drawValve", [], "AlarmText.text"),
        ("which bit gives the HL in drawValve", [], "ControlStateText.text"),
        ("which bit shows a full stop in drawValve", [], "AlarmText.text"),
        ("what does StsReg02 animate in drawValve", ["StsReg02"], "AlarmText.text"),
        ("what drives AlarmText in drawValve", ["AlarmText"], "AlarmText.text"),
    ],
)
def test_only_the_part_that_was_asked_about_is_given(ask, text, names, wanted):
    answer = ask(text, *names, "drawValve")
    assert (answer.outcome, parts(answer)) == ("answered", {wanted})
    assert answer.conclusion.startswith(f"On drawValve, {wanted} comes from ")


def test_a_letter_keeps_only_its_own_bits(ask):
    assert {edge.bits for edge in ask("which bit gives the M", "drawValve").edges} == {(3,)}


@pytest.mark.parametrize(
    "part", ["warning letter", "bottom left letter", "tooltip", "Z", "alarm colour"]
)
def test_a_part_that_the_trace_lacks_is_unknown(ask, part):
    answer = ask(f"which DPE drives the {part} in drawValve", "drawValve")
    assert (answer.outcome, answer.edges) == ("unknown", ())
    assert "I found no DPE for the part" in answer.conclusion


def test_a_command_s_subject_is_taken_as_it_is(ask):
    assert len(parts(ask("", "dpDrawSt"))) == 4
    assert [each.name for each in ask("", "dpDrawSt", intent="callees").functions] == ["drawValve"]


def test_only_the_console_s_user_may_choose_a_file(ask, tmp_path):
    outside = str(write(tmp_path / "other", {"pump.ctl": LIBRARY}) / "pump.ctl")
    with pytest.raises(BadInputError):
        ask("", outside)
    assert ask("", outside, may_open_files=True).edges


def test_a_second_target_is_not_dropped_silently(ask):
    answer = ask("trace drawValve and drawPump", "drawValve", "drawPump")
    assert answer.conclusion.endswith("Ask separately about drawPump.")


def test_pointing_at_nothing_is_unclear(ask):
    with pytest.raises(UnclearQuestionError):
        ask("which DPE animates this", points_back=True)


def test_a_function_is_looked_up_in_the_file_that_was_named(ask):
    listing = ask("show drawValve in valve.ctl", "drawValve", "valve.ctl", intent="source")
    assert [each.name for each in listing.functions] == ["drawValve"]
    assert ask("list the functions in valve.ctl", "valve.ctl", intent="source").result.count == 2


def test_french_is_whole(ask):
    def french(*arguments, **options):
        return translated(ask(*arguments, **options), catalogue("fr"))

    trace = french("", "drawValve")
    assert trace.conclusion.startswith("drawValve : 2 DPE pour 4 propriétés")
    assert trace.origin.source.startswith("Code dans ")
    assert (
        french("", "drawValve", intent="callers").conclusion
        == "1 fonction appelle ou nomme drawValve."
    )
