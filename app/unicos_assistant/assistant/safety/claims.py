"""Takes a sentence apart into what it claims, and of which devices."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from unicos_assistant.assistant.safety.states import PATTERNS, denied
from unicos_assistant.engines.language.plain import TAG, any_of, tags_in
from unicos_assistant.engines.search.words import folded, terms

NAME = "§"
"""Stands for a name in a clause's words."""

_UNITS = {
    "s": "s sec seconds? secondes?",
    "min": "min mins minutes?",
    "h": "h hours? heures?",
    "d": "days? jours?",
    "week": "weeks? semaines?",
    "°c": "°_?c degrees(?:_celsius)? degres",
    **{each: each for each in "bar mbar pa kpa psi k v kv ma w kw hz rpm mm ppm °f".split()},  # noqa: SIM905
}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_FRENCH_COUNTS = "zero un deux trois quatre cinq six sept huit neuf dix onze douze"
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_SPELT = {
    word: number
    for words in (_COUNTS, _FRENCH_COUNTS)
    for number, word in enumerate(words.split())
    if number != 1
} | {"twice": 2, **_TENS}
_MONTHS = "jan fe[bv] mar a[pv]r ma[yi] ju(?:ne|in) ju(?:ly|il) a(?:ug|out) sep oct nov dec".split()  # noqa: SIM905
_MONTH = (
    rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|ust|tember|ober|ember|vier|rier|s|let|tembre|"
    rf"obre|embre)?"
)
_DATE = re.compile(
    rf"\b\d{{4}}-(?P<m>\d\d)-(?P<d>\d\d)|\b(?P<day>\d\d?)(?:th|st|nd|rd)? (?P<month>{_MONTH})\b(?: \d{{4}})?"
    rf"|\b(?P<month2>{_MONTH}) (?P<day2>\d\d?)(?:th|st|nd|rd)?\b(?:, \d{{4}})?"
)
_CLOCK = re.compile(r"\b(\d\d?)[:h](\d\d)(?::(\d\d(?:[.,]\d+)?))?")
_ROLE = r"(?:\b(?P<role>from|de|d|to|a) (?:(?:about|roughly|around|environ|nearly|almost) )?)?"
_NUMBER = re.compile(
    rf"{_ROLE}(?:\b(?P<label>bit|code|status|statut|line|ligne|page)s? "
    rf")?(?<![\w.,])(?P<number>-?\d+(?:[.,]\d+)*)"
    rf" ?(?P<unit>%|\w+/\w+|{any_of(' '.join(_UNITS.values()))})?"
)
_NEGATOR = re.compile(
    r"\b"
    + any_of(
        "not no never none nothing neither nor without cannot free_of t pas aucune?s? ni sans rien jamais "
        "non n_(?:\\w+_){1,2}plus"
    )
)
_RULED_OUT = re.compile(
    r"\b" + any_of("ruled_out released plays_no_part excluded exclue?s? ecartee?s?")
)
_BREAK = re.compile(
    r"[;()\[\]]|\b(?:except|the exception being|apart from|sauf)\b|[:,](?!\d)|(?=\b"
    + any_of(
        """and but while whereas because although though so which when where after before since(?=_§)
        with due_to et mais car parce_qu* donc alors_qu* tandis_qu* quand lorsqu* avec a_cause"""
    )
    + ")"
)
_LIST = re.compile(rf"{NAME}(?:,? (?:and |or |nor |et |ou |ni )?{NAME})+")
_TWO_CLAUSES = re.compile(rf"(?<=\w ){NAME}(?=, {NAME} (?!and |or |et |ou |is |are )\w)")
"""`After the trip of A, B fell` holds no list."""
_LETTER = re.compile(r"(?<![\w/°'\u2019.-])(?<!\d )(?:[B-HJ-Z]|(?<=\")[AI])(?![\w/'\u2019])")
_BEFORE_A_CAUSE = any_of(
    """causes?_(?:is|was|are|lies_(?:with|in)|est) cause_(?:of|de|du)_[^,]{1,40}_(?:is|was|est) because_of
    caused_by due_to triggered_by a_cause_de a_pour_(?:cause|origine) traced_(?:back_)?to"""
)
_AFTER_A_CAUSE = any_of(
    """(?:is|was|est)_(?:the|la|a|one)_(?:root_|likely_|main_)?cause caused tripped_first led_to a_provoque
    a_cause(?!_d)"""
)
_BLAME = re.compile(
    rf"\b{_BEFORE_A_CAUSE} (?:the |la |le )?({NAME})|({NAME})(?: \([^)]*\))? {_AFTER_A_CAUSE}"
)


