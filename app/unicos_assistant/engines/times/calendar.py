"""Finds the time that a question or an option is about: "yesterday", "at 03:40", "cette nuit"."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta

from unicos_assistant.adapters.tables.dates import MONTH_NAME, DateOrder, parse_time
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.times import Period
from unicos_assistant.engines.search.dates import WRITTEN_DATE
from unicos_assistant.engines.times.durations import parse_duration
from unicos_assistant.engines.times.grammar import TimeGrammar, normalised
from unicos_assistant.engines.times.named_periods import whole_day

MAX_WORDS = 14
"""The most words that one time expression may have."""

_MOMENT_MARGIN = timedelta(minutes=30)
_WORD = re.compile(r"[^\s'\u2019\"“”«»,;!?()]*[^\W_]")
_TIME_WORD = (
    r"\b(?:yesterday|today|tonight|overnight|ago|last|past|previous|this|my|since|during|all"
    r"|on \w+day|over the week ?end|(?:whole|current|night) shift"
    r"|hier|aujourd.?hui|derni\w+|precedente?|passee?|ces?|cet|cette|mon|depuis|y a"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|(?:pendant|durant|dans|toute) la nuit)\b"
)
_DATE = (
    rf"{WRITTEN_DATE}|\d(?:st|nd|rd|th|er)? (?:of )?{MONTH_NAME}\b"
    rf"|^(?:in|on|en) (?:{MONTH_NAME}\b|\d{{4}}$)"
)
_TIME_OF_DAY = (
    r"^(?:at|around|between|from|after|before|just|a|vers|entre|de|apres|avant|juste) .*"
    r"(?::\d\d|\d ?[ap]\.?m\b|\d ?h(?:\d\d)?\b|clock|midnight|noon|minuit|midi|morning|matin|soir)"
)
_CERTAIN_TIME = re.compile(f"{_TIME_WORD}|{_DATE}|{_TIME_OF_DAY}")
"""Tells the expressions that are times wherever they stand from those that may be something else,
such as "between 2 and 4", "30 seconds" or "may"."""
_ASKS_ABOUT_EVENTS = re.compile(
    r"\b(?:happened|logged|written|entries|logbook|passe|note|ecrit|entrees|bord) $"
)


class Calendar:
    """Reads times as seen from `now`, in the console's zone, with the site's shifts."""

    def __init__(self, now: datetime, shifts: Sequence[time], order: DateOrder | None) -> None:
        self.now = now
        self._order: DateOrder = order or "day_first"
        self._grammar = TimeGrammar(now, shifts, order)

    def period_named(self, words: str) -> Period:
        """Reads words that are a time and nothing else, or raises `BadInputError`.

        A moment is a period that ends where it starts. "The last 2 hours", and a bare length such
        as "8h", have no end. A time of day means its latest occurrence.
        """
        plain = normalised(words)
        if len(plain.split()) <= MAX_WORDS and (period := self._grammar.read(plain)):
            return period
        raise BadInputError(
            msg("{text}: not a time; write it as 2026-03-03, 8h or yesterday", text=words)
        )

    def period_in(self, question: str) -> tuple[Period | None, str]:
        """Returns the longest time expression in a text, and the text without it."""
        words = list(_WORD.finditer(question))
        for length in range(min(MAX_WORDS, len(words)), 0, -1):
            for first, last in zip(words, words[length - 1 :], strict=False):
                before, after = question[: first.start()], question[last.end() :]
                plain = normalised(question[first.start() : last.end()])
                if _may_be_time(plain, before, after) and (period := self._grammar.read(plain)):
                    return period, f"{before} {after}"
        return None, question

    def between(self, since: str, until: str) -> Period:
        """Reads the options `--since` and `--until`. An empty one is no limit."""
        return Period(
            self._option(since).start if since else None,
            self._option(until).end if until else None,
        )

    def widened(self, period: Period) -> Period:
        """Turns a moment into a period to search in: the hour around it, or the day if "N days ago"."""
        if not period.start or period.start != period.end:
            return period
        if self._is_whole_days_ago(period.start):
            return whole_day(period.start)
        return Period(period.start - _MOMENT_MARGIN, period.start + _MOMENT_MARGIN)

    def _is_whole_days_ago(self, moment: datetime) -> bool:
        return moment < self.now and not (self.now - moment) % timedelta(days=1)

    def _option(self, text: str) -> Period:
        """In an option, a length is the moment that long ago, and any timestamp will do."""
        if length := parse_duration(text):
            return Period(self.now - length, self.now - length)
        try:
            period = self.period_named(text)
        except BadInputError:
            if self._names_a_date(text) or not (moment := parse_time(text, self._order)):
                raise
            return Period(moment, moment)
        return self.widened(period) if re.search(r"\b(?:day|jour)s?\b", text) else period

    @staticmethod
    def _names_a_date(text: str) -> bool:
        """Whether the text is a numeric date alone, which is refused only for being ambiguous."""
        return bool(re.fullmatch(r"\d\d?[./-]\d\d?[./-]\d{4}", text.strip()))


def _may_be_time(words: str, before: str, after: str) -> bool:
    """Words that could be something else count only at the end of "what happened …" and the like."""
    if _CERTAIN_TIME.search(words):
        # "Since 2 valves failed" has no time in it.
        return not (re.fullmatch(r"(?:since|depuis) \d\d?", words) and normalised(after))
    return not normalised(after[:40]) and bool(
        _ASKS_ABOUT_EVENTS.search(f"{normalised(before[-40:])} ")
    )
