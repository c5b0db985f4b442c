"""Turns a form that the model filled in into a query, with the checks that any other question gets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unicos_assistant.assistant.model.query_form import FilledForm
from unicos_assistant.assistant.understanding import spans as tags
from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.assistant.understanding.quantities import read_quantity
from unicos_assistant.assistant.understanding.reader import QuestionReader
from unicos_assistant.assistant.understanding.subjects import SubjectFinder
from unicos_assistant.capabilities.capability import Subjects
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.errors import AssistantError, UnclearQuestionError
from unicos_assistant.domain.query import Comparison, Query, Selection
from unicos_assistant.domain.text import msg

_TAGS_WITH_NO_FIELD = (tags.TIME, tags.EXTRA, tags.EXCEPT, tags.CAUSE)


class FormReader:
    """Serves one question.

    The parser was unsure of the whole, but it still shows which words are names, numbers, negations or
    times. Any of these that the form leaves out becomes the query's `leftover`, and so the query is declined.
    """

    def __init__(self, reader: QuestionReader, unclear: Query, earlier: Sequence[str]) -> None:
        self._text, self._language = unclear.text, unclear.language
        names = reader.terms.names()
        self._words = reader.parse(self._text, names).words
        self._spans = list(tags.spans_of(self._words, self._text))
        self._finder = SubjectFinder(reader.terms, names, earlier)

    def read(self, form: FilledForm) -> Interpretation:
        intent = INTENTS[form.intent]
        states = form.state_tests()
        query = Query(
            intent=intent.name,
            language=self._language,
            text=self._text,
            states=states,
            any_state=len(states) > 1 and bool(self._tagged(tags.OR)),
            rank=form.rank,
            link=form.link,
            leftover=tuple(dict.fromkeys(self._left_out(form))),
        )
        try:
            query = self._with_devices(query, form, is_group=intent.subjects is Subjects.GROUP)
            return Interpretation(intent, self._with_comparison(query, form))
        except AssistantError as error:
            return Interpretation(intent, query, problem=error)

    def _tagged(self, *wanted: str) -> list[str]:
        return [span.text for span in self._spans if span.tag in wanted]

    def _left_out(self, form: FilledForm) -> Iterator[str]:
        yield from self._tagged(*_TAGS_WITH_NO_FIELD)
        used = [*form.devices, *(form.comparison.quantities if form.comparison else ())]
        for word in self._words:
            token = word.token
            is_name_or_number = token.mask or any(map(str.isdigit, token.text))
            is_used = any(_contains(phrase, token.text) for phrase in used)
            if is_name_or_number and not is_used and word.tag not in _TAGS_WITH_NO_FIELD:
                yield token.text
        for quantity in self._tagged(tags.QUANTITY):
            # "3 mbar" must not become "3", which would be taken to be in the device's own unit.
            units = re.findall(r"(?<=\d) ?([^\d\s.,]+)$", quantity)
            if not all(any(unit in phrase for phrase in used) for unit in units):
                yield quantity
        if not any(each.is_negated for each in form.state_tests()):
            yield from self._tagged(tags.NOT)

    def _with_devices(self, query: Query, form: FilledForm, *, is_group: bool) -> Query:
        """In a list or a count, a phrase that means a part of the plant is the place to look in."""
        phrases, scope = list(dict.fromkeys(form.devices)), None
        if is_group:
            for phrase in phrases:
                found = self._selection(phrase, None, is_group=False)
                if found and self._finder.is_area(found):
                    scope = self._finder.as_scope(found)
                    phrases.remove(phrase)
                    break
        subjects = (self._selection(each, scope, is_group=is_group) for each in phrases)
        return replace(query, subjects=tuple(filter(None, subjects)), scope=scope)

    def _selection(
        self, phrase: str, scope: Selection | None, *, is_group: bool
    ) -> Selection | None:
        if phrase in self._tagged(tags.EARLIER):
            return self._finder.earlier(phrase)
        all_names = (word.token.text for word in self._words if word.token.mask)
        names = [name for name in all_names if _contains(phrase, name)]
        description = phrase
        for name in names:
            description = description.replace(name, " ")
        return self._finder.subject(description.strip(), names, within=scope, is_group=is_group)

    def _with_comparison(self, query: Query, form: FilledForm) -> Query:
        if not form.comparison:
            return query
        operator, is_french = form.comparison.operator, self._language == "fr"
        quantities = [
            quantity
            for words in form.comparison.quantities
            if (quantity := read_quantity(words, is_french=is_french))
        ]
        if quantities and len(quantities) == len(form.comparison.quantities):
            # In "between 2 and 4 bar" both are in bar.
            unit = quantities[-1].unit
            completed = tuple(each._replace(unit=each.unit or unit) for each in quantities)
            return replace(query, comparison=Comparison(operator, completed))
        if form.comparison.quantities or len(query.subjects) < 2:
            raise UnclearQuestionError(msg("I do not see what this is to be compared with."))
        *subjects, reference = query.subjects
        comparison = Comparison(operator, reference=reference)
        return replace(query, subjects=tuple(subjects), comparison=comparison)


def _contains(phrase: str, word: str) -> bool:
    """Whether the word stands in the phrase, and is not just the start or end of a longer number."""
    return bool(re.search(rf"(?<!\d){re.escape(word)}(?!\d)", phrase))
