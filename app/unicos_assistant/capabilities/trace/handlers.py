"""Answers questions about DPEs and CTRL functions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from unicos_assistant.capabilities.manuals.quoting import quoted
from unicos_assistant.capabilities.trace.narrowing import narrowed, shapes_named
from unicos_assistant.capabilities.trace.query import CodeQuestion, read_question
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.code import Listing
from unicos_assistant.domain.errors import BadInputError, UnclearQuestionError
from unicos_assistant.domain.knowledge import Collection
from unicos_assistant.domain.query import Query
from unicos_assistant.domain.text import msg, sentences
from unicos_assistant.domain.wording import listed

if TYPE_CHECKING:
    from unicos_assistant.services.assembly import Services

_MAX_HITS = 5


def trace_target(services: "Services", query: Query) -> Answer:
    """Finds the DPEs behind a widget, or behind the part of it that the question speaks of."""
    question = read_question(query, services.profile)
    if not question.target:
        return _without_target(services, query)
    whole = services.tracer.trace(
        question.target,
        query.widget,
        from_ocr=query.widget is not None and query.widget.alias == question.target,
        opens_files=query.may_open_files,
    )
    trace = narrowed(whole, question, services.profile)
    shapes = shapes_named(whole, question)
    left_out = [each for each in question.other_names if each not in shapes]
    return replace(trace, conclusion=sentences(trace.conclusion, _left_out(left_out)))


def callers(services: "Services", query: Query) -> Answer:
    question = read_question(query, services.profile)
    # A site's own function may be named like an element or a built-in.
    if name := question.name or next(iter(question.elements), ""):
        return _with_names(services.code.callers(name), question)
    return _without_target(services, query)


def callees(services: "Services", query: Query) -> Answer:
    question = read_question(query, services.profile)
    if question.name:
        return _with_names(services.code.callees(question.name), question)
    return _without_target(services, query)


def source(services: "Services", query: Query) -> Answer:
    """Shows the source of a function, or lists the functions of a file."""
    question = read_question(query, services.profile)
    if question.target:
        return _with_names(services.code.find(question.name, question.file), question)
    return _without_target(services, query)


def search(services: "Services", query: Query) -> Answer:
    """Finds functions by what they do."""
    if services.library.is_writable:
        services.library.refresh(Collection.CODE)
    return quoted(
        query, services.searcher.search(query.whole_text, [Collection.CODE], top=_MAX_HITS)
    )


def _without_target(services: "Services", query: Query) -> Answer:
    """Searches the code for a question that names nothing, unless it points at something unknown."""
    problem = msg("Give a device, a device type, a function or a panel file.")
    if not query.text:
        raise BadInputError(problem)
    if query.points_back:
        raise UnclearQuestionError(problem)
    return search(services, query)


def _with_names(listing: Listing, question: CodeQuestion) -> Listing:
    names = [f"{each.full_name} ({each.file.name}:{each.first_line})" for each in listing.functions]
    return replace(
        listing,
        conclusion=sentences(listing.conclusion, _left_out(question.other_names)),
        gist=msg("{text}.", text=listed(names)) if names else "",
    )


def _left_out(names: Sequence[str]) -> str:
    return msg("Ask separately about {names}.", names=listed(names)) if names else ""
