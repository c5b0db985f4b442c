"""Follows lists position by position, and mappings key by key."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.tracing.conditions import Conditions
from unicos_assistant.engines.ctrl.tracing.diagrams import choose, leaves
from unicos_assistant.engines.ctrl.tracing.operators import (
    binary_operation,
    bit_of,
    derived,
    is_string,
    with_bit,
)
from unicos_assistant.engines.ctrl.tracing.symbols import (
    FALSE,
    NOTHING,
    TRUE,
    Known,
    ListValue,
    MappingValue,
    Unknown,
    Value,
    as_conditions,
    code_text,
)
from unicos_assistant.engines.ctrl.values import WORDS, Bits, as_integer, element_type

_MAX_ITEMS = 600


def item_of(conditions: Conditions, owner: Value, key: Value) -> Value:
    """Returns an item of a list, a mapping, a word or a string. A list's positions count from 1."""
    if isinstance(owner, ListValue):
        return _list_item(conditions, owner, key)
    if isinstance(owner, MappingValue):
        return _table_item(conditions, owner, key)
    if isinstance(owner, Known) and isinstance(owner.value, Bits):
        return bit_of(owner, key)
    if isinstance(owner, Unknown) and owner.type in WORDS:
        return bit_of(owner, key)
    if isinstance(owner, Known) and isinstance(key, Known) and isinstance(owner.value, str):
        return Known(owner.value[as_integer(key.value) :][:1])
    type_name = element_type(owner.type) if isinstance(owner, Unknown) else ""
    return derived(code_text(owner, "[", key, "]"), owner, key, type_name=type_name or "")


def _list_item(conditions: Conditions, owner: ListValue, key: Value) -> Value:
    if not isinstance(key, Known):
        return conditions.one_of(owner.everything, key.sources) if owner.everything else _missing()
    place = as_integer(key.value)
    return owner.items[place - 1] if 0 < place <= len(owner.items) else owner.rest or _missing()


def _missing() -> Unknown:
    return Unknown(msg("missing item"), is_anonymous=True, is_unset=True)


def _table_item(conditions: Conditions, owner: MappingValue, key: Value) -> Value:
    if key.key in owner.entries:
        return owner.entries[key.key][1]
    result: Value = _missing()
    for other, value in reversed(list(owner.entries.values())):
        result = conditions.bounded(
            choose(conditions.truth(binary_operation(conditions, "==", key, other)), value, result)
        )
    return result


def with_item(
    conditions: Conditions, owner: Value, key: Value, change: Callable[[Value], Value]
) -> Value:
    """Returns a copy of a container in which `change` has been applied to one item."""
    if isinstance(owner, MappingValue):
        old = owner.entries.get(key.key, (key, NOTHING))[1]
        return (
            MappingValue({**owner.entries, key.key: (key, change(old))})
            if len(owner.entries) < _MAX_ITEMS
            else owner
        )
    if isinstance(owner, Known) and owner.value is None:
        return with_item(
            conditions, MappingValue({}) if is_string(key) else ListValue(), key, change
        )
    if not isinstance(owner, ListValue):
        if is_string(key) or (isinstance(owner, Unknown) and owner.type == "mapping"):
            anything = Unknown(msg("any key"), is_incidental=True)
            return MappingValue(
                {
                    anything.key: (anything, derived(str(owner), owner)),
                    key.key: (key, change(NOTHING)),
                }
            )
        if isinstance(owner, Known) or (isinstance(owner, Unknown) and owner.type in WORDS):
            return with_bit(owner, key, change(bit_of(owner, key)))
        owner = ListValue((), derived(code_text(owner, "[…]"), owner))
    if isinstance(key, Known) and 0 < (place := as_integer(key.value)) <= _MAX_ITEMS:
        items = [*owner.items, *[owner.rest or NOTHING] * (place - len(owner.items))]
        items[place - 1] = change(items[place - 1])
        return ListValue(items, owner.rest)
    maybe = conditions.unknown_test(key.sources)
    rest = change(owner.rest or NOTHING)
    return ListValue(
        [conditions.bounded(choose(maybe, change(each), each)) for each in owner.items],
        conditions.one_of([rest, owner.rest or rest], key.sources),
    )