class Quantity(NamedTuple):
    value: float
    unit: str
    slack: float
    """Half of its last digit."""
    role: str = ""
    """`from` or `to`, in a change."""


@dataclass
class Clause:
    words: str
    groups: list[tuple[str, ...]]
    """Its names. Those of one list are together."""
    states: list[str] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    terms: dict[str, bool] = field(default_factory=dict)
    """Its other words, and whether each is denied."""

    @property
    def names(self) -> list[str]:
        return [name for group in self.groups for name in group]


def clauses(sentence: str) -> list[Clause]:
    words, names = _marked(sentence)
    words = _TWO_CLAUSES.sub(f"{NAME};", words)
    sizes = (max(each.count(NAME), 1) for each in re.findall(f"{_LIST.pattern}|{NAME}", words))
    queue = iter(names)
    groups = iter([tuple(next(queue) for _ in range(size)) for size in sizes])
    found: list[Clause] = []
    is_denied = False
    pieces = [piece.strip() for piece in _BREAK.split(_LIST.sub(NAME, words)) if piece.strip()]
    for place, piece in enumerate(pieces):
        # "Not in manual, forced or local mode": a denial reaches the end of its list.
        is_denied = is_denied and (
            _is_list_item(piece, pieces[place:]) or pieces[place - 1].endswith((" not", " pas"))
        )
        clause = Clause(piece, [next(groups) for _ in range(piece.count(NAME))])
        is_excluded = any(_RULED_OUT.search(each) for each in _up_to_verb(pieces[place:]))
        is_denied = _read(clause, is_denied=is_denied, is_excluded=is_excluded)
        found.append(clause)
    return found


def blamed(sentence: str) -> list[str]:
    """The devices that it calls a cause."""
    words, names = _marked(sentence)
    return [
        names[words.count(NAME, 0, match.start(match.lastindex or 1))]
        for match in _BLAME.finditer(words)
        if not _NEGATOR.search(words[max(match.start() - 8, 0) : match.start()])
    ]


def _marked(sentence: str) -> tuple[str, list[str]]:
    names: list[str] = []

    def mark(match: re.Match[str]) -> str:
        if not (len(match[0]) == 1 or tags_in(match[0])) or _CLOCK.fullmatch(match[0]):
            return match[0]
        name, _, line = (
            match[0].partition(":") if re.search(r":\d+$", match[0]) else (match[0], "", "")
        )
        names.append(name.lower())
        return NAME + f" line {line}" * bool(line)

    text = re.sub(f"{TAG.pattern}|{_LETTER.pattern}", mark, re.sub(f"[{NAME}`*]", "", sentence))
    words = re.sub(r"['\u2019\"]|(?<=[a-z])-(?=[a-z])", " ", folded(text))
    words = re.sub(r"\bhalf an hour\b", "30 minutes", " ".join(words.split()))
    words = re.sub(
        rf"\b({'|'.join(_TENS)}) ({'|'.join(_COUNTS.split()[1:10])})\b",
        lambda match: str(_TENS[match[1]] + _SPELT.get(match[2], 1)),
        words,
    )
    return re.sub(r"\b[a-z]+\b", lambda match: str(_SPELT.get(match[0], match[0])), words), names


def _is_list_item(piece: str, rest: list[str]) -> bool:
    is_bare = not re.match("and |but |et |mais |with |so ", piece) and NAME not in piece
    return (
        is_bare
        and len(piece.split()) < 6
        and any(re.search(r"\b(?:n?or|ou|ni)\b", each) for each in rest[:2])
    )


