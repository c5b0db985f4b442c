"""Says which widgets of a capture show a state, such as forced mode."""

from collections.abc import Sequence

from unicos_assistant.capabilities.decode.features import Finding
from unicos_assistant.capabilities.decode.query import WantedState
from unicos_assistant.capabilities.decode.states import STATE_WORDS, ShownState, shows
from unicos_assistant.domain.decoding import Reading, Statement
from unicos_assistant.domain.severity import Severity
from unicos_assistant.domain.text import msg, msg_plural, sentences
from unicos_assistant.domain.widget import Corner, Fill
from unicos_assistant.domain.wording import listed

_MAX_NAMES = 12


def count_state(
    wanted: WantedState, readings: Sequence[Reading], legend: Sequence[Statement]
) -> Finding:
    """Lists the widgets that show a state, and names those for which it cannot be told."""
    entries = [each for each in legend if shows(each, wanted.state)]
    verdicts = {each: _verdict(each, wanted.state, entries) for each in readings}
    found = tuple(each for each, verdict in verdicts.items() if verdict is (not wanted.is_negated))
    undecided = [each.name for each, verdict in verdicts.items() if verdict is None]
    state = STATE_WORDS[wanted.state]
    doubt = ""
    if undecided:
        doubt = msg(
            "The picture does not tell whether {names} shows {state}.",
            names=listed(undecided),
            state=state,
        )
    if len(undecided) == len(readings):
        return Finding(doubt, is_known=False)
    if len(readings) > 1:
        text = _count_sentence(wanted, [each.name for each in found], len(readings))
    elif verdicts[readings[0]]:
        text = msg("{name} shows {state}.", name=readings[0].name, state=state)
    else:
        text = msg("{name} does not show {state}.", name=readings[0].name, state=state)
    is_known = bool(found) or not undecided
    return Finding(sentences(text, doubt), is_known, bool(found) if is_known else None, found)


def _verdict(reading: Reading, state: ShownState, entries: Sequence[Statement]) -> bool | None:
    """Tells whether a widget shows a state, given the legend's entries for it. None means unknown."""
    statements = [each for each in reading.statements if each.part]
    if state is ShownState.AUTO and any(shows(each, ShownState.MANUAL) for each in statements):
        return False
    if any(shows(each, state) for each in statements):
        return True
    parts = {each.part for each in entries}
    if not entries or any(
        each.part in parts and each.severity is Severity.UNKNOWN for each in statements
    ):
        return None
    widget = reading.widget
    if state in (ShownState.ON, ShownState.OFF):
        return None if widget.body.fill in (None, Fill.HALF) else False
    if state is ShownState.AUTO and Corner.BOTTOM_RIGHT not in widget.marks:
        return None
    # A red or yellow body with no letter to explain it may stand for the state.
    colour = widget.body.colour
    is_its_colour = any(each.letter and each.colour is colour for each in entries)
    is_explained = any(mark.colour is colour for mark in widget.marks.values())
    return None if is_its_colour and not is_explained else False


def _count_sentence(wanted: WantedState, names: Sequence[str], total: int) -> str:
    state = STATE_WORDS[wanted.state]
    values = {"total": total, "state": state, "names": listed(names, _MAX_NAMES)}
    if wanted.is_negated and not names:
        return msg("None of the {total} widgets is seen without {state}.", **values)
    if wanted.is_negated:
        return msg_plural(
            "{count} of the {total} widgets does not show {state}: {names}.",
            "{count} of the {total} widgets do not show {state}: {names}.",
            len(names),
            **values,
        )
    if not names:
        return msg("None of the {total} widgets shows {state}.", **values)
    return msg_plural(
        "{count} of the {total} widgets shows {state}: {names}.",
        "{count} of the {total} widgets show {state}: {names}.",
        len(names),
        **values,
    )