def length_of(owner: Value) -> Value:
    """Returns the length of a list, a mapping or a string."""
    if isinstance(owner, ListValue) and owner.rest is None:
        return Known(len(owner.items))
    if isinstance(owner, MappingValue):
        return Known(len(owner.entries))
    if isinstance(owner, Known):
        return Known(len(owner.spelling))
    count = derived(msg("length of {container}", container=str(owner)), owner)
    # What is in a list does not decide its length; what decided to add it does.
    if isinstance(owner, ListValue):
        sources = frozenset(each for each in count.sources if not each.is_value)
        return replace(count, sources=sources, is_incidental=True)
    return count


def appended(conditions: Conditions, owner: Value, more: Value, *, as_one: bool) -> Value:
    """Returns a longer list. A list in `more` is added item by item, unless `as_one` is set."""
    if isinstance(owner, ListValue):
        items = owner
    elif isinstance(owner, Known) or (isinstance(owner, Unknown) and owner.is_unset):
        items = ListValue()
    else:
        items = ListValue((), item_of(conditions, owner, Unknown("…")))
    if isinstance(more, Unknown) and element_type(more.type) and not as_one:
        more = ListValue((), item_of(conditions, more, Unknown("i")))
    extra = more if isinstance(more, ListValue) and not as_one else ListValue([more])
    if items.rest is None and len(items.items) < _MAX_ITEMS:
        return ListValue(items.items + extra.items, extra.rest)
    return ListValue(
        items.items,
        conditions.one_of([*filter(None, [items.rest]), *extra.everything] or [NOTHING]),
    )


def position_in(conditions: Conditions, owner: Value, wanted: Value) -> Value:
    """Returns an item's position in a list, counted from 1, or 0 if it is not there."""
    if not isinstance(owner, ListValue) or owner.rest or len(owner.items) > 40:
        return derived(
            msg("position of {item} in {container}", item=str(wanted), container=str(owner)),
            owner,
            wanted,
        )
    result: Value = Known(0)
    for place, each in reversed(list(enumerate(owner.items, 1))):
        matches = conditions.truth(
            conditions.apply(lambda item: binary_operation(conditions, "==", wanted, item), each)
        )
        result = conditions.bounded(choose(matches, Known(place), result))
    return result


def has_key(conditions: Conditions, owner: Value, key: Value) -> Value:
    """Returns whether a mapping has a key."""
    if not isinstance(owner, MappingValue):
        return replace(
            derived(
                msg("{container} has {key}", container=str(owner), key=str(key)),
                owner,
                key,
                type_name="bool",
            ),
            is_incidental=True,
        )

    def is_there(item: Value) -> Value:
        return (
            FALSE
            if item.key == NOTHING.key or (isinstance(item, Unknown) and item.is_unset)
            else TRUE
        )

    return conditions.apply(is_there, _table_item(conditions, owner, key))


def _contains(conditions: Conditions, owner: Value, wanted: Value) -> Value:
    if isinstance(owner, ListValue):
        return conditions.apply(
            lambda place: binary_operation(conditions, ">", place, Known(0)),
            position_in(conditions, owner, wanted),
        )
    return has_key(conditions, owner, wanted)


def _value_or(
    conditions: Conditions, owner: Value, key: Value, fallback: Value | None = None
) -> Value:
    item = item_of(conditions, owner, key)
    if not isinstance(owner, MappingValue):
        return replace(item, is_anonymous=True) if isinstance(item, Unknown) else item
    return (
        choose(conditions.truth(has_key(conditions, owner, key)), item, fallback)
        if fallback
        else item
    )


def _mapping_column(owner: Value, index: int) -> Value:
    """Returns a mapping's keys for index 0, and its values for index 1."""
    return (
        ListValue(entry[index] for entry in owner.entries.values())
        if isinstance(owner, MappingValue)
        else derived(msg("keys of {container}", container=str(owner)), owner, type_name="dyn_mixed")
    )


def _shifted(conditions: Conditions, place: Value, by: int) -> Value:
    return binary_operation(conditions, "+", place, Known(by))


def last_place(conditions: Conditions, owner: Value) -> Value:
    """Returns the position of a list's last item, counted from 0."""
    return _shifted(conditions, length_of(owner), -1)


