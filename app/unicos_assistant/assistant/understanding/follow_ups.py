"""Applies a fragment such as "and in the boiler house?" to the query before it."""

from dataclasses import replace

from unicos_assistant.assistant.understanding.phrases import PhraseReader
from unicos_assistant.assistant.understanding.subjects import SubjectFinder
from unicos_assistant.capabilities.capability import Subjects
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.errors import UnclearQuestionError
from unicos_assistant.domain.query import Part, Query
from unicos_assistant.domain.text import msg


def continued(
    earlier: Query, fragment: Query, phrases: PhraseReader, finder: SubjectFinder
) -> Query:
    """Returns the last query, with each part that the fragment gives replaced.

    `fragment` holds the parts that name no device, and `phrases` reads the rest.
    """
    intent = INTENTS[earlier.intent]
    is_group = intent.subjects is Subjects.GROUP
    is_single = len(earlier.subjects) == 1 and not is_group
    if (
        is_single
        and phrases.fragment
        and (changed := finder.changed(earlier.subjects[0], phrases.fragment))
    ):
        fragment = replace(fragment, subjects=(changed,), comparison=None, leftover=())
    else:
        fragment = phrases.filled(fragment)
    is_about_a_part = is_group or (earlier.scope is not None and not fragment.scope)
    if is_about_a_part and len(fragment.subjects) == 1 and finder.is_area(fragment.subjects[0]):
        fragment = replace(fragment, subjects=(), scope=finder.as_scope(fragment.subjects[0]))
    # After a count, "which ones?" adds nothing but is answered by the same list.
    if not (fragment.parts or fragment.excluded or fragment.leftover or is_group):
        raise UnclearQuestionError(msg("I do not see what this adds to the last question."))
    query = replace(
        earlier,
        **{part.value: getattr(fragment, part) for part in fragment.parts},
        any_state=fragment.any_state if fragment.states else earlier.any_state,
        excluded=fragment.excluded or earlier.excluded,
        leftover=fragment.leftover or (() if fragment.subjects else earlier.leftover),
        language=fragment.language,
        text=fragment.text,
        has_typed_names=False,
    )
    query = _within_scope(query, fragment, finder)
    if fragment.link and intent.route is not Route.ROOT_CAUSE:
        return replace(query, intent="links", states=(), comparison=None)
    if (fragment.states or fragment.comparison) and Part.STATES not in intent.accepts:
        return replace(query, intent="check")
    return query


def _within_scope(query: Query, fragment: Query, finder: SubjectFinder) -> Query:
    """Where the kind of device and the area come from different questions, finds the devices again."""
    if not query.scope or bool(fragment.scope) == bool(fragment.subjects):
        return query
    if fragment.subjects and not all(each.is_described for each in fragment.subjects):
        return replace(query, scope=None)
    subjects = (
        finder.subject(each.words, (), within=query.scope, is_group=each.is_group)
        for each in query.subjects
        if each.is_described
    )
    return replace(query, subjects=tuple(filter(None, subjects)))
