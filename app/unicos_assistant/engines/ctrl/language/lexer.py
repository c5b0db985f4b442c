"""Splits CTRL into tokens, and steps through them."""

import bisect
import re
from collections.abc import Iterator
from contextlib import contextmanager

from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.domain.text import msg, msg_context

END = ""
MAX_DEPTH = 100
_TOKEN = re.compile(
    r"""(?:\s++|//[^\n]*+|/\*.*?\*/)*+
    ( [^\W\d]\w*+ | \$\w++ | \#[^\n]*+
    | 0[xX][0-9a-fA-F]++[uUlL]*+ | (?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?[uUlLfF]*+
    | "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]|\\.[0-9a-fA-F]{0,4})?'
    | /\*.* | <<= | >>= | \.\.\. | :: | \+\+ | -- | && | \|\| | << | >> | [-+*/%&|^<>=!]= | . | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "a": "\a", "v": "\v", "\n": ""}


class CtrlSyntaxError(AssistantError):
    """The text is not valid CTRL. The message gives the line."""


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def unescaped(quoted: str) -> str:
    """Returns the text of a quoted literal, with its escape sequences decoded."""

    def character(match: re.Match[str]) -> str:
        code = match[1]
        if len(code) > 1 and code[0] in "xu":
            return chr(int(code[1:], 16)).encode(errors="replace").decode()
        return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPES.get(code, code)

    return _ESCAPE.sub(character, quoted[1:-1]) if "\\" in quoted else quoted[1:-1]


class TokenCursor:
    """Holds a script's tokens and the parser's position among them."""

    def __init__(self, text: str, first_line: int = 1) -> None:
        self.text = text
        self.tokens: list[str] = []
        self.starts: list[int] = []
        for match in _TOKEN.finditer(text):
            self.tokens.append(match[1])
            self.starts.append(match.start(1))
        # This padding lets the parser look ahead without checking for the end.
        self.tokens += [END] * 4
        self.starts += [len(text)] * 4
        self._breaks = [match.start() for match in re.finditer("\n", text)]
        self._first_line = first_line
        self.index = self.depth = 0

    @property
    def token(self) -> str:
        return self.tokens[self.index]

    @property
    def line(self) -> int:
        return self.line_of(self.index)

    def line_of(self, index: int) -> int:
        return self._first_line + bisect.bisect_left(self._breaks, self.starts[index])

    def column_of(self, index: int) -> int:
        before = bisect.bisect_left(self._breaks, self.starts[index])
        return self.starts[index] - (self._breaks[before - 1] + 1 if before else 0)

    def peek(self, ahead: int = 1) -> str:
        return self.tokens[self.index + ahead]

    def take(self) -> str:
        """Consumes the current token and returns it."""
        token = self.tokens[self.index]
        if token == END:
            raise self.error(msg_context("expected code", "more"))
        self.index += 1
        return token

    def accept(self, token: str) -> bool:
        """Consumes the current token if it is the given one, and returns whether it was."""
        if self.tokens[self.index] != token:
            return False
        self.index += 1
        return True

    def expect(self, token: str) -> None:
        """Consumes the given token, and raises an error if another is there."""
        if not self.accept(token):
            raise self.error(repr(token))

    def name(self) -> str:
        if not is_name(self.token):
            raise self.error(msg("a name"))
        return self.take()

    def error(self, wanted: str) -> CtrlSyntaxError:
        """Returns an error that says what was expected at the current token."""
        found = repr(self.token[:30])
        if self.token == END:
            found = msg_context("found in code", "the end")
        elif self.token.startswith("/*"):
            found = msg("a comment that never ends")
        return CtrlSyntaxError(
            msg(
                "line {line}: expected {wanted}, found {found}",
                line=self.line,
                wanted=wanted,
                found=found,
            )
        )

    def increase_depth(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise CtrlSyntaxError(
                msg("line {line}: nested more than {limit} deep", line=self.line, limit=MAX_DEPTH)
            )

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Counts one more level of nesting while the block runs."""
        before = self.depth
        self.increase_depth()
        yield
        self.depth = before
