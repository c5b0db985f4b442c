"""Finds the devices that a question names."""

import re
from collections.abc import Iterable, Sequence

from unicos_assistant.domain.names import Names
from unicos_assistant.domain.plant import Device
from unicos_assistant.engines.language.plain import plain, says, tags_in
from unicos_assistant.engines.search.words import terms

_WORD = re.compile(r"\w+(?:[-:.]+\w+)*")
_MOST_WORDS = 3
_SPACED = re.compile(r"\b[A-Z]{2,5} \d{2,}\b")
_ONLY_A_NUMBER = re.compile(
    r"(?:and|et|what about|how about|same for|now) (?:the |la |le |for |pour |number )?(\d+) ?\??"
)


def named_in(text: str, names: Names) -> list[str]:
    """As the plant spells them. A tag that it lacks is kept, to be reported and not passed over."""
    words = _WORD.findall(re.sub(r"(?<=\w)['\u2019]s\b", "", text))
    found, place = [], 0
    while place < len(words):
        runs = (words[place : place + count] for count in range(_MOST_WORDS, 0, -1))
        run = next((each for each in runs if _is_known(" ".join(each), names)), None)
        if run is None and _SPACED.fullmatch(pair := " ".join(words[place : place + 2])):
            run = pair.split()
        if run or tags_in(words[place]):
            typed = " ".join(run) if run else _without_element(words[place], names)
            found.append(fitting[0] if len(fitting := names.fitting(typed)) == 1 else typed)
        place += len(run or [""])
    return list(dict.fromkeys(found))


def as_plain_tags(text: str, names: Names) -> str:
    """With a usual tag for each name that does not look like one, such as `Pump_isOff` or `Level`."""

    def tag(match: re.Match[str]) -> str:
        is_odd = plain(match[0]) != "dev" and _is_known(match[0], names)
        return "XV101" if is_odd and not match[0].islower() else match[0]

    return _WORD.sub(tag, text) if names.aliases else text


def renumbered(text: str, earlier: Sequence[str]) -> tuple[str, ...]:
    """After TT_101, "and 201?" is TT_201."""
    match = _ONLY_A_NUMBER.fullmatch(plain(text))
    numbers = list(re.finditer(r"\d+", earlier[0])) if match and earlier else []
    if not (match and numbers):
        return ()
    old = max(reversed(numbers), key=lambda each: len(each[0]) == len(match[1]))
    return (earlier[0][: old.start()] + match[1] + earlier[0][old.end() :],)


def refers_back(text: str) -> bool:
    return says(
        text,
        """it its this(?!_(?:morning|afternoon|evening|night|shift|week|month|year))
        that these those they them same one elle elles ca cela celle celui son sa ses
        cette(?!_(?:nuit|semaine|annee)) ce(?!_(?:qu|matin|soir)) (?<=t_)il ^[a-z]+_l[ae](?=\\W*$)
        il(?=_(?:est|a|se|ne|s)_)""",
    )


def described_in(text: str, devices: Iterable[Device]) -> list[str]:
    """Those whose whole description is in the question; of them, the most fully described."""
    said = set(terms(text))
    sizes = {
        each.alias: len(own)
        for each in devices
        if (own := set(terms(each.description))) and own <= said
    }
    return [alias for alias, size in sizes.items() if size == max(sizes.values())]


def _is_known(words: str, names: Names) -> bool:
    """A plain word is a name only as the plant spells it: a device may be called `Level`."""
    fitting = names.fitting(words)
    return bool(
        fitting
        and (re.search(r"[\d_]", words) or words.isupper() or " " in words or words in fitting)
    )


def _without_element(word: str, names: Names) -> str:
    device = word.partition(".")[0]
    return device if names.fitting(device) else word
