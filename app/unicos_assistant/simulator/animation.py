"""Works out what each widget of the synoptic shows, from what its device last reported."""

from unicos_assistant.domain.widget import Colour, Corner, CornerMark, Fill
from unicos_assistant.simulator.blueprint import DeviceSpec, Role
from unicos_assistant.simulator.logic import Signals
from unicos_assistant.simulator.running_plant import RunningPlant
from unicos_assistant.simulator.synoptic import WidgetState, shown_aliases

_LETTERS = {
    Corner.TOP_LEFT: (
        ("IsOld", "O", Colour.CYAN),
        ("IOErrorW", "E", Colour.ORANGE),
        ("IOSimuW", "S", Colour.ORANGE),
        ("PosW", "W", Colour.ORANGE),
        ("AuMRW", "W", Colour.ORANGE),
    ),
    Corner.TOP_RIGHT: (
        ("FuStopISt", "F", Colour.RED),
        ("TStopISt", "S", Colour.RED),
        ("StartISt", "I", Colour.RED),
        ("AlSt", "A", Colour.RED),
        ("IsWaiting", "R", Colour.RED),
        ("AlBW", "B", Colour.YELLOW),
        ("MAlBRSt", "B", Colour.YELLOW),
        ("Masked", "M", Colour.YELLOW),
    ),
    Corner.BOTTOM_LEFT: (("IsRegulated", "AR", Colour.WHITE),),
    Corner.BOTTOM_RIGHT: (
        ("LDSt", "HL", Colour.WHITE),
        ("SoftLDSt", "L", Colour.WHITE),
        ("FoMoSt", "F", Colour.YELLOW),
        ("MMoSt", "M", Colour.WHITE),
    ),
}
"""Each corner shows the first of its letters whose signal is set."""
_RED_SIGNALS = ("ISt", "FuStopISt", "TStopISt", "StartISt", "AlSt")


def looks_of(plant: RunningPlant) -> dict[str, WidgetState]:
    """Returns the state of every widget on the demo's synoptic, by alias."""
    return {
        alias: _widget_state(plant.blueprint.specs[alias], *plant.reported(alias))
        for alias in shown_aliases()
    }


def _widget_state(spec: DeviceSpec, reported: Signals, is_old: bool) -> WidgetState:
    signals = reported | {
        "IsOld": is_old,
        "IsWaiting": not reported.get("EnRstartSt", True),
        "IsRegulated": spec.type == "CPC_Analog",
    }
    marks = {
        corner: CornerMark(text, colour)
        for corner, letters in _LETTERS.items()
        for signal, text, colour in reversed(letters)
        if signals.get(signal)
    }
    value = f"{signals['PosSt']:.1f} {spec.scale.unit}" if spec.role is Role.SENSOR else ""
    is_blinking = bool(signals.get("FuStopISt") and signals.get("AlUnAck"))
    return WidgetState(
        _colour(signals), _fill(spec, signals), marks, value, is_blinking=is_blinking
    )


def _colour(signals: Signals) -> Colour:
    if any(map(signals.get, _RED_SIGNALS)):
        return Colour.RED
    return Colour.YELLOW if signals.get("FoMoSt") else Colour.GREEN


def _fill(spec: DeviceSpec, signals: Signals) -> Fill:
    if spec.role is Role.ALARM:
        return Fill.FULL if signals["ISt"] else Fill.EMPTY
    if signals.get("OffSt"):
        return Fill.EMPTY
    return Fill.FULL if signals.get("OnSt", True) else Fill.HALF
