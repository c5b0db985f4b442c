"""Parses types and expressions."""

import re

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.lexer import TokenCursor, is_name, unescaped
from unicos_assistant.engines.ctrl.language.syntax import Expression

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {operator: level for level, group in enumerate(_LEVELS) for operator in group.split()}
_ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="})
_NUMERIC_TYPES = frozenset(
    {
        "bool",
        "char",
        "int",
        "uint",
        "unsigned",
        "long",
        "ulong",
        "float",
        "double",
        "string",
        "time",
    }
)
_TEMPLATES = ("vector", "shared_ptr")
_CONSTANTS = {"true": True, "TRUE": True, "false": False, "FALSE": False, "nullptr": None}
_STATEMENT_WORDS = frozenset(
    {"if", "else", "for", "while", "do", "switch", "case", "return", "break", "continue"}
)
_WHOLE_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_MAX_NUMBER_LENGTH = 400
_MAX_TYPE_TOKENS = 60


class ExpressionParser(TokenCursor):
    """Parses types and expressions, by recursive descent and precedence climbing."""

    def type_end(self, start: int) -> int | None:
        """Returns the index after the type that begins at `start`, or None if none does."""
        tokens, end = self.tokens, start + 1
        if not is_name(tokens[start]) or tokens[start] in _STATEMENT_WORDS:
            return None
        if tokens[start] == "unsigned" and tokens[end] in ("int", "long", "char"):
            return end + 1
        while tokens[end] == "::" and is_name(tokens[end + 1]) and end < start + _MAX_TYPE_TOKENS:
            end += 2
        if tokens[start] not in _TEMPLATES or tokens[end] != "<":
            return end
        open_brackets = 0
        while tokens[end] and end < start + _MAX_TYPE_TOKENS:
            open_brackets += {"<": 1, ">": -1, ">>": -2}.get(tokens[end], 0)
            end += 1
            if open_brackets <= 0:
                return end
        return None

    def type(self) -> str:
        end = self.type_end(self.index)
        if end is None:
            raise self.error(msg("a type"))
        words, self.index = self.tokens[self.index : end], end
        return "uint" if words[0] == "unsigned" else "".join(words)

    def expression(self) -> Expression:
        before = self.depth
        self.increase_depth()
        result = self._operation(0)
        if self.accept("?"):
            then = self.expression()
            self.expect(":")
            result = syntax.Conditional(result, then, self.expression())
        elif self.token in _ASSIGNMENTS:
            line = self.line
            result = syntax.Assign(result, self.take()[:-1], self.expression(), line)
        self.depth = before
        return result

    def expressions_until(self, closer: str) -> list[Expression]:
        """Parses expressions separated by commas, and consumes the closing token."""
        found = []
        while not self.accept(closer):
            found.append(self.expression())
            if self.token != closer and not self.accept(","):
                raise self.error(repr(closer))
        return found

    def _operation(self, lowest: int) -> Expression:
        result = self._unary()
        while (level := _PRECEDENCE.get(self.token, -1)) >= lowest:
            rest = []
            while _PRECEDENCE.get(self.token) == level:
                rest.append((self.take(), self._operation(level + 1)))
            result = syntax.Operation(result, rest)
        return result

    def _unary(self) -> Expression:
        token = self.token
        if token in ("!", "-", "+", "~", "++", "--"):
            with self.nested():
                line = self.line
                self.take()
                operand = self._unary()
            if len(token) == 2:
                return syntax.Assign(operand, token[0], syntax.Literal(1), line)
            return syntax.Unary(token, operand)
        if token == "(" and self._is_cast():
            with self.nested():
                self.expect("(")
                name = self.type()
                self.expect(")")
                return syntax.Cast(name, self._unary())
        return self._suffixed()

    def _is_cast(self) -> bool:
        end = self.type_end(self.index + 1)
        if end is None or self.tokens[end] != ")":
            return False
        following = self.tokens[end + 1]
        if following in ("-", "+", "++", "--"):
            return self.peek() in _NUMERIC_TYPES
        return (
            following not in ("", "!=", ".")
            and following not in _STATEMENT_WORDS
            and (following[0].isalnum() or following[0] in "_$\"'(!~.")
        )

    def _suffixed(self) -> Expression:
        before, start = self.depth, self.index
        result = self._primary()
        while (token := self.token) in ("(", ".", "[", "++", "--"):
            self.increase_depth()
            self.index += 1
            if token == "(":
                result = syntax.Call(result, self.expressions_until(")"), self.line_of(start))
            elif token == ".":
                result = syntax.Member(result, self.name())
            elif token == "[":
                result = syntax.Index(result, self.expression())
                self.expect("]")
            else:
                result = syntax.Assign(
                    result, token[0], syntax.Literal(1), self.line_of(start), gives_old_value=True
                )
        self.depth = before
        return result

    def _primary(self) -> Expression:
        token = self.token
        if is_name(token) and token not in _STATEMENT_WORDS:
            return self._named()
        if self.accept("::"):
            return self._named()
        if self.accept("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if token[:1] == "$" and len(token) > 1:
            return syntax.Dollar(self.take())
        if token[:1] == "'" and len(token) > 1:
            return syntax.Literal(unescaped(self.take()))
        return syntax.Literal(self._string() if token[:1] == '"' else self._number())

    def _named(self) -> Expression:
        text = self.name()
        if text in _CONSTANTS:
            return syntax.Literal(_CONSTANTS[text])
        # Older code uses `new` as a name.
        if text == "new" and is_name(self.token):
            line, name = self.line, self.type()
            return syntax.New(name, self.expressions_until(")") if self.accept("(") else [], line)
        while self.accept("::"):
            text += "::" + self.name()
        return syntax.Name(text)

    def _string(self) -> str:
        """Parses a string literal, joining any that follow it directly."""
        parts = []
        while self.token[:1] == '"':
            if not _WHOLE_STRING.fullmatch(self.token):
                raise self.error(msg("a string that ends"))
            parts.append(unescaped(self.take()))
        return "".join(parts)

    def _number(self) -> int | float:
        digits = self.token[:_MAX_NUMBER_LENGTH].lower().rstrip("ul")
        try:
            if digits.startswith("0x"):
                value: int | float = int(digits, 16)
            elif digits.isdecimal():
                value = int(digits, 8 if re.fullmatch("0[0-7]+", digits) else 10)
            else:
                value = float(digits.rstrip("f"))
        except ValueError:
            raise self.error(msg("a value")) from None
        self.index += 1
        return value
