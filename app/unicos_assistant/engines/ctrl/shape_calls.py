"""Splits the arguments of `setValue` and similar calls into shapes, properties and values."""

import re
from collections.abc import Iterator, Sequence

COMMON_PROPERTIES = (
    "text",
    "backCol",
    "foreCol",
    "color",
    "fill",
    "visible",
    "enabled",
    "toolTipText",
)
_VALUE_COUNTS = {
    **dict.fromkeys(("deleteAllLines", "deleteAllItems", "deleteAllColumns", "clear"), 0),
    **dict.fromkeys(("position", "size", "scale", "state", "itemEnabled", "itemText"), 2),
    **dict.fromkeys(("columnVisibility", "columnHeader", "columnWidth", "columnName"), 2),
    **dict.fromkeys(("currentCell", "cellValue"), 2),
    **dict.fromkeys(("cellValueRC", "cellBackColRC", "cellForeColRC", "cellFillRC"), 3),
    **dict.fromkeys(("cellFontRC", "cellToolTipRC"), 3),
}
"""How many values each property takes, where that is not one."""
_VARIADIC = re.compile(r"(append|update|delete)Lines?|sort")
_CUMULATIVE = re.compile(r"append|add|insert|update|delete|remove|set|cell|item|column|state|curve")


def is_overwritten_by_next_write(name: str) -> bool:
    """Returns whether a second write to this property undoes the first."""
    return not _CUMULATIVE.match(name)


def write_groups(
    texts: Sequence[str | None], *, repeats_shape: bool
) -> Iterator[tuple[int, int, range]]:
    """Yields the argument positions of each shape, its property and that property's values.

    `texts` holds each argument that is a known string, and None for the others. The value counts of
    rarer properties are not listed, so their values run on until an argument that can be the next
    property.
    """
    shape, name = 0, 1
    while name < len(texts):
        text = texts[name] or ""
        count = len(texts) if _VARIADIC.fullmatch(text) else _VALUE_COUNTS.get(text, 1)
        end = min(name + 1 + count, len(texts))
        is_sure = text in COMMON_PROPERTIES or text in _VALUE_COUNTS
        while end < len(texts) and not _can_start(texts[end + repeats_shape :], is_sure=is_sure):
            end += 1
        yield shape, name, range(name + 1, end)
        shape, name = (end, end + 1) if repeats_shape else (0, end)


def _can_start(texts: Sequence[str | None], *, is_sure: bool) -> bool:
    """Returns whether these arguments can begin with the name of a property.

    An unknown argument is taken for one only if the number of values before it is certain.
    """
    name = texts[0] if texts else None
    if name is None:
        return is_sure and len(texts) > 1
    return name.isidentifier() and len(texts) > min(_VALUE_COUNTS.get(name, 1), 1 if is_sure else 3)
