"""Answers questions about DPEs and CTRL functions."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.code import Listing, Trace
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import joined, msg
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.language.plain import says
from unicos_assistant.views.code_parts import parts_of

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_HITS = 5
_SHAPES = {
    "body corps": "body",
    "alarm*": "alarm",
    "warning avertissement": "warn",
    "mode": "control|mode",
}
_PROPERTIES = {
    "colou?r couleur": "col",
    "fill* rempli*": "fill",
    "text texte letter lettre": "text",
}
_ELEMENT = re.compile(
    r"(?i)(?:Sts|Man|Ev|Config)\w*Reg\d+|\w+St|dp[A-Z]\w+|(?:set|get)(?:Multi)?Value"
)
_FILE = re.compile(r"[\w./-]+\.(?:ctl|pnl|xml)\b")


def trace_target(services: "Services", query: Query) -> Answer:
    if not (target := _target(query)):
        return search(services, query)
    return _narrowed(query, services.tracer.trace(target, opens_files=False))


def callers(services: "Services", query: Query) -> Answer:
    target = _target(query) or next(iter(query.devices()), None)
    return _with_names(services.code.callers(target)) if target else search(services, query)


def callees(services: "Services", query: Query) -> Answer:
    target = _target(query)
    return _with_names(services.code.callees(target)) if target else search(services, query)


def source(services: "Services", query: Query) -> Answer:
    if not (target := _target(query)):
        return search(services, query)
    return _with_names(
        services.code.find(file=target) if _FILE.fullmatch(target) else services.code.find(target)
    )


def search(services: "Services", query: Query) -> Answer:
    if services.library.is_writable:
        services.library.refresh(Collection.CODE)
    return quoted(query, services.searcher.search(query.whole_text, [Collection.CODE], top=_HITS))


def _target(query: Query) -> str | None:
    """Returns the device, function or file asked about.

    The name of an element or a built-in is none of these.
    """
    files = _FILE.findall(query.text)
    target = next(
        (each for each in (*query.devices(), *files) if not _ELEMENT.fullmatch(each)), None
    )
    return next((each for each in files if target and target in each), target)


def _with_names(listing: Listing) -> Listing:
    names = [f"{each.full_name} ({each.file.name}:{each.first_line})" for each in listing.functions]
    return replace(listing, gist=msg("{text}.", text=listed(names)) if names else "")


def _narrowed(query: Query, whole: Trace) -> Trace:
    """Keeps the parts of the widget that the question speaks of, such as the colour of its body."""
    shape, attribute = (
        "|".join(pattern for words, pattern in table.items() if says(query.text, words))
        for table in (_SHAPES, _PROPERTIES)
    )
    edges = tuple(
        edge
        for edge in whole.edges
        if re.search(shape, edge.shape.lower()) and re.search(attribute, edge.property.lower())
    )
    if len(edges) in (0, len(whole.edges)):
        return whole
    kept = {(edge.shape, edge.property) for edge in edges}
    predictions = tuple(each for each in whole.predictions if (each.shape, each.property) in kept)
    narrowed = replace(whole, edges=edges, predictions=predictions)
    sources = [
        msg("{part} comes from {sources}", part=str(part), sources=joined("; ", part.sources))
        for part in parts_of(narrowed)[:3]
    ]
    return replace(
        narrowed,
        conclusion=msg(
            "On {target}, {sources}.", target=whole.target, sources=joined(". ", sources)
        ),
    )
