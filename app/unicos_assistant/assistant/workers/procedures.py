"""The worker that drafts procedures. Nothing that it returns has been run."""

from collections.abc import Iterator
from dataclasses import replace

from unicos_assistant.assistant.request import Request
from unicos_assistant.assistant.workers.library import quoting
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.runs import Plan
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.procedures.requests import NotUnderstoodError, near_misses
from unicos_assistant.services.assembly import Services

_REHEARSING = "dry_?run simulat* simule* rehears* a_blanc"
_HOW_TO = r"how_(?:do|can|would|should|to) comment syntax api what_(?:is|does)_(?!the_(?:site|procedure))\w+"


def procedure(services: Services, request: Request) -> Iterator[Answer]:
    planner, is_dry_run = services.planner, says(request.text, _REHEARSING)
    try:
        plan = planner.draft(request.text, request.devices)
    except NotUnderstoodError as error:
        if isinstance(request.last, Plan) and says(
            request.text, f"{_REHEARSING} explain* expliqu* walk_me"
        ):
            plan = request.last
        elif says(request.text, _HOW_TO) and not near_misses(request.text, planner.library()[0]):
            places = [Collection.MANUAL, Collection.DOCS]
            yield quoting(request, services.searcher.search(request.text, places, top=3))
            return
        else:
            french = (
                "La bibliothèque du site n'a pas de procédure pour cela, et je n'ai pas pu en "
                "rédiger une."
            )
            remark = request.remark(str(error), french)
            yield replace(remark, advice=request.worded("", str(error)), wants_draft=True)
            return
    if not is_dry_run:
        yield request.translated(plan)
        return
    rehearsed = request.translated(planner.rehearse(plan.procedure, plan.origin.source))
    if request.language == "fr" and rehearsed.obstacles:
        verdict = "Elle ne peut pas être exécutée en l'état."
        rehearsed = replace(rehearsed, conclusion=f"{rehearsed.conclusion} {verdict}")
    yield rehearsed
