"""Adds to a trace what the code draws from the plant's values, and compares that with the screen."""

from dataclasses import replace

from unicos_assistant.domain.code import Edge, short_name
from unicos_assistant.domain.profile import Profile
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.trace import Prediction, Trace
from unicos_assistant.domain.widget import Corner, Widget
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.ctrl.colours import ColourDatabase
from unicos_assistant.engines.ctrl.evaluator.animation import Drawing
from unicos_assistant.engines.ctrl.evaluator.device_points import DevicePoints
from unicos_assistant.engines.ctrl.values import as_text


def with_predictions(trace: Trace, drawing: Drawing, points: DevicePoints) -> Trace:
    """Adds what the code drew to a trace.

    A property that depends on a DPE which the plant does not give is unknown.
    """
    missing = _missing_by_part(trace.edges, points)
    predictions = [
        Prediction(
            *part,
            None if missing[part] else drawn.value,
            drawn.place,
            assumed=tuple(sorted(missing[part])),
        )
        for part, drawn in drawing.properties.items()
        if part in missing
    ]
    decided = tuple(edge for edge in trace.edges if not missing[edge.shape, edge.property])
    return replace(
        trace,
        predictions=tuple(predictions),
        live_values={name: _value_text(name, value) for name, value in points.given.items()},
        taken=_taken_edges(decided, drawing),
        notes=(
            *trace.notes,
            *(
                msg("The code could not be run to its end: {problem}.", problem=each)
                for each in drawing.problems[:3]
            ),
        ),
    )


def _missing_by_part(
    edges: tuple[Edge, ...], points: DevicePoints
) -> dict[tuple[str, str], set[str]]:
    """Returns, for each shape and property, the DPEs behind it that the plant does not give."""
    missing: dict[tuple[str, str], set[str]] = {}
    for edge in edges:
        name, own = short_name(edge.dpe), missing.setdefault((edge.shape, edge.property), set())
        if name in points.assumed:
            own.add(name)
        elif name not in points.given and ("{" in name or "$" in name):
            # The trace does not know which leaf this is, so it may be any of the missing ones.
            own |= points.assumed
    return missing


def _value_text(name: str, value: object) -> str:
    if not (name.startswith("StsReg") and ":" not in name and isinstance(value, int)):
        return as_text(value)
    bits = [str(bit) for bit in range(32) if value >> bit & 1]
    if not bits:
        return msg("no bit")
    return msg_plural("bit {bits}", "bits {bits}", len(bits), bits=", ".join(bits))


def _taken_edges(edges: tuple[Edge, ...], drawing: Drawing) -> frozenset[Edge]:
    """Returns the edges of the branches that ran.

    At the line of a property's last write, that is the branch with the constant that was written,
    or else the branches that write no constant.
    """
    at_line = [
        (edge, drawn.value)
        for edge in edges
        if (drawn := drawing.properties.get((edge.shape, edge.property)))
        and drawn.place == edge.place
    ]
    exact = {edge for edge, value in at_line if edge.value in (value, f'"{value}"')}
    settled = {(edge.shape, edge.property) for edge in exact}
    computed = {
        edge
        for edge, _ in at_line
        if not edge.is_constant and (edge.shape, edge.property) not in settled
    }
    return frozenset(exact | computed)


def compare_with_screen(
    trace: Trace, widget: Widget, profile: Profile, colours: ColourDatabase
) -> Trace:
    """Adds what a capture shows to each prediction, and concludes whether they agree."""
    parts = {shape.name: part for part, shape in profile.shapes.items()}
    predictions = []
    for each in trace.predictions:
        part = parts.get(each.shape.rpartition(".")[2])
        seen = _value_on_screen(widget, part, each.property) if part else None
        predictions.append(replace(each, on_screen=seen, differs=_differs(each, seen, colours)))
    differing = [f"{each.shape}.{each.property}" for each in predictions if each.differs]
    unchecked = [each for each in predictions if each.value is None and each.on_screen is not None]
    said = [trace.conclusion]
    if differing:
        said.append(
            msg(
                "The screen differs from the code on {properties}.", properties=listed(differing, 3)
            )
        )
    if unchecked:
        names = [f"{each.shape}.{each.property}" for each in unchecked]
        lacking = sorted({name for each in unchecked for name in each.assumed})
        said.append(
            msg(
                "Whether the screen matches the code on {properties} is not known: "
                "the plant does not give {elements}.",
                properties=listed(names, 3),
                elements=listed(lacking, 3),
            )
        )
    return replace(
        trace,
        predictions=tuple(predictions),
        severity=Severity.UNKNOWN if differing or unchecked else trace.severity,
        conclusion=sentences(*said),
    )


def _differs(prediction: Prediction, seen: str | None, colours: ColourDatabase) -> bool:
    if seen is None or prediction.value is None:
        return False
    if prediction.property == "text":
        return seen != prediction.value
    return seen != (colours.word_for(prediction.value) or seen)


def _value_on_screen(widget: Widget, part: str, name: str) -> str | None:
    if part == "body":
        return widget.body.colour if name == "foreCol" else None
    if Corner(part) in widget.unreadable_corners:
        return None
    mark = widget.marks.get(Corner(part))
    if name == "text":
        return mark.text if mark else ""
    return mark.colour if mark and name == "foreCol" else None
