"""Makes the training examples: templates filled in, typed carelessly, and joined in twos and threes."""

import csv
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from training.understanding.hints import plant_word_hints
from training.understanding.templates import FOLDER, NO_TAG, Expander, Piece, Template
from unicos_assistant.assistant.understanding.mentions import find_mentions
from unicos_assistant.assistant.understanding.tokens import Mask, Mention, tokenize
from unicos_assistant.domain.names import Names

TEXT_INTENTS = frozenset(
    """decode trace callers callees source code_search dpe_uses manual about_assistant logbook meeting
    log_entry procedure dry_run call order defeat danger help thanks off_topic watch
    forecast""".split()  # noqa: SIM905
)
"""Their questions are passed on as text, so their templates have no tags but `earlier`."""

_HISTORY = "past_events event_count event_time duration"
_INTENTS_OF_ROUTE = {
    "decode": "decode",
    "root_cause": "why why_did first_out caused_by readiness",
    "trace": "trace callers callees source code_search dpe_uses",
    "knowledge": "manual about_assistant describe limits help what_now consequences other_fact readiness",
    "status": "status value mode setpoint limits describe links check any list count compare extreme "
    "readiness duration event_time",
    "diagnostics": f"anomalies trend frequent_alarms past_state statistics forecast {_HISTORY}",
    "logbook": f"logbook meeting log_entry handover similar_incident {_HISTORY}",
    "procedure": "procedure dry_run",
    "escalation": "call order defeat danger readiness",
    "off_topic": "off_topic thanks help other_fact",
    "follow_up": "follow_up",
}
"""The questions in routes.tsv are labelled only with a route, which leaves these intents open."""

_FULL_SECTION, _MAX_SHARE = 80, 3
_NEVER_JOINED = frozenset({"log_entry", "procedure", "dry_run", "follow_up", "thanks", "danger"})
_ARTICLES = frozenset({"the", "a", "an", "le", "la", "les", "l'", "un", "une"})
_LINKING_WORDS = _ARTICLES | {"of", "de", "du", "des", "d'"}
_NOUN_TAGS = ("subject", "scope", "except", "cause")
_CONTRACTIONS = {("de", "le"): "du", ("de", "les"): "des", ("à", "le"): "au", ("à", "les"): "aux"}
_MASKS = re.compile("|".join(Mask))


@dataclass(frozen=True)
class Example:
    """None stands for a label that is not known, and from which nothing is learnt."""

    words: list[str]
    hints: list[bool]
    """Whether each word is marked as one that the plant's descriptions hold."""
    tags: list[str | None]
    intents: list[str]
    """The right intent is one of these. There are none for a sentence of several questions."""
    language: str | None
    starts: list[bool | None]
    """Whether each word begins a further question."""


def routed_examples(generator: random.Random) -> Iterator[Example]:
    with (FOLDER / "routes.tsv").open(encoding="utf-8", newline="") as file:
        for text, route in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            words = [each.encoder_form for each in tokenize(text, find_mentions(text, Names(())))]
            start = False if route == "procedure" else None
            intents = _INTENTS_OF_ROUTE[route].split()
            hints = plant_word_hints(words, [NO_TAG] * len(words), generator)
            yield Example(words, hints, [None] * len(words), intents, None, [start] * len(words))


