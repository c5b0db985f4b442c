"""Drafts a procedure from a request, or takes it from the site's library."""

from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.searches import search_own_manual
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.dialogue import NoDraft
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.runs import Plan
from unicos_assistant.engines.language.plain import says, tags_in
from unicos_assistant.engines.search.questions import MAX_QUESTION_CHARACTERS

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_DRY_RUN_WORDS = "dry_?run simulat* simule* rehears* a_blanc"
_EXPLAIN_WORDS = "explain* expliqu* walk_me"
_HOW_TO = r"how_(?:do|can|would|should|to) comment syntax api what_(?:is|does)_(?!the_(?:site|procedure))\w+"


def draft(services: "Services", query: Query) -> Answer:
    """Answers with a plan, or with its dry run. A request with no steps may be about the last plan."""
    from unicos_assistant.engines.procedures import requests  # noqa: PLC0415 - it compiles many patterns

    planner, text = services.planner, query.text
    is_dry_run = query.intent == "dry_run" or says(text, _DRY_RUN_WORDS)
    try:
        plan = planner.draft(text, query.devices())
    except requests.NotUnderstoodError as error:
        # A near miss asks for a variant of a procedure, so neither the last plan nor the manual fits.
        is_near_miss = bool(requests.near_misses(text, planner.library()[0]))
        is_new_request = is_near_miss or bool(tags_in(text))
        is_follow_up = (is_dry_run or says(text, _EXPLAIN_WORDS)) and not is_new_request
        if isinstance(query.last_answer, Plan) and is_follow_up:
            plan = query.last_answer
        elif says(text, _HOW_TO) and not is_near_miss:
            return search_own_manual(services, query)
        else:
            return NoDraft(**vars(remark(str(error), Outcome.UNCLEAR)))
    return planner.rehearse(plan.procedure, plan.origin.source) if is_dry_run else plan


def draft_procedure(services: "Services", request: str) -> Answer:
    """A procedure's tree, for a request or a goal. It runs nothing."""
    return services.planner.draft(request[:MAX_QUESTION_CHARACTERS])
