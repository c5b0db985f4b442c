"""Connects listeners to the events of classes and panels, and calls them when an event fires."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import alternatives
from unicos_assistant.engines.ctrl.tracing.indirect_calls import routines
from unicos_assistant.engines.ctrl.tracing.machine import Cell, Instance, Machine
from unicos_assistant.engines.ctrl.tracing.names import UNDECLARED
from unicos_assistant.engines.ctrl.tracing.symbols import (
    TRUE,
    Known,
    Shape,
    Unknown,
    Value,
    return_code,
)


def _listen(machine: Machine, arguments: Arguments) -> Value:
    """Handles `classConnect` and `uiConnect`: `[receiver,] callback, [user data,] sender, event`."""
    values = list(arguments.values)
    has_data = "UserData" in arguments.name
    if len(values) < (4 if has_data else 3):
        return Known(-1)
    event, senders = _event_name(values.pop()), values.pop()
    data = [values.pop()] if has_data else []
    callback = values.pop()
    for sender, if_sender in alternatives(senders, TRUE):
        is_vague = isinstance(sender, Unknown) and sender.type != UNDECLARED and not sender.is_unset
        if is_vague and arguments.name.startswith("class"):
            machine.record_gap(
                f"{sender}::{event}", msg("the sender of this event is known only at run time")
            )
        name = _sender_name(machine, sender)
        for routine, when in routines(machine, callback, next(iter(values), None)):
            with machine.under(if_sender), machine.under(when):
                listener = replace(routine, thread=machine.frame.thread)
                listeners = machine.listeners.setdefault((name, event), {})
                listeners.setdefault(
                    (listener.key, *map(str, data)), (listener, data, machine.condition())
                )
                _listener_cell(machine, name, event)
                machine.note_progress()
    return return_code()


def _event_name(event: Value) -> str:
    return event.spelling.strip("{}").rpartition("::")[2]


def _sender_name(machine: Machine, sender: Value) -> Hashable:
    if isinstance(sender, Instance):
        return sender.key
    if isinstance(sender, Shape):
        return sender.name
    return machine.frame.thread.shape_name(sender.spelling)


def _listener_cell(machine: Machine, sender: Hashable, event: str) -> Cell:
    """Returns a cell that changes when a listener joins.

    Code that fires the event reads the cell, and so is traced again for the new listener.
    """
    cell = machine.globals.setdefault((sender, "#" + event), Cell(event, "", Known(0)))
    cell.version = len(machine.listeners.get((sender, event), ()))
    return cell


def fire(machine: Machine, sender: Hashable, event: str, values: list[Value]) -> Value:
    """Calls each listener of an event, under the condition on which it was connected."""
    machine.read(_listener_cell(machine, sender, event))
    for routine, user_data, when in list(machine.listeners.get((sender, event), {}).values()):
        with machine.under(when) as is_possible:
            if is_possible:
                machine.invoke(routine, [*user_data, *values])
    return Known(0)


def _trigger(machine: Machine, arguments: Arguments) -> Value:
    frame = machine.frame
    receiver = frame.routine and frame.routine.receiver
    sender = (
        receiver.key if receiver and "Class" in arguments.name else frame.thread.open_panel.name
    )
    return fire(machine, sender, _event_name(arguments.value(0)), arguments.values[1:])


HANDLERS: Mapping[str, Handler] = {
    **dict.fromkeys(
        ("classConnect", "classConnectUserData", "uiConnect", "uiConnectUserData"), _listen
    ),
    **dict.fromkeys(
        ("triggerEvent", "triggerEventWait", "triggerClassEvent", "triggerClassEventWait"), _trigger
    ),
}
