"""A prediction that depends on a DPE which the plant does not give is unknown."""

from dataclasses import replace

import pytest

from tests.support.code import on_code, write, xml_panel
from tests.support.plants import device, document, saved, steady
from unicos_assistant.adapters.config.settings import PlantSettings, Settings
from unicos_assistant.domain.geometry import Box
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.widget import Body, Colour, Corner, CornerMark, Widget

SCRIPT = """
main()
{
  string dp = dpAliasToName($sIdentifier);
  dpConnect("show", dp + "ProcessInput.IOErrorW", dp + "ProcessInput.FuStopISt");
}
void show(string errorName, bool hasError, string stopName, bool isStopped)
{
  if (hasError)
    setValue("WarningText", "text", "E");
  else
    setValue("WarningText", "text", "");
  setValue("AlarmText", "text", isStopped ? "F" : "");
}
"""
BOX = Box(0, 0, 10, 10)
BLANK = Widget(Body(BOX, None, Colour.GREEN, None), BOX)
SHOWING_E = replace(BLANK, marks={Corner.TOP_LEFT: CornerMark("E", Colour.CYAN)})


@pytest.fixture
def trace(tmp_path):
    def trace(widget, **elements):
        files = {
            "panels/widget.pnl": xml_panel({"WarningText": {}, "AlarmText": {}}, Initialize=SCRIPT),
            "panels/main.pnl": xml_panel(references=[("W", "widget.pnl", {"$sIdentifier": "P1"})]),
        }
        pump = device("P1", "OnOff", FuStopISt=steady(False), **elements)
        plant = PlantSettings(sources=(str(saved(tmp_path / "plant.json", document(pump))),))
        services = on_code(write(tmp_path / "code", files), settings=Settings(plant=plant))
        return services.tracer.trace("P1", widget)

    return trace


def parts(answer):
    return {each.shape.rpartition(".")[2]: each for each in answer.predictions}


@pytest.mark.parametrize("widget", [BLANK, SHOWING_E], ids=["as zero draws it", "otherwise"])
@pytest.mark.parametrize("elements", [{}, {"IOErrorW": steady(None)}], ids=["absent", "unread"])
def test_it_neither_agrees_nor_disagrees_with_the_screen(trace, widget, elements):
    answer = trace(widget, **elements)
    warning, alarm = parts(answer)["WarningText"], parts(answer)["AlarmText"]
    assert (warning.value, warning.differs, warning.assumed) == (None, False, ("IOErrorW",))
    assert "unknown, as the plant does not give IOErrorW" in warning.describe()
    assert answer.severity is Severity.UNKNOWN
    assert "is not known: the plant does not give IOErrorW" in answer.conclusion
    assert "differs" not in answer.conclusion
    assert (alarm.value, alarm.assumed) == ("", ())
    taken = {each["taken"] for each in answer.json_fields()["edges"] if "Warning" in each["shape"]}
    assert taken == {None}
    assert {edge.shape for edge in answer.taken} == {alarm.shape}


def test_with_the_dpe_given_it_does(trace):
    assert trace(SHOWING_E, IOErrorW=steady(True)).severity is not Severity.UNKNOWN
    assert "The screen differs" in trace(BLANK, IOErrorW=steady(True)).conclusion