class ExampleMaker:
    def __init__(self, templates: Sequence[Template], seed: int) -> None:
        self._templates, self._random = templates, random.Random(seed)
        self._expander = Expander(self._random)

    def examples(self, draws: int) -> Iterator[Example]:
        """Draws each template some times, and a ninth as many sentences of several questions."""
        sizes = Counter(template.section for template in self._templates)
        for template in self._templates:
            # An intent with few templates would otherwise be drowned by those with hundreds.
            share = min(max(_FULL_SECTION / sizes[template.section], 1), _MAX_SHARE)
            for _ in range(round(draws * template.weight * share)):
                yield self._single(template, is_alone=True)
        joinable = {
            language: [
                each
                for each in self._templates
                if each.language == language and each.section not in _NEVER_JOINED
            ]
            for language in ("en", "fr")
        }
        for _ in range(len(self._templates) * draws // 9):
            language = self._random.choice(list(joinable))
            count = self._random.choice((2, 2, 2, 3))
            yield self._joined(self._random.sample(joinable[language], count))

    def _single(self, template: Template, *, is_alone: bool) -> Example:
        intent, language, content, _ = template
        pieces = list(self._expander.draw(content, language))
        was_question = pieces[-1].text.rstrip().endswith("?")
        words, tags = _tagged_words(pieces)
        while words[1:] and words[-1] in "?.!":
            del words[-1], tags[-1]
        if is_alone and intent in ("check", "value") and self._chance(0.2):
            was_question |= _drop_opening_verb(words, tags)
        if self._chance(0.15):  # Terse writers leave the articles out.
            kept = [
                n for n, word in enumerate(words) if word not in ("the", "le", "la", "l'", "les")
            ]
            words, tags = [words[n] for n in kept] or words, [tags[n] for n in kept] or tags
        if is_alone:
            words, tags = self._with_asides(words, tags, template)
            # Only a question mark tells "P1 off?" from an order.
            marks = ("", "", ".", "!") if intent == "order" else ("", "", "?", "?", "??")
            ending = list("?" if was_question and self._chance(0.9) else self._random.choice(marks))
            words, tags = [*words, *ending], [*tags, *[NO_TAG] * len(ending)]
        known_tags: list[str | None] = [
            tag if intent not in TEXT_INTENTS or tag == "earlier" else None for tag in tags
        ]
        hints = plant_word_hints(words, tags, self._random)
        return Example(
            self._mistyped(words), hints, known_tags, [intent], language, [False] * len(words)
        )

    def _with_asides(
        self, words: list[str], tags: list[str], template: Template
    ) -> tuple[list[str], list[str]]:
        """Sometimes adds a polite word or a remark before or after the question."""

        def aside(name: str) -> list[str]:
            return _tagged_words(list(self._expander.phrase(name, template.language)))[0]

        before = aside("opening") if self._chance(0.07) else []
        after = aside("closing") if self._chance(0.05) else []
        if template.section not in _NEVER_JOINED and self._chance(0.13):
            mark = self._random.choice(([","], [","], ["."], ["-"], []))
            if self._chance(0.6):
                before = [*aside("remark"), *mark]
            else:
                after = [*mark, *aside("remark")]
        return [*before, *words, *after], [*[NO_TAG] * len(before), *tags, *[NO_TAG] * len(after)]

    def _joined(self, templates: Sequence[Template]) -> Example:
        whole = replace(self._single(templates[0], is_alone=False), intents=[])
        for template in templates[1:]:
            part = self._single(template, is_alone=False)
            if len(part.words) < 3:  # "P1 and P2" is one question.
                continue
            joiner, _ = _tagged_words(list(self._expander.phrase("joiner", template.language)))
            whole = replace(
                whole,
                words=[*whole.words, *joiner, *part.words],
                hints=[*whole.hints, *[False] * len(joiner), *part.hints],
                tags=[*whole.tags, *[NO_TAG] * len(joiner), *part.tags],
                starts=[*whole.starts, *[False] * len(joiner), True, *part.starts[1:]],
            )
        return whole

    def _mistyped(self, words: list[str]) -> list[str]:
        if self._chance(0.35):
            words = list(map(_without_accents, words))
        if self._chance(0.1):
            words = [word.removesuffix("'") or word for word in words]
        if self._chance(0.2):
            words = [self._slip(word) if self._chance(0.2) else word for word in words]
        return words

    def _slip(self, word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        place = self._random.randrange(1, len(word) - 1)
        head, letter, tail = word[:place], word[place], word[place + 1 :]
        other = self._random.choice("aeiourstnlm")
        return head + self._random.choice(
            (tail, tail[0] + letter + tail[1:], letter * 2 + tail, other + tail)
        )

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability


def _drop_opening_verb(words: list[str], tags: list[str]) -> bool:
    """Turns "is the pump running" into "pump running". Returns whether there was such a verb."""
    for opening in (
        ["is", "the"],
        ["is"],
        ["est", "-", "ce", "que"],
        ["what", "is", "the"],
        ["what'", "s", "the"],
    ):
        if words[: len(opening)] == opening and len(words) > len(opening):
            del words[: len(opening)], tags[: len(opening)]
            return True
    return False


def _tagged_words(pieces: Sequence[Piece]) -> tuple[list[str], list[str]]:
    text = "".join(piece.text for piece in pieces)
    letter_tags = [piece.tag for piece in pieces for _ in piece.text]
    masks = [Mention(*match.span(), Mask(match[0])) for match in _MASKS.finditer(text)]
    tokens = tokenize(text, masks)
    words = [token.encoder_form for token in tokens]
    tags = [next(filter(None, letter_tags[each.start : each.end]), NO_TAG) for each in tokens]
    for place in reversed(range(len(words) - 1)):
        if contraction := _CONTRACTIONS.get((words[place], words[place + 1])):
            words[place : place + 2], tags[place : place + 2] = [contraction], [tags[place]]
    return words, _with_even_edges(words, tags)


def _with_even_edges(words: list[str], tags: list[str]) -> list[str]:
    """Templates differ on whether "the" and "of" belong to a subject. Only those inside one do."""
    for place, word in enumerate(words):
        if (
            tags[place] in _NOUN_TAGS
            and word in _ARTICLES
            and tags[place - 1 : place] != [tags[place]]
        ):
            tags[place] = NO_TAG
    subjects = [place for place, tag in enumerate(tags) if tag == "subject"]
    for before, after in zip(subjects, subjects[1:], strict=False):  # noqa: RUF007
        gap = range(before + 1, after)
        if all(words[place] in _LINKING_WORDS and not tags[place] for place in gap):
            tags[before + 1 : after] = ["subject"] * len(gap)
    return tags


def _without_accents(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
