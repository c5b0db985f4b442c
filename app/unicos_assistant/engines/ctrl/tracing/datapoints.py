"""Handles the built-ins through which DPE values enter the code, such as `dpGet` and `dpConnect`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from unicos_assistant.domain.text import msg, msg_context
from unicos_assistant.engines.ctrl.tracing.arguments import Arguments, Handler
from unicos_assistant.engines.ctrl.tracing.diagrams import leaves, lift
from unicos_assistant.engines.ctrl.tracing.indirect_calls import is_object, routines
from unicos_assistant.engines.ctrl.tracing.machine import Machine, Routine
from unicos_assistant.engines.ctrl.tracing.operators import (
    DEFAULT_ATTRIBUTE,
    StringTemplate,
    derived,
    is_string,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    BitLane,
    DpeSource,
    Known,
    ListValue,
    PartialString,
    Unknown,
    Value,
    as_conditions,
    return_code,
)
from unicos_assistant.engines.ctrl.values import element_type

_QUERY = re.compile(r"(?is)select\s+(?:alert\s+)?((?:'[^']*'[\s,]*)+)from\s+'([^']*)'")


def _anonymous_return_code() -> Value:
    return return_code(is_anonymous=True)


def value_of(name: Value) -> Value:
    """Returns a new reading of the named DPE, or of each DPE in a list."""
    return lift(partial(_reading, is_choice=name.is_choice), name)


def _reading(name: Value, *, is_choice: bool) -> Value:
    if isinstance(name, ListValue):
        return ListValue(map(value_of, name.items), name.rest and value_of(name.rest))
    dpe = name.spelling.removesuffix(DEFAULT_ATTRIBUTE)
    first = name.parts[0] if isinstance(name, PartialString) else name
    is_unset = isinstance(first, Unknown) and first.is_unset and (is_choice or first.is_anonymous)
    if not dpe or dpe[0] in ":." or is_unset:
        return Unknown(msg_context("traced value", "nothing"), is_incidental=True)
    return Unknown(
        dpe,
        as_conditions(name.sources) | {DpeSource(dpe, None, True)},
        lanes=(BitLane(dpe, sources=as_conditions(name.sources)),),
    )


def _get(_machine: Machine, arguments: Arguments, first: int = 0, stride: int = 2) -> Value:
    """Handles `dpGet` and its variants. The names stand at `first` and every `stride` after it."""
    names, count = arguments.value(first), len(arguments.values) - first - 1
    if (
        isinstance(names, ListValue)
        and 1 < len(names.items) == count
        and stride == 2
        and count % 2 == 0
    ):
        # One list of names, and a variable for each.
        for place, name in enumerate(names.items, first + 1):
            arguments.put(place, value_of(name))
    else:
        for place in range(first, len(arguments.values) - 1, stride):
            arguments.put(place + 1, value_of(arguments.values[place]))
    return _anonymous_return_code()


def _wait_for_value(_machine: Machine, arguments: Arguments) -> Value:
    """Handles `dpWaitForValue(names, conditions, result names, results, timeout, has expired)`."""
    arguments.put(3, value_of(arguments.value(2)))
    arguments.put(5, _anonymous_return_code())
    return _anonymous_return_code()


def _query_result(machine: Machine, query: Value) -> Value:
    template = StringTemplate()
    match = _QUERY.search(template.encode(query))
    if not match:
        machine.record_gap(query, msg("the DPEs of this query are known only at run time"))
        return Unknown("rows", is_anonymous=True)
    columns = re.findall(r"[^',\s]+", match[1])
    names = [match[2] + (each if each[0] in ".:" else f":{each}") for each in columns]
    readings = [value_of(template.decode(name)) for name in names]
    return ListValue((), ListValue([Unknown("name", type="string", is_anonymous=True), *readings]))


def _query(machine: Machine, arguments: Arguments) -> Value:
    arguments.put(1, lift(partial(_query_result, machine), arguments.value(0)))
    return _anonymous_return_code()


def _connect(machine: Machine, arguments: Arguments) -> Value:
    """Handles `dpConnect([object,] callback, [user data,] [answer,] names)`."""
    names = list(arguments.values)
    receiver = names.pop(0) if names and is_object(names[0]) else None
    if len(names) < 2:
        return _anonymous_return_code()
    callback = names.pop(0)
    user_data = [names.pop(0)] if "UserData" in arguments.name else []
    if names and all(map(_is_flag, leaves(names[0]))):
        names.pop(0)
    for name in (leaf for each in names for leaf in leaves(each)):
        machine.connected_names.update(each.key for each in _flat([name]))

    def given(routine: Routine) -> list[Value]:
        return user_data + _callback_arguments(routine, names, len(user_data))

    _schedule_callback(machine, callback, receiver, user_data + names, given)
    return _anonymous_return_code()


def _connect_query(machine: Machine, arguments: Arguments) -> Value:
    """Handles `dpQueryConnectSingle([object,] callback, answer, user data, query)` and `…All`."""
    first = int(is_object(arguments.value(0)))
    user_data, query = arguments.value(first + 2), arguments.value(first + 3)

    def given(_routine: Routine) -> list[Value]:
        return [user_data, lift(partial(_query_result, machine), query)]

    _schedule_callback(
        machine, arguments.value(first), arguments.value(0), [user_data, query], given
    )
    return _anonymous_return_code()


def _is_flag(value: Value) -> bool:
    if isinstance(value, Known):
        return isinstance(value.value, int)
    return isinstance(value, Unknown) and value.type == "bool"


def _flat(names: Sequence[Value]) -> list[Value]:
    return [
        each for name in names for each in (name.items if isinstance(name, ListValue) else [name])
    ]


def _callback_arguments(routine: Routine, names: Sequence[Value], skipped: int) -> list[Value]:
    """Returns each name and its value in the order connected, or two lists if the callback takes
    lists.
    """
    first = next((each.type for each in routine.function.parameters[skipped:]), "string")
    if len(names) == 1 and isinstance(names[0], ListValue) and first != "string":
        return [names[0], value_of(names[0])]
    if element_type(first):
        is_list = len(names) == 1 and not any(map(is_string, leaves(names[0])))
        listed = names[0] if is_list else ListValue(names)
        return [listed, value_of(listed)]
    return [each for name in _flat(names) for each in (name, value_of(name))]


def _schedule_callback(
    machine: Machine,
    callback: Value,
    receiver: Value | None,
    identity: Sequence[Value],
    arguments: Callable[[Routine], list[Value]],
) -> None:
    for routine, when in routines(machine, callback, receiver):
        with machine.under(when) as is_possible:
            if is_possible:
                key = (
                    routine.function,
                    *(each.spelling for each in identity),
                    routine.receiver if machine.is_first_run else None,
                )
                machine.schedule(key, partial(_call_back, machine, routine, arguments))


def _call_back(
    machine: Machine, routine: Routine, arguments: Callable[[Routine], list[Value]]
) -> None:
    machine.invoke(routine, [*arguments(routine)])


def _part_of_name(_machine: Machine, arguments: Arguments) -> Value:
    """Handles `dpSubStr`, keeping the name that the code gave as far as that can be told."""
    part = str(arguments.value(1))

    def cut(name: Value) -> Value:
        if isinstance(name, Unknown) and name.is_bare and "_DP" in part and "CONF" not in part:
            return name
        template = StringTemplate()
        text = re.sub(r":_\w+\..*", "", template.encode(name))
        if part in ("DPSUB_SYS_DP", "DPSUB_DP") and ("." in text or isinstance(name, Known)):
            return template.decode(text.partition(".")[0])
        if part in ("DPSUB_SYS_DP_EL", "DPSUB_DP_EL"):
            return template.decode(text)
        return derived(str(arguments), name, type_name="string")

    return lift(cut, arguments.value(0))


def _named_by_alias(_machine: Machine, arguments: Arguments) -> Value:
    """Handles `dpAliasToName` by letting the alias stand for the datapoint.

    UNICOS itself writes `alias.element` for a DPE.
    """

    def name(alias: Value) -> Value:
        made = derived(alias.spelling, alias, type_name="string")
        made.is_bare, made.is_anonymous = True, False
        return made

    return lift(name, arguments.value(0))


def _type_name(machine: Machine, arguments: Arguments) -> Value:
    return (
        Known(machine.device_type)
        if machine.device_type
        else derived(str(arguments), *arguments.values, type_name="string")
    )


HANDLERS: Mapping[str, Handler] = {
    **dict.fromkeys(("dpConnect", "dpConnectUserData"), _connect),
    **dict.fromkeys(("dpQueryConnectSingle", "dpQueryConnectAll"), _connect_query),
    **dict.fromkeys(("dpGet", "dpGetCache"), _get),
    "dpWaitForValue": _wait_for_value,
    "dpGetAsynch": partial(_get, first=1),
    "dpGetMaxAge": partial(_get, first=1),
    "dpGetPeriod": partial(_get, first=3, stride=3),
    "alertGet": partial(_get, first=2, stride=4),
    "dpQuery": _query,
    "dpSubStr": _part_of_name,
    "dpAliasToName": _named_by_alias,
    "dpTypeName": _type_name,
}