def _up_to_verb(pieces: list[str]) -> Iterator[str]:
    for piece in pieces:
        yield piece
        if len(piece.split()) > 2:
            return


def _read(clause: Clause, *, is_denied: bool, is_excluded: bool) -> bool:
    """Fills the clause in, and says whether it ends under a denial."""
    words = clause.words
    negator = _NEGATOR.search(words)
    start = 0 if is_denied else negator.start() if negator else len(words)
    if is_excluded:
        start = len(words) if re.search(r"\bnot\b", words) else 0
    elif " until " in words[start:]:  # "It did not begin until five" says that it began.
        start = len(words)
    elif negator and re.search(
        r"\b(?:is|was|are|were|est|sont) (?:not|pas) (?:present|found|seen|shown)", words
    ):
        start = 0
    rest = _take_quantities(words, clause.quantities)
    matches = [
        (match, state) for state, pattern in PATTERNS.items() for match in pattern.finditer(words)
    ]
    for match, state in sorted(matches, key=lambda pair: -len(pair[0][0])):
        if rest[match.start() : match.end()] == match[0]:
            rest = _blanked(rest, match)
            role = (
                "from "
                * words[: match.start()].endswith(("from ", "de "))
                * (state in ("true", "false"))
            )
            clause.states.append(
                denied(state) if _is_within_reach(words, start, match.start()) else role + state
            )
    after = terms(_NEGATOR.sub(" ", rest[start:]))
    clause.terms = dict.fromkeys(terms(rest[:start]), False) | dict.fromkeys(after, True)
    return start < len(words)


def _is_within_reach(words: str, negator: int, state: int) -> bool:
    """In "a counter that is not updated has put it in fault", the denial ends at the next verb."""
    return state >= negator and not (
        negator and re.search(r"\w+ \w+ .*\b(?:has|have|is|was) ", words[negator:state])
    )


def _take_quantities(words: str, found: list[Quantity]) -> str:
    for match in _DATE.finditer(words):
        name = match["month"] or match["month2"]
        month = match["m"] or next(n for n, each in enumerate(_MONTHS, 1) if re.match(each, name))
        found.append(
            Quantity(100 * int(month) + int(match["d"] or match["day"] or match["day2"]), "date", 0)
        )
        words = _blanked(words, match)
    for match in _CLOCK.finditer(words):
        seconds = (
            3600 * int(match[1]) + 60 * int(match[2]) + float((match[3] or "0").replace(",", "."))
        )
        found.append(
            Quantity(
                seconds, "clock", 30 if not match[3] else 0.5 if len(match[3]) == 2 else 0.0005
            )
        )
        words = _blanked(words, match)
    for match in _NUMBER.finditer(words):
        written = match["unit"] or ""
        unit = next(
            (name for name, each in _UNITS.items() if re.fullmatch(any_of(each), written)), written
        )
        # A comma is a French decimal point, except in an English count.
        is_count = not unit and re.fullmatch(r"\d{1,3}(?:,\d{3})+", match["number"])
        digits = match["number"].replace(",", "" if is_count else ".")
        whole, _, fraction = digits.partition(".")
        value = float(f"{whole}.{fraction.replace('.', '')}0")
        role = {"from": "from", "de": "from", "d": "from", "to": "to", "a": "to"}.get(
            match["role"], ""
        )
        label = {"status": "code", "statut": "code", "ligne": "line"}.get(
            match["label"], match["label"]
        )
        slack = 0.5 * 10.0 ** -len(fraction) if unit or fraction else 0
        found.append(Quantity(value, unit or label or "", slack, role))
        words = _blanked(words, match)
    units = {each.role: each.unit for each in found if each.role}
    unit = next(filter(None, units.values()), "")
    found[:] = [
        each._replace(unit=each.unit or unit, slack=each.slack or 0.5 * bool(unit))
        if len(units) == 2 and each.role
        else each._replace(role="")
        for each in found
    ]
    return words


def _blanked(words: str, match: re.Match[str]) -> str:
    return words[: match.start()] + " " * len(match[0]) + words[match.end() :]
