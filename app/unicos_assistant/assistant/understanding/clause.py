"""Reads one question into a query, filling in from the conversation what it leaves unsaid."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.understanding.conditions import ConditionReader
from unicos_assistant.assistant.understanding.follow_ups import continued
from unicos_assistant.assistant.understanding.intents import FOLLOW_UP, Choice
from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.assistant.understanding.overlooked_words import accounted_for, unknown_words
from unicos_assistant.assistant.understanding.parser import Parse
from unicos_assistant.assistant.understanding.phrases import PhraseReader
from unicos_assistant.assistant.understanding.plant_terms import PlantTerms
from unicos_assistant.assistant.understanding.spans import (
    EARLIER,
    spans_of,
    tag_certainty,
)
from unicos_assistant.assistant.understanding.subjects import SubjectFinder
from unicos_assistant.capabilities.capability import Intent, Subjects
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.capabilities.state.descriptions import linked
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.query import Part, Query, Selection, State
from unicos_assistant.domain.text import Language
from unicos_assistant.engines.language.mentions import refers_back
from unicos_assistant.engines.times.calendar import Calendar
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.calendars import site_calendar

MIN_CERTAINTY = 0.6
"""Below this a question is declined as unclear."""
_MIN_TEXT_CERTAINTY = 0.35
"""A search or a draft shows its own input and evidence, so a doubtful one does less harm."""
_MAX_ELLIPTICAL_WORDS = 4
_QUANTIFIER = re.compile(r"(?i)\b(?:all|every\w*|any\w*|some\w*|nothing|tou[st]\w*|rien|quelque)\b")
_PLANT_WIDE_STATES = frozenset({State.OK, State.FAULTY})
_TOPIC_OF_A_CALL = re.compile(
    r"(?i).*\b(?:for|about|regarding|pour|concernant|au sujet d[eu]s?) +([^?.!,;]+)"
)


class Clause(NamedTuple):
    text: str
    parse: Parse
    choice: Choice


class ClauseReader:
    """Serves one question."""

    def __init__(
        self,
        services: Services,
        terms: PlantTerms,
        names: Names,
        fillers: Collection[str],
        conversation: Conversation,
    ) -> None:
        self._services, self._names, self._fillers, self._conversation = (
            services,
            names,
            fillers,
            conversation,
        )
        self._finder = SubjectFinder(terms, names, conversation.focus.devices)

    def read(self, clause: Clause, language: Language) -> Interpretation:
        name, certainty, runners_up = clause.choice
        earlier = self._conversation.query if name == FOLLOW_UP else None
        if name == FOLLOW_UP:
            name = earlier.intent if earlier else "status"
        query = Query(
            intent=name,
            language=language,
            text=clause.text,
            capture=self._conversation.decoding,
            last_answer=self._conversation.last,
        )
        found = Interpretation(INTENTS[name], query, certainty, is_follow_up=earlier is not None)
        if found.intent.takes_text:
            found = replace(found, query=self._text_query(clause, query, earlier))
        else:
            found = self._with_parts(clause, found, earlier)
        if found.certainty < (_MIN_TEXT_CERTAINTY if found.intent.takes_text else MIN_CERTAINTY):
            return replace(
                found, alternatives=(found.intent, *(INTENTS[each] for each in runners_up))
            )
        return found

    def _text_query(self, clause: Clause, query: Query, earlier: Query | None) -> Query:
        """Names are spelt as the plant spells them, and kept as typed if it lacks them."""
        typed = [word.token.text for word in clause.parse.words if word.token.mask]
        names = [
            fitting[0] if len(fitting := self._names.fitting(each)) == 1 else each for each in typed
        ]
        focus = self._conversation.focus.devices
        points_back = any(word.tag == EARLIER for word in clause.parse.words) or refers_back(
            clause.text
        )
        if earlier and not names and focus:
            with suppress(AssistantError):
                changed = self._finder.renumbered(Selection.named(focus[0]), clause.text)
                names = list(changed.aliases) if changed else []
        if not names and query.intent == "call" and (described := self._topic_of_call(clause.text)):
            return replace(query, subjects=(described,))
        if not names and (earlier or points_back):
            names = list(focus)
        return replace(
            query,
            subjects=tuple(map(Selection.named, dict.fromkeys(names))),
            earlier_text=earlier.earlier_text or earlier.text if earlier else "",
            points_back=points_back,
        )

    def _topic_of_call(self, text: str) -> Selection | None:
        """Finds the devices in "who do I call for the pump". Other words may name a subsystem."""
        topic = _TOPIC_OF_A_CALL.match(text)
        if topic and not refers_back(topic[1]) and self._services.diagnoser.has_plant:
            with suppress(AssistantError):
                return self._finder.search.find(topic[1].strip())
        return None

    def _with_parts(
        self, clause: Clause, found: Interpretation, earlier: Query | None
    ) -> Interpretation:
        intent, words = found.intent, accounted_for(clause.parse.words, self._fillers)
        spans = list(spans_of(words, clause.text))
        phrases = PhraseReader(spans, self._finder, intent)
        query = found.query
        try:
            query = ConditionReader(spans, self._calendar).filled(query)
            if earlier:
                query = continued(earlier, query, phrases, self._finder)
            else:
                query = self._with_implied_subject(intent, phrases.filled(query), clause)
            query = self._normalised(INTENTS[query.intent], query)
        except AssistantError as error:
            found = replace(found, problem=error)
        is_a_label = earlier is not None and phrases.fragment.isdigit()  # "And 201?"
        if intent.accepts and not is_a_label:
            certainty = tag_certainty(words, do_states_matter=Part.COMPARISON in intent.accepts)
            found = replace(found, certainty=min(found.certainty, certainty))
        unknown = tuple(unknown_words(words, self._fillers))
        return replace(found, intent=INTENTS[query.intent], query=query, unknown_words=unknown)

    def _calendar(self) -> Calendar:
        return site_calendar(self._services.settings, self._services.inventory.now())

    def _with_implied_subject(self, intent: Intent, query: Query, clause: Clause) -> Query:
        """A question with no subject is about the last answer's devices, or about the whole plant."""
        if query.subjects:
            return query
        states = {each.state for each in query.states}
        focus = self._conversation.focus.devices
        word_count = sum(not word.token.is_punctuation for word in clause.parse.words)
        is_elliptical = (
            intent.name == "check"
            and word_count <= _MAX_ELLIPTICAL_WORDS
            and not states <= _PLANT_WIDE_STATES
        )
        needs_one = intent.subjects in (Subjects.NEEDED, Subjects.EACH, Subjects.EACH_OR_PLANT)
        if focus and not query.scope and (needs_one or is_elliptical):
            return replace(query, subjects=(self._finder.earlier(""),))
        if states & {State.OPEN, State.CLOSED} and (valves := self._finder.valves(query.scope)):
            return replace(query, subjects=(valves,))
        return query

    def _normalised(self, intent: Intent, query: Query) -> Query:
        """Moves an area between subject and scope, and follows a link, as the intent needs."""
        finder, subjects = self._finder, query.subjects
        if query.link and Part.LINK not in intent.accepts and Part.SUBJECTS in intent.accepts:
            (name,) = query.devices()[:1] or finder.earlier(query.text).aliases[:1]
            aliases = tuple(linked(self._services.inventory.judge([name]), name, query.link))
            if not aliases:
                return replace(query, intent="links", states=(), comparison=None)
            return replace(
                query, link=None, subjects=(Selection(", ".join(aliases), aliases, is_group=True),)
            )
        if owned := next((each for each in subjects if each.is_bare_noun and each.owners), None):
            return replace(
                query,
                scope=finder.as_scope(
                    Selection(", ".join(owned.owners), owned.owners, is_group=True)
                ),
            )
        if (
            intent.subjects is Subjects.GROUP
            and len(subjects) == 1
            and not query.scope
            and finder.is_area(subjects[0])
        ):
            return replace(query, subjects=(), scope=finder.as_scope(subjects[0]))
        is_one = len(subjects) == 1 and len(subjects[0].aliases) == 1 and not subjects[0].is_plural
        if (
            intent.subjects is Subjects.GROUP
            and is_one
            and (query.states or query.comparison)
            and not query.rank
        ):
            return replace(
                query, intent="check", scope=None
            )  # "Inlet valve open?" is no list of one.
        # "Is the degreasing unit running" asks about the unit, and not about everything in it.
        is_about_owner = (
            intent.name == "check"
            and not (subjects or query.comparison or _QUANTIFIER.search(query.text))
            and query.scope is not None
            and len(query.scope.owners) == 1
        )
        if (Part.SCOPE in intent.accepts and not is_about_owner) or not (scope := query.scope):
            return query
        if subjects:
            return replace(query, scope=None)  # It has served to find them.
        owners = Selection(scope.words, scope.owners, is_group=True) if scope.owners else scope
        return replace(query, scope=None, subjects=(owners,))
