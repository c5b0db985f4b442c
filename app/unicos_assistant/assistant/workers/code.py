"""The worker for DPEs and CTRL code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from unicos_assistant.assistant.request import Request
from unicos_assistant.assistant.workers.library import quoting
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.code import Listing, Trace
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.wording import listed
from unicos_assistant.engines.language.plain import plain, says
from unicos_assistant.services.assembly import Services
from unicos_assistant.views.code_parts import parts_of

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


def trace(services: Services, request: Request) -> Iterator[Answer]:
    files = re.findall(r"[\w./-]+\.(?:ctl|pnl|xml)\b", request.text)
    target = next(
        (each for each in (*request.devices, *files) if not _ELEMENT.fullmatch(each)), None
    )
    target = next((each for each in files if target and target in each), target)
    if not target:
        if services.library.is_writable:
            services.library.refresh(Collection.CODE)
        yield quoting(request, services.searcher.search(request.whole, [Collection.CODE], top=5))
    elif request.says(
        "callers? called_(?:by|from) calls(?=_(?:func|it|dev)) (?:qui|who)_(?:appelle|uses)"
    ):
        yield _named(request, services.code.callers(target))
    elif request.says("callees call appelle"):
        yield _named(request, services.code.callees(target))
    elif plain(target) == "func" and not request.says("dpes? anim* trace* bits? drives?"):
        is_file = target in files
        yield _named(request, services.code.find(target * (not is_file), target * is_file))
    else:
        yield _narrowed(request, services.tracer.trace(target, opens_files=False))


def _named(request: Request, listing: Listing) -> Listing:
    names = listed(
        [f"{each.full_name} ({each.file.name}:{each.first_line})" for each in listing.functions]
    )
    return request.translated(replace(listing, gist=request.worded(f"{names}.", "") * bool(names)))


def _narrowed(request: Request, whole: Trace) -> Trace:
    shape, attribute = (
        "|".join(pattern for words, pattern in table.items() if says(request.text, words))
        for table in (_SHAPES, _PROPERTIES)
    )
    edges = tuple(
        edge
        for edge in whole.edges
        if re.search(shape, edge.shape.lower()) and re.search(attribute, edge.property.lower())
    )
    if len(edges) in (0, len(whole.edges)):
        return request.translated(whole)
    kept = {(edge.shape, edge.property) for edge in edges}
    predictions = tuple(each for each in whole.predictions if (each.shape, each.property) in kept)
    narrowed = replace(whole, edges=edges, predictions=predictions)
    said = [
        f"{part} {request.worded('comes from', 'dépend de')} {'; '.join(part.sources)}"
        for part in parts_of(narrowed)[:3]
    ]
    return replace(
        narrowed, conclusion=f"{request.worded('On', 'Pour')} {whole.target}, {'. '.join(said)}."
    )
