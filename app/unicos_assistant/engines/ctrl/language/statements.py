"""Parses the inside of a function."""

from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.language.expressions import ExpressionParser
from unicos_assistant.engines.ctrl.language.lexer import is_name
from unicos_assistant.engines.ctrl.language.syntax import Expression, Statement, Variable

_MODIFIERS = frozenset(
    {"public", "private", "protected", "static", "const", "global", "synchronized"}
)


class StatementParser(ExpressionParser):
    """Adds statements and variable declarations to the expression parser."""

    def modifiers(self) -> set[str]:
        found = set()
        while self.token in _MODIFIERS and self.peek() != "(":
            found.add(self.take())
        return found

    def block(self) -> syntax.Block:
        self.expect("{")
        statements = []
        while not self.accept("}"):
            statements.append(self._statement())
        return syntax.Block(statements)

    def variables(self, modifiers: set[str]) -> list[Variable]:
        """Parses a declaration, including its semicolon. A constant may have no type."""
        type_name = "anytype" if self.peek() == "=" else self.type()
        found: list[Variable] = []
        while not found or self.accept(","):
            self.accept("&")
            line = self.line
            variable = Variable(
                type_name, self.name(), line, None, "const" in modifiers, "static" in modifiers
            )
            if self.accept("="):
                variable.initial = self.expression()
            elif self.accept("("):
                variable.initial = syntax.New(type_name, self.expressions_until(")"), line)
            found.append(variable)
        self.expect(";")
        return found

    def _statement(self) -> Statement:
        before = self.depth
        self.increase_depth()
        statement = self._compound() or self._simple()
        self.depth = before
        return statement

    def _compound(self) -> Statement | None:
        match self.token:
            case "{":
                return self.block()
            case "if":
                return self._if()
            case "for" | "while" | "do":
                return self._loop()
            case "switch":
                return self._switch()
            case "try" if self.peek() == "{":
                self.take()
                body = self.block()
                handler = self._statement() if self.accept("catch") else None
                return syntax.Try(
                    body, handler, self._statement() if self.accept("finally") else None
                )
            case "synchronized" if self.peek() == "(":
                self.take()
                self._bracketed()
                return self._statement()
        return None

    def _simple(self) -> Statement:
        line = self.line
        if self.accept(";"):
            return syntax.Block([])
        if self.token in ("return", "break", "continue"):
            word = self.take()
            jump = syntax.Jump(
                word, self.expression() if word == "return" and self.token != ";" else None, line
            )
            self.expect(";")
            return jump
        modifiers = self.modifiers()
        if modifiers or ((end := self.type_end(self.index)) and is_name(self.tokens[end])):
            return syntax.Declare(self.variables(modifiers))
        statements: list[Statement] = [
            syntax.Evaluate(each, line) for each in self.expressions_until(";")
        ]
        return statements[0] if len(statements) == 1 else syntax.Block(statements)

    def _bracketed(self) -> Expression:
        self.expect("(")
        inner = self.expression()
        self.expect(")")
        return inner

    def _if(self) -> syntax.If:
        line, branches = self.line, []
        while self.accept("if"):
            branches.append((self._bracketed(), self._statement()))
            if not self.accept("else"):
                return syntax.If(branches, None, line)
        return syntax.If(branches, self._statement(), line)

    def _loop(self) -> Statement:
        line, word = self.line, self.take()
        if word == "while":
            return syntax.Loop(None, self._bracketed(), [], self._statement(), line)
        if word == "do":
            body = self._statement()
            self.expect("while")
            loop = syntax.Loop(None, self._bracketed(), [], body, line, tests_first=False)
            self.accept(";")
            return loop
        self.expect("(")
        if (
            ":" in self.tokens[self.index + 2 : self.index + 5]
            and "=" not in self.tokens[self.index : self.index + 4]
        ):
            return self._range_loop(line)
        start = self._simple()
        test = syntax.Literal(True) if self.token == ";" else self.expression()
        self.expect(";")
        return syntax.Loop(start, test, self.expressions_until(")"), self._statement(), line)

    def _range_loop(self, line: int) -> syntax.Loop:
        """Parses `for (T item : list)` into an ordinary loop over the list's positions."""
        self.modifiers()
        type_name = self.type()
        self.accept("&")
        name = self.name()
        self.expect(":")
        items, position = syntax.Name(f"{name} list"), syntax.Name(f"{name} position")
        start = syntax.Declare(
            [
                Variable("mixed", items.text, line, self.expression()),
                Variable("int", position.text, line),
            ]
        )
        self.expect(")")
        item = syntax.Declare(
            [
                Variable(
                    type_name, name, line, syntax.Call(syntax.Member(items, "at"), [position], line)
                )
            ]
        )
        test = syntax.Operation(
            position, [("<", syntax.Call(syntax.Member(items, "count"), [], line))]
        )
        step = syntax.Assign(position, "+", syntax.Literal(1), line)
        return syntax.Loop(start, test, [step], syntax.Block([item, self._statement()]), line)

    def _switch(self) -> syntax.Switch:
        line = self.line
        self.expect("switch")
        subject = self._bracketed()
        self.expect("{")
        cases: list[tuple[Expression | None, list[Statement]]] = []
        while not self.accept("}"):
            if self.token in ("case", "default"):
                cases.append((self.expression() if self.take() == "case" else None, []))
                self.expect(":")
            elif cases:
                cases[-1][1].append(self._statement())
            else:
                raise self.error("'case'")
        return syntax.Switch(subject, cases, line)
