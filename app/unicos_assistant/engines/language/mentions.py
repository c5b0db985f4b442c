"""Finds the devices that a text names, and tells whether it refers back to earlier ones."""

import re

from unicos_assistant.domain.names import Names
from unicos_assistant.engines.language.plain import says, tags_in

_WORD = re.compile(r"\w+(?:[-:.]+\w+)*")
_MAX_NAME_WORDS = 3
_SPACED = re.compile(r"\b[A-Z]{2,5} \d{2,}\b")


def named_in(text: str, names: Names) -> list[str]:
    """Returns the names in a text, as the plant spells them.

    A tag that the plant lacks is kept, so that it is reported.
    """
    words = _WORD.findall(re.sub(r"(?<=\w)['\u2019]s\b", "", text))
    found, place = [], 0
    while place < len(words):
        runs = (words[place : place + count] for count in range(_MAX_NAME_WORDS, 0, -1))
        run = next((each for each in runs if _is_known(" ".join(each), names)), None)
        if run is None and _SPACED.fullmatch(pair := " ".join(words[place : place + 2])):
            run = pair.split()
        if run or tags_in(words[place]):
            typed = " ".join(run) if run else _without_element(words[place], names)
            found.append(fitting[0] if len(fitting := names.fitting(typed)) == 1 else typed)
        place += len(run or [""])
    return list(dict.fromkeys(found))


def refers_back(text: str) -> bool:
    """Tells whether the text has a word such as "it" or "this", which points to an earlier answer."""
    return says(
        text,
        """it its this(?!_(?:morning|afternoon|evening|night|shift|week|month|year))
        that these those they them same one elle elles ca cela celle celui son sa ses
        cette(?!_(?:nuit|semaine|annee)) ce(?!_(?:qu|matin|soir)) (?<=t_)il ^[a-z]+_l[ae](?=\\W*$)
        il(?=_(?:est|a|se|ne|s)_)""",
    )


def _is_known(words: str, names: Names) -> bool:
    """Tells whether the words are a name.

    A plain word is one only as the plant spells it, as `Level` may be.
    """
    fitting = names.fitting(words)
    return bool(
        fitting
        and (re.search(r"[\d_]", words) or words.isupper() or " " in words or words in fitting)
    )


def _without_element(word: str, names: Names) -> str:
    device = word.partition(".")[0]
    return device if names.fitting(device) else word
