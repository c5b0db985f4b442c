"""Reads the templates, and draws tagged sentences from them. README.md describes their syntax."""

import html
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

FOLDER = Path(__file__).parent
NO_TAG = ""

_SYNTAX = re.compile(r"(<device>|<function>|<\w+:|\{\w+\}|[()|>])")
_SYLLABLES = re.findall("..", "bacodufegilomanupirasetovizoterlonesalumorin")


class Piece(NamedTuple):
    """A run of text with one tag."""

    text: str
    tag: str = NO_TAG


class Tagged(NamedTuple):
    tag: str
    content: "Sequence"


class Choice(NamedTuple):
    alternatives: list["Sequence"]


class Placeholder(NamedTuple):
    name: str


Sequence: TypeAlias = list[str | Tagged | Choice | Placeholder]


class Template(NamedTuple):
    section: str
    """An intent, or the name of a placeholder."""
    language: str
    content: Sequence
    weight: float
    """A template with many alternatives is drawn more often."""


def read_templates(folder: Path) -> Iterator[Template]:
    for path in sorted(folder.glob("*.txt")):
        section = language = ""
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.startswith("=="):
                section, language = line[2:].split()
            elif line.strip() and not line.startswith("#"):
                try:
                    yield Template(section, language, parse(line.strip()), _weight(line))
                except ValueError as error:
                    raise ValueError(f"{path.name}:{number}: {error}") from error


def _weight(line: str) -> float:
    return min(1 + line.count("|") / 6, 4)


def parse(line: str) -> Sequence:
    content, end = _sequence(iter(filter(None, _SYNTAX.split(line))))
    if end:
        raise ValueError(f"a stray {end}")
    return content


def _sequence(symbols: Iterator[str]) -> tuple[Sequence, str]:
    """Reads up to a closing symbol, which it also returns; that is empty at the end of the line."""
    content: Sequence = []
    for symbol in symbols:
        if symbol in ("|", ")", ">"):
            return content, symbol
        if symbol == "(":
            content.append(_choice(symbols))
        elif re.fullmatch(r"<\w+:", symbol):
            inner, end = _sequence(symbols)
            if end != ">":
                raise ValueError(f"{symbol} is not closed")
            content.append(Tagged(symbol[1:-1], inner))
        elif re.fullmatch(r"\{\w+\}", symbol):
            content.append(Placeholder(symbol[1:-1]))
        else:
            content.append(html.unescape(symbol))
    return content, ""


def _choice(symbols: Iterator[str]) -> Choice:
    alternatives, end = [], "|"
    while end == "|":
        alternative, end = _sequence(symbols)
        alternatives.append(alternative)
    if end != ")":
        raise ValueError("a ( is not closed")
    return Choice(alternatives)


class Expander:
    """Draws one of the sentences that a template stands for."""

    def __init__(self, generator: random.Random) -> None:
        self._random = generator
        self._phrases: dict[tuple[str, str], list[Sequence]] = defaultdict(list)
        for name, language, content, _ in read_templates(FOLDER / "phrases"):
            self._phrases[name, language].append(content)

    def draw(self, content: Sequence, language: str, tag: str = NO_TAG) -> Iterator[Piece]:
        """An outer tag overrides those inside it."""
        for node in content:
            if isinstance(node, str):
                yield Piece(node, tag)
            elif isinstance(node, Tagged):
                yield from self.draw(node.content, language, tag or node.tag)
            elif isinstance(node, Choice):
                yield from self.draw(self._random.choice(node.alternatives), language, tag)
            else:
                yield from self.phrase(node.name, language, tag)

    def phrase(self, name: str, language: str, tag: str = NO_TAG) -> Iterator[Piece]:
        if name == "unknown":
            # Every plant has words that no example has, so some are made up.
            yield Piece(
                "".join(self._random.choices(_SYLLABLES, k=self._random.randint(3, 5))), tag
            )
            return
        if (name, language) not in self._phrases:
            raise ValueError(f"there is no placeholder {{{name}}} in {language}")
        # Operators mix languages, and plants are often described in English.
        if language == "fr" and name in ("machine", "measurement") and self._random.random() < 0.1:
            language = "en"
        yield from self.draw(self._random.choice(self._phrases[name, language]), language, tag)