QUERIES: Mapping[str, Callable[..., Value]] = {
    **dict.fromkeys(("dynlen", "mappinglen", ".count"), lambda _, owner: length_of(owner)),
    **dict.fromkeys(("mappingKeys", ".keys"), lambda _, owner: _mapping_column(owner, 0)),
    "dynContains": position_in,
    "mappingHasKey": has_key,
    "mappingGetKey": lambda conditions, owner, place: item_of(
        conditions, _mapping_column(owner, 0), place
    ),
    "mappingGetValue": lambda conditions, owner, place: item_of(
        conditions, _mapping_column(owner, 1), place
    ),
    ".keyAt": lambda conditions, owner, place: item_of(
        conditions, _mapping_column(owner, 0), _shifted(conditions, place, 1)
    ),
    ".valueAt": lambda conditions, owner, place: item_of(
        conditions, _mapping_column(owner, 1), _shifted(conditions, place, 1)
    ),
    ".contains": _contains,
    ".value": _value_or,
    ".at": lambda conditions, owner, place: item_of(
        conditions, owner, _shifted(conditions, place, 1)
    ),
    ".first": lambda conditions, owner: item_of(conditions, owner, Known(1)),
    ".last": lambda conditions, owner: item_of(conditions, owner, length_of(owner)),
    ".isEmpty": lambda conditions, owner: binary_operation(
        conditions, "==", length_of(owner), Known(0)
    ),
    ".indexOf": lambda conditions, owner, item: conditions.apply(
        lambda place: _shifted(conditions, place, -1), position_in(conditions, owner, item)
    ),
}


def _spliced(
    conditions: Conditions, owner: Value, place: Value, removed: int, *added: Value
) -> Value:
    if isinstance(owner, ListValue) and isinstance(place, Known):
        start = max(as_integer(place.value) - 1, 0)
        return ListValue(
            [*owner.items[:start], *added, *owner.items[start + removed :]], owner.rest
        )
    return shuffled(conditions, owner, place, *added)


def shuffled(conditions: Conditions, owner: Value, *others: Value) -> Value:
    """Returns a list with the same items and perhaps others, in an order that is not known."""
    if not isinstance(owner, ListValue) or not owner.everything:
        return derived(
            str(owner),
            owner,
            *others,
            type_name=owner.type if isinstance(owner, Unknown) else "dyn_mixed",
        )
    return ListValue(
        (),
        conditions.one_of(
            [*owner.everything, *(each for other in others[1:] for each in leaves(other))],
            as_conditions(others[0].sources) if others else frozenset(),
        ),
    )


def _without_key(owner: Value, key: Value) -> Value:
    return (
        MappingValue({name: entry for name, entry in owner.entries.items() if name != key.key})
        if isinstance(owner, MappingValue)
        else owner
    )


EDITS: Mapping[str, Callable[..., Value]] = {
    **dict.fromkeys(
        ("dynClear", "mappingClear", ".clear"),
        lambda _, owner: (
            MappingValue({})
            if isinstance(owner, MappingValue)
            or (isinstance(owner, Unknown) and owner.type == "mapping")
            else ListValue()
        ),
    ),
    **dict.fromkeys(
        ("dynSort", "dynSortAsc", "dynUnique", "dynDynSort", "dynDynTurn", ".sort", ".unique"),
        lambda conditions, owner, *_: shuffled(conditions, owner),
    ),
    **dict.fromkeys(("mappingRemove", ".remove"), lambda _, owner, key: _without_key(owner, key)),
    "dynRemove": lambda conditions, owner, place: _spliced(conditions, owner, place, 1),
    "dynInsertAt": lambda conditions, owner, item, place: _spliced(
        conditions, owner, place, 0, item
    ),
    ".removeAt": lambda conditions, owner, place: _spliced(
        conditions, owner, _shifted(conditions, place, 1), 1
    ),
    ".insertAt": lambda conditions, owner, place, item: _spliced(
        conditions, owner, _shifted(conditions, place, 1), 0, item
    ),
    ".prepend": lambda conditions, owner, item: _spliced(conditions, owner, Known(1), 0, item),
}
"""The built-ins that change their first argument. Each returns that argument's new value."""
