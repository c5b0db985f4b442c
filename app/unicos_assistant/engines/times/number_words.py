"""Reads the whole numbers below 100 that occur in times, in digits or in words."""

_ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
_FRENCH = """zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze
    seize"""
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FRENCH_TENS = {"vingt": 20, "trente": 30, "quarante": 40, "cinquante": 50}
_FRENCH_TWENTIES = {"soixante": 60, "quatre vingt": 80}


def _spellings() -> dict[str, int]:
    english = {word: value for value, word in enumerate(_ENGLISH.split())}
    french = {word: value for value, word in enumerate(_FRENCH.split())}
    french |= {"une": 1, "dix sept": 17, "dix huit": 18, "dix neuf": 19}
    spellings = english | french | {"quatre vingts": 80}
    for tens, name in enumerate(_ENGLISH_TENS.split(), start=2):
        spellings[name] = 10 * tens
        for word, value in english.items():
            if 0 < value < 10:
                spellings[f"{name} {word}"] = 10 * tens + value
    for name, base in (_FRENCH_TENS | _FRENCH_TWENTIES).items():
        spellings[name] = base
        for word, value in french.items():
            if 0 < value < (20 if name in _FRENCH_TWENTIES else 10):
                spellings[f"{name} {word}"] = spellings[f"{name} et {word}"] = base + value
    return spellings


_SPELLINGS = _spellings()


def parse_number(text: str) -> int | None:
    """Reads "45", "forty five" or "quarante cinq". The text is in lower case, with no hyphens."""
    if text.isascii() and text.isdigit() and len(text) <= 2:
        return int(text)
    return _SPELLINGS.get(text)
