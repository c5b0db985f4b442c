"""Reads an entry as Phoebus Olog serves it."""

from collections.abc import Mapping
from typing import Any

from unicos_assistant.adapters.tables.dates import parse_time
from unicos_assistant.engines.search.logbooks.entries import Entry

_THREAD = "Log Entry Group"
"""The property that Olog gives to an entry and its replies."""


def olog_entry(log: Mapping[str, Any], book: str, pictures: list[tuple[str, str]]) -> Entry:
    attributes = [("Level", str(log.get("level") or ""))]
    for kind in ("logbooks", "tags"):
        attributes.append((kind.title(), ", ".join(each["name"] for each in log.get(kind) or ())))
    thread = ""
    for each in log.get("properties") or ():
        for attribute in each.get("attributes") or ():
            if each["name"] == _THREAD:
                thread = f"{book}#group {attribute['value']}"
            else:
                attributes.append((attribute["name"], str(attribute.get("value") or "")))
    return Entry(
        parse_time(str(log.get("createdDate"))),
        str(log.get("owner") or ""),
        str(log.get("title") or ""),
        str(log.get("source") or log.get("description") or ""),
        attributes,
        f"{book}#{log['id']}",
        thread,
        pictures,
    )
