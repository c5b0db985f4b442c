"""Parses a whole script. A syntax error loses only the function that holds it."""

import re
from contextlib import suppress

from unicos_assistant.domain.text import msg
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.lexer import END, CtrlSyntaxError, is_name
from unicos_assistant.engines.ctrl.language.statements import StatementParser
from unicos_assistant.engines.ctrl.language.syntax import (
    Expression,
    Function,
    Script,
    Span,
    Variable,
)

_DIRECTIVE = re.compile(r'#\s*(?:uses\s*"([^"]*)"|event\s+(\w+)|property\s+(?:\S+\s+(\w+))?)')
_QUOTED_WORD = re.compile(r'"(?:[^"]*[\s{;])?(\w+)(?:"|\()')
_MAX_HEADER_LENGTH = 300


def parse_script(text: str, first_line: int = 1) -> Script:
    """Parses a script. Syntax errors are listed in its `problems`, and never raised."""
    return _ScriptParser(text, first_line).members_until(END)


def parse_expression(text: str) -> Expression | None:
    """Parses text that is exactly one expression, and returns None for any other."""
    parser = _ScriptParser(text)
    with suppress(CtrlSyntaxError):
        expression = parser.expression()
        return expression if parser.token == END else None
    return None


class _ScriptParser(StatementParser):
    def members_until(self, closer: str) -> Script:
        script, depth = Script(), self.depth
        while self.token not in (closer, END):
            start = self.index
            try:
                self._member(script)
            except CtrlSyntaxError as error:
                script.problems.append(str(error))
                self.depth, failed_at, self.index = depth, self.index, start
                self.modifiers()
                if name := self._function_name():
                    script.broken[name] = str(error)
                self._recover(start, failed_at)
        return script

    def _member(self, script: Script) -> None:
        start = self.index
        if self.accept(";"):
            return
        if self.token[0] == "#":
            self._directive(script)
            return
        modifiers = self.modifiers()
        if self.token in ("class", "struct") and is_name(self.peek()):
            self._class(script, start)
        elif self.token == "enum":
            self._enum(script, start)
        elif self.token == "using" and self.peek(2) == "=":
            self.index += 3
            self.type()
        elif self._function_name() and not self._is_object():
            function = self._function(start, modifiers)
            script.functions.setdefault(function.name, function)
        else:
            variables, span = self.variables(modifiers), self._span(start)
            script.variables |= {each.name: (each, span) for each in variables}

    def _directive(self, script: Script) -> None:
        match = _DIRECTIVE.match(self.token)
        if not match:
            raise self.error(msg("#uses, #event or #property"))
        self.take()
        script.uses += filter(None, [match[1]])
        script.events.update(filter(None, [match[2]]))
        script.properties.update(filter(None, [match[3]]))

    def _function_name(self) -> str | None:
        """Returns the function's name if a header starts here. The return type is optional."""
        end = self.index + 1 if self.token == "~" else self.type_end(self.index)
        if end is None:
            return None
        if self.tokens[end] == "(":
            return self.token
        if self.tokens[end] == "&":
            end += 1
        name = self.tokens[end]
        if not is_name(name) or self.tokens[end + 1] != "(":
            return None
        return f"~{name}" if self.token == "~" else name

    def _after_brackets(self) -> str | None:
        """Returns the token after the next balanced pair of parentheses."""
        depth = 0
        for index in range(self.index, min(self.index + _MAX_HEADER_LENGTH, len(self.tokens) - 1)):
            depth += {"(": 1, ")": -1}.get(self.tokens[index], 0)
            if not depth and self.tokens[index] == ")":
                return self.tokens[index + 1]
        return None

    def _is_object(self) -> bool:
        """Returns whether this is `T name(arguments);`, a variable that starts like a function."""
        return self.peek() != "(" and self._after_brackets() == ";"

    def _function(self, start: int, modifiers: set[str]) -> Function:
        name = self._function_name() or ""
        returns = "" if self.peek() == "(" or self.token == "~" else self.type()
        while self.take() != "(":
            pass
        parameters = self._parameters()
        base_arguments: list[Expression] = []
        while self.token in ("override", "const", "synchronized", ":"):
            if (word := self.take()) == ":":
                self.name()
            if word in ("synchronized", ":") and self.accept("("):
                arguments = self.expressions_until(")")
                base_arguments = arguments if word == ":" else base_arguments
        body = None if self.accept("=") and self.accept("0") else self.block()
        return Function(
            name,
            returns,
            parameters,
            body,
            self._span(start),
            base_arguments,
            "public" in modifiers,
        )

    def _parameters(self) -> list[Variable]:
        found = []
        while not self.accept(")"):
            if not (self.accept("...") or (self.peek() == ")" and self.accept("void"))):
                is_const = "const" in self.modifiers()
                type_name = (
                    "anytype" if self.peek() in (",", ")") or self.token == "&" else self.type()
                )
                is_reference, line, name = self.accept("&"), self.line, self.name()
                default = self.expression() if self.accept("=") else None
                found.append(
                    Variable(type_name, name, line, default, is_const, is_reference=is_reference)
                )
            if self.token != ")":
                self.expect(",")
        return found

    def _class(self, script: Script, start: int) -> None:
        self.take()
        name = self.name()
        if self.accept(";"):
            return
        base = self.name() if self.accept(":") else ""
        self.expect("{")
        with self.nested():
            members = self.members_until("}")
        script.problems += members.problems
        if not self.accept("}"):
            script.problems.append(str(self.error("'}'")))
        script.classes[name] = syntax.Class(name, base, members, self._span(start))

    def _enum(self, script: Script, start: int) -> None:
        self.expect("enum")
        name, items = self.name(), []
        self.expect("{")
        base: Expression = syntax.Literal(0)
        offset = 0
        while not self.accept("}"):
            line, item = self.line, self.name()
            if self.accept("="):
                base, offset = self.expression(), 0
            items.append(
                Variable(
                    "int",
                    f"{name}::{item}",
                    line,
                    syntax.Operation(base, [("+", syntax.Literal(offset))]),
                    is_const=True,
                )
            )
            offset += 1
            if self.token != "}":
                self.expect(",")
        span = self._span(start)
        script.variables |= {each.name: (each, span) for each in items}

    def _span(self, start: int) -> Span:
        tokens, last = self.tokens, self.index - 1
        mentions = set()
        for index in range(start + 1, last):
            token = tokens[index]
            if token[0] == '"':
                mentions.update(_QUOTED_WORD.findall(token[:_MAX_HEADER_LENGTH]))
            # A callback may be given by its bare name, as the first or second argument.
            elif is_name(token) and (
                tokens[index + 1] == "("
                or (
                    tokens[index + 1] == ","
                    and "Connect" in tokens[index - 2] + tokens[max(index - 4, 0)]
                )
            ):
                mentions.add(token)
        after_previous = self.starts[start - 1] + len(tokens[start - 1]) if start else 0
        return Span(
            after_previous,
            self.starts[start],
            self.starts[last] + 1,
            self.line_of(start),
            self.line_of(last),
            frozenset(mentions),
        )

    def _recover(self, start: int, failed_at: int) -> None:
        """Skips past the closing brace or, if that is missing, to the next function's header."""
        depth, margin = 0, self.column_of(start)
        for index in range(start, len(self.tokens)):
            token = self.tokens[index]
            depth += {"{": 1, "}": -1}.get(token, 0)
            self.index = index + (token != END)
            is_closed = token == END or (
                depth <= 0 and token[:1] in "};#" and self.index >= failed_at
            )
            if is_closed or (self.column_of(self.index) <= margin and self._is_header()):
                return

    def _is_header(self) -> bool:
        start = self.index
        self.modifiers()
        is_header = (
            self._function_name() not in (None, "synchronized") and self._after_brackets() == "{"
        )
        self.index = start
        return is_header
