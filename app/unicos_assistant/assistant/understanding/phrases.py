"""Reads the parts of a query that name devices, by grouping its words into noun phrases."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from unicos_assistant.assistant.understanding import spans as tags
from unicos_assistant.assistant.understanding.parser import NO_TAG
from unicos_assistant.assistant.understanding.spans import Span
from unicos_assistant.assistant.understanding.subjects import SubjectFinder
from unicos_assistant.capabilities.capability import Intent, Subjects
from unicos_assistant.domain.errors import UnclearNameError
from unicos_assistant.domain.query import Operator, Part, Query, Rank, Selection, State
from unicos_assistant.domain.units import quantity_measured_in
from unicos_assistant.engines.search.words import folded

_CONJUNCTION = re.compile(
    r"[&+]|\b(?:and|or|vs|versus|with|against|than|et|ou|avec|qu[e']|minus|moins|between|entre|compared?)\b"
)
_WEAK_CONJUNCTION = re.compile(r"[,/]|\b(?:from|to|a)\b")
"""These part two subjects only if the first is complete, and may else be inside one."""
_STATES_OF_EQUIPMENT = frozenset({State.ON, State.OFF})
_LIST_SEPARATOR = re.compile(r"[,&+]|and|or|vs|versus|et|ou")


@dataclass(frozen=True)
class NounPhrase:
    descriptions: tuple[str, ...] = ()
    """Its runs of ordinary words. "How HOT is THE OIL" has two."""
    names: tuple[str, ...] = ()
    pronoun: str = ""

    def with_span(self, span: Span) -> "NounPhrase":
        if span.tag == tags.EARLIER:
            return replace(self, pronoun=span.text)
        descriptions = (
            (*self.descriptions, span.description) if span.description else self.descriptions
        )
        return replace(self, descriptions=descriptions, names=(*self.names, *span.names))


class PhraseReader:
    """Serves one question. Its methods raise `UnclearNameError` if a phrase fits no device."""

    def __init__(self, spans: Sequence[Span], finder: SubjectFinder, intent: Intent) -> None:
        self._spans, self._finder, self._intent = list(spans), finder, intent
        self._is_group = intent.subjects is Subjects.GROUP

    @property
    def fragment(self) -> str:
        """The description in a follow-up such as "and the second one?", or nothing if it has more."""
        spans = self._tagged(tags.SUBJECT, tags.SCOPE, tags.QUANTITY, tags.EXTRA)
        has_more = any(each.names for each in spans) or self._tagged(*State, *Operator)
        return "" if has_more else " ".join(each.text for each in spans)

    def filled(self, query: Query) -> Query:
        subjects, scope = self._subjects_and_scope(query)
        comparison = query.comparison
        if comparison and not (comparison.quantities or comparison.own_level) and subjects:
            comparison = replace(comparison, reference=subjects.pop())
        excluded = self._selections(self._phrases(tags.EXCEPT), None, query, is_group=True)
        causes = self._selections(self._phrases(tags.CAUSE), None, query, is_group=False)
        return replace(
            query,
            subjects=tuple(subjects),
            scope=scope,
            comparison=comparison,
            excluded=tuple(alias for each in excluded for alias in self._finder.with_members(each)),
            cause=next(iter(causes), None),
        )

    def _subjects_and_scope(self, query: Query) -> tuple[list[Selection], Selection | None]:
        """Words such as "in the tank" may name an area, describe the subject further, or be the subject."""
        finder, is_group = self._finder, self._is_group
        phrases = self._phrases(tags.SUBJECT, tags.EARLIER)
        places = [
            each
            for each in self._tagged(tags.SCOPE)
            if each.names or not finder.search.means_everything(each.text)
        ]
        if not phrases and query.rank and (quantity := self._stated_quantity()):
            phrases = [NounPhrase((quantity,))]
        if not places:
            return self._selections(phrases, None, query, is_group=is_group), None
        # The "it" of "how warm is it in the hall" points to nothing.
        phrases = [
            each
            for each in phrases
            if each.descriptions or each.names or (is_group and finder.has_earlier)
        ]
        if phrases or Part.SCOPE in self._intent.accepts:
            with suppress(UnclearNameError):
                if area := finder.scope(places, may_be_device=False):
                    return self._selections(phrases, area, query, is_group=is_group), area
        is_bare = any(finder.search.bare_noun(" ".join(each.descriptions)) for each in phrases)
        if is_bare or (is_group and not phrases):
            scope = finder.scope(places, may_be_device=True) or finder.described_area(places)
            return self._selections(phrases, scope, query, is_group=is_group), scope
        merged = [_extended(each, places) for each in phrases or [NounPhrase()]]
        try:
            return self._selections(merged, None, query, is_group=is_group), None
        except UnclearNameError:
            if not (phrases and (device := finder.scope(places, may_be_device=True))):
                raise
            return self._selections(phrases, device, query, is_group=is_group), device

    def _tagged(self, *wanted: str) -> list[Span]:
        return [span for span in self._spans if span.tag in wanted]

    def _phrases(self, *wanted: str) -> list[NounPhrase]:
        """Spans make one phrase unless a conjunction or a comparison parts them."""
        phrases: list[NounPhrase] = []
        is_parted = True
        for span in self._spans:
            words = folded(span.text)
            if span.tag in wanted:
                for place, part in enumerate(self._listed(span)):
                    if is_parted or place or (part.names and phrases[-1].names):
                        phrases.append(NounPhrase())
                    phrases[-1], is_parted = phrases[-1].with_span(part), False
            elif span.tag in tags.OPERATOR_TAGS | {tags.OR} or (
                span.tag == NO_TAG and _CONJUNCTION.search(words)
            ):
                is_parted = True
            elif phrases and span.tag == NO_TAG and _WEAK_CONJUNCTION.search(words):
                is_parted = is_parted or self._is_complete(phrases[-1])
        return self._with_quantity_joined(phrases)

    def _with_quantity_joined(self, phrases: list[NounPhrase]) -> list[NounPhrase]:
        """Finds one subject, and not two, in "the compressor sounds rough, what is the vibration?"."""
        if len(phrases) != 2 or self._intent.name != "value":
            return phrases
        (owner, asked), has_quantity = phrases, self._finder.has_quantity
        words = " ".join(asked.descriptions)
        is_bare = len(words.split()) == 1 and not asked.names and has_quantity(words)
        if not is_bare or has_quantity(" ".join(owner.descriptions)):
            return phrases
        return [replace(owner, descriptions=(*owner.descriptions, words))]

    def _listed(self, span: Span) -> Iterator[Span]:
        """Splits "pumps and valves", but not a description that has an "and" in it."""
        parts = list(span.split(_LIST_SEPARATOR))
        is_one_name = len(parts) > 1 and not span.names and self._finder.search.find_area(span.text)
        yield from [span] if is_one_name else parts

    def _is_complete(self, phrase: NounPhrase) -> bool:
        """A quantity alone, as in "the flow to the town", waits for more."""
        words = " ".join(phrase.descriptions)
        return bool(phrase.names) or (
            self._finder.has_noun(words)
            and (len(words.split()) > 1 or not self._finder.has_quantity(words))
        )

    def _selections(
        self,
        phrases: Sequence[NounPhrase],
        scope: Selection | None,
        query: Query,
        *,
        is_group: bool,
    ) -> list[Selection]:
        own = [each for each in phrases if each.descriptions or each.names]
        if own and not self._tagged(*Operator) and self._intent.name != "compare":
            phrases = own  # A pronoun beside a name only repeats it: "P1, is it running?".
        if len(phrases) > 2 and self._is_shared_noun(phrases[0], phrases[1:]):
            # "The temperature between the inlet and the outlet" is two temperatures.
            phrases = [
                replace(each, descriptions=(*phrases[0].descriptions, *each.descriptions))
                for each in phrases[1:]
            ]
        found: list[Selection | UnclearNameError | None] = []
        for phrase in phrases:
            try:
                found.append(self._selection(phrase, scope, query, is_group=is_group))
            except UnclearNameError as error:
                found.append(error)
        selections = []
        for phrase, each in zip(phrases, found, strict=True):
            completed = self._completed(phrase, each, found) or each
            if isinstance(completed, UnclearNameError):
                raise completed
            if completed:
                selections.append(completed)
        return list(dict.fromkeys(selections))

    def _is_shared_noun(self, first: NounPhrase, others: Sequence[NounPhrase]) -> bool:
        has_quantity = self._finder.has_quantity
        return (
            not first.names
            and has_quantity(" ".join(first.descriptions))
            and not any(has_quantity(" ".join(each.descriptions)) for each in others)
        )

    def _completed(
        self,
        phrase: NounPhrase,
        own: object,
        siblings: Sequence[Selection | UnclearNameError | None],
    ) -> Selection | None:
        """Reads "the outlet" in "the inlet pressure and the outlet" by the device beside it."""
        words = " ".join(phrase.descriptions)
        is_settled = (
            isinstance(own, Selection) and not own.is_ambiguous and self._finder.has_noun(own.words)
        )
        if phrase.names or not words or is_settled:
            return None
        models = (
            each
            for each in siblings
            if each is not own and isinstance(each, Selection) and len(each.aliases) == 1
        )
        changed = (
            self._finder.changed(each, words)
            for each in models
            if not each.is_described or self._finder.has_noun(each.words)
        )
        return next(filter(None, changed), None)

    def _selection(
        self, phrase: NounPhrase, scope: Selection | None, query: Query, *, is_group: bool
    ) -> Selection | None:
        finder = self._finder
        if not (phrase.descriptions or phrase.names):
            return finder.earlier(phrase.pronoun)
        parts = list(phrase.descriptions)
        if len(parts) > 1 or phrase.names:  # "How HOT is THE OIL"
            parts = [
                (len(part.split()) == 1 and finder.implied_quantity(part)) or part for part in parts
            ]
        # The part that names a quantity goes first, since it says what the device is.
        parts.sort(key=lambda part: (not finder.has_quantity(part), not finder.has_noun(part)))
        words = " / ".join(parts)
        if phrase.pronoun and not phrase.names and finder.has_earlier and len(words.split()) == 1:
            # "Its temperature" belongs to the last device.
            return finder.subject(words, finder.earlier(phrase.pronoun).aliases, is_group=is_group)
        for noun in self._implied_nouns(words, query, has_names=bool(phrase.names)):
            with suppress(UnclearNameError):
                found = finder.subject(
                    f"{noun} / {words}", phrase.names, within=scope, is_group=is_group
                )
                if (
                    found
                    and found.aliases
                    and not (found.is_ambiguous and noun in (self._intent.implied_noun, "actuator"))
                ):
                    return (
                        replace(found, words=f"{noun}, {words}")
                        if found.is_described and words
                        else found
                    )
        return finder.subject(words, phrase.names, within=scope, is_group=is_group)

    def _implied_nouns(self, words: str, query: Query, *, has_names: bool) -> Iterator[str]:
        """Yields what the subject may be though the question does not say so, the likeliest first.

        In "is the tank above 50 °C" it is the tank's temperature.
        """
        finder = self._finder
        if self._intent.implied_noun and not has_names:
            yield self._intent.implied_noun
        if finder.has_quantity(words):
            return
        asks_for_reading = (
            self._intent.name in ("value", "compare") or query.comparison or query.rank
        )
        if quantity := self._stated_quantity():
            yield quantity
        elif query.comparison and query.comparison.quantities:
            yield from filter(None, [quantity_measured_in(query.comparison.quantities[0].unit)])
        elif asks_for_reading:
            yield from filter(
                None,
                [finder.implied_quantity(" ".join(each.text for each in self._tagged(NO_TAG)))],
            )
        if asks_for_reading and not (has_names or finder.has_noun(words)):
            yield "reading"
        elif not (has_names or finder.has_noun(words)) and any(
            each.state in _STATES_OF_EQUIPMENT for each in query.states
        ):
            yield "actuator"  # In "is high lift B running", it is no sensor of that name.

    def _stated_quantity(self) -> str:
        """Returns what a comparison speaks of if its words tell, as "hotter than" and "the fullest" do."""
        spans = self._tagged(*Rank, *Operator, State.HIGH, State.LOW)
        return self._finder.implied_quantity(" ".join(span.text for span in spans))


def _extended(phrase: NounPhrase, spans: Sequence[Span]) -> NounPhrase:
    for span in spans:
        phrase = phrase.with_span(span)
    return phrase
