"""Reads free text into one query for each question in it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.understanding.clause import Clause, ClauseReader
from unicos_assistant.assistant.understanding.intents import choose_intent
from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.assistant.understanding.mentions import find_mentions
from unicos_assistant.assistant.understanding.parser import NO_TAG, Parse, Parser
from unicos_assistant.assistant.understanding.plant_terms import PlantTerms
from unicos_assistant.assistant.understanding.spans import EARLIER
from unicos_assistant.assistant.understanding.tokens import tokenize
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.dialogue import Route
from unicos_assistant.domain.names import Names
from unicos_assistant.domain.text import Language
from unicos_assistant.engines.language.orders import is_dictation, is_plan
from unicos_assistant.services.assembly import Services

PARSER_FOLDER = RESOURCES / "weights" / "question_parser"

_MIN_START_PROBABILITY = 0.6
_MIN_LANGUAGE_PROBABILITY = 0.8
_MAX_GOAL_RIVAL = 0.85
_TRAILING_JOINER = re.compile(r"(?i)(?:[\s,;.&]|\b(?:and|also|then|plus|et|aussi|puis)\b)+$")


class QuestionReader:
    """Any thread may use it."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self.terms = PlantTerms(services)

    @cached_property
    def parser(self) -> Parser:
        return Parser(PARSER_FOLDER)

    def warm_up(self) -> None:
        """Of a very large live plant, the descriptions are read only once a question needs them."""
        self.parse("ready", self.terms.names())
        if search := self.terms.search_if_quick():
            search.find("the spare pump of the first line")

    def danger_probability(self, text: str) -> float:
        """Tells how likely the text is to report danger to people. It does not wait for the plant."""
        return self.parse(text, Names(())).intents["danger"]

    def read(self, text: str, conversation: Conversation) -> list[Interpretation]:
        """Returns the questions in the order of their answers: a call for a person comes first."""
        names = self.terms.names()
        parse = self.parse(text, names)
        language = _language(parse, conversation.focus.language)
        interpretations = []
        # A later question may refer to an earlier one: "is P1 running and what is its mode?".
        context = replace(conversation)
        for clause in self._clauses(text, parse, names, conversation):
            found = ClauseReader(
                self._services, self.terms, names, self.parser.fillers, context
            ).read(clause, language)
            interpretations.append(found)
            if found.query.subjects and not found.problem:
                context.notice_query(found.query, found.intent.route)
        return sorted(interpretations, key=lambda each: each.intent.route is not Route.ESCALATION)

    def parse(self, text: str, names: Names) -> Parse:
        """With no names, the plant is not asked for its descriptions either."""
        search = self.terms.search_if_quick() if names.aliases else None

        def is_ordinary_word(word: str) -> bool:
            """A word such as "PM10" is written like a name, and may be in the plant's descriptions."""
            return search is not None and word.casefold() in search.index.numbered_words

        tokens = tuple(tokenize(text, find_mentions(text, names, is_ordinary_word)))
        words = ["" if token.mask else token.text for token in tokens]
        return self.parser.parse(
            tokens, tuple(search.plant_words(words) if search else [False] * len(tokens))
        )

    def _clauses(
        self, text: str, parse: Parse, names: Names, conversation: Conversation
    ) -> list[Clause]:
        has_capture = conversation.decoding is not None
        whole = Clause(text, parse, choose_intent(text, parse.intents, has_capture=has_capture))
        if self._is_a_site_procedure(whole):
            return [whole._replace(choice=whole.choice._replace(name="procedure", certainty=1))]
        starts = [
            word.token.start
            for word in parse.words[1:]
            if word.start_probability > _MIN_START_PROBABILITY
        ]
        if not starts or is_dictation(text) or is_plan(text):
            return [whole]
        clauses = []
        for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
            if words := _TRAILING_JOINER.sub("", text[start:end]):
                own = self.parse(words, names)
                clauses.append(
                    Clause(words, own, choose_intent(words, own.intents, has_capture=has_capture))
                )
        return _questions_among(clauses, whole)

    def _is_a_site_procedure(self, clause: Clause) -> bool:
        """The parser cannot know the names of a site's procedures."""
        if not self._services.settings.machine.procedures:
            return False
        from unicos_assistant.engines.procedures.requests import asks_for_procedure  # noqa: PLC0415

        name, certainty, _ = clause.choice
        is_other = name in ("defeat", "log_entry", "logbook", "dry_run") or (
            name in INTENTS
            and not INTENTS[name].takes_text
            and name != "status"
            and certainty > _MAX_GOAL_RIVAL
        )
        return not is_other and asks_for_procedure(clause.text, self._services.planner.library()[0])


def _questions_among(clauses: Sequence[Clause], whole: Clause) -> list[Clause]:
    """Drops greetings. An order that only the whole text shows still comes first."""
    questions = [each for each in clauses if each.choice.name != "thanks"] or [whole]
    if len(questions) == 2 and _asks_which(*questions):
        return questions[:1]
    names = {each.choice.name for each in questions}
    is_by_rule = whole.choice.name in ("order", "defeat") and whole.choice.certainty == 1
    if is_by_rule and whole.choice.name not in names:
        return [whole]
    return questions


def _asks_which(first: Clause, second: Clause) -> bool:
    """In "anything forced? which?", the first answer already names the devices."""
    adds_nothing = all(word.tag in (NO_TAG, EARLIER) for word in second.parse.words)
    return first.choice.name in ("any", "count") and second.choice.name == "list" and adds_nothing


def _language(parse: Parse, usual: Language) -> Language:
    """A bare name, or a word that both languages have, stays in the language of the conversation."""
    language = max(parse.languages, key=parse.languages.__getitem__)
    has_words = any(word.token.text.isalpha() and not word.token.mask for word in parse.words)
    return (
        language if has_words and parse.languages[language] > _MIN_LANGUAGE_PROBABILITY else usual
    )
