"""Drafts a procedure from a request, or takes it from the site's library."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.searches import search_own_manual
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.dialogue import NoDraft
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.runs import Plan
from unicos_assistant.engines.language.plain import says
from unicos_assistant.engines.search.questions import MOST_CHARACTERS

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_REHEARSING = "dry_?run simulat* simule* rehears* a_blanc"
_HOW_TO = r"how_(?:do|can|would|should|to) comment syntax api what_(?:is|does)_(?!the_(?:site|procedure))\w+"


def draft(services: "Services", query: Query) -> Answer:
    from unicos_assistant.engines.procedures.requests import NotUnderstoodError  # noqa: PLC0415

    planner = services.planner
    is_dry_run = query.intent == "dry_run" or says(query.text, _REHEARSING)
    try:
        plan = planner.draft(query.text, query.devices())
    except NotUnderstoodError as error:
        if isinstance(query.last_answer, Plan) and (
            is_dry_run or says(query.text, "explain* expliqu* walk_me")
        ):
            plan = query.last_answer
        elif says(query.text, _HOW_TO):
            return search_own_manual(services, query)
        else:
            return NoDraft(**vars(remark(str(error), Outcome.UNCLEAR)))
    return planner.rehearse(plan.procedure, plan.origin.source) if is_dry_run else plan


def draft_procedure(services: "Services", request: str) -> Answer:
    """A procedure's tree, for a request or a goal. It runs nothing."""
    return services.planner.draft(request[:MOST_CHARACTERS])
