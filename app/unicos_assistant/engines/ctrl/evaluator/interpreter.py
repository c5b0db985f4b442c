"""Runs statements."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from unicos_assistant.engines.ctrl.evaluator import expressions
from unicos_assistant.engines.ctrl.evaluator.base import Evaluator
from unicos_assistant.engines.ctrl.language import syntax
from unicos_assistant.engines.ctrl.values import CtrlError, binary_operation, is_true


class _Jump(NamedTuple):
    word: str
    value: Any = None


class Interpreter(Evaluator):
    """Runs CTRL statements and expressions on concrete values."""

    def evaluate(self, expression: syntax.Expression) -> Any:
        return expressions.evaluate(self, expression)

    def run_body(self, body: syntax.Block) -> Any:
        jump = self._execute(body)
        return jump and jump.value

    def _execute(self, statement: syntax.Statement) -> _Jump | None:
        self.spend()
        match statement:
            case syntax.Evaluate(syntax.Call() as call):
                expressions.call(self, call, is_statement=True)
            case syntax.Evaluate():
                self.frame.line = statement.line
                self.evaluate(statement.expression)
            case syntax.Declare():
                for variable in statement.variables:
                    self.frame.scopes[-1][variable.name] = self.declare(variable)
            case syntax.Block():
                return self._in_scope(statement.statements)
            case syntax.If():
                chosen = next(
                    (body for test, body in statement.branches if is_true(self.evaluate(test))),
                    statement.otherwise,
                )
                return self._execute(chosen) if chosen else None
            case syntax.Jump():
                return _Jump(statement.word, statement.value and self.evaluate(statement.value))
            case _:
                return self._compound(statement)
        return None

    def _compound(self, statement: syntax.Loop | syntax.Switch | syntax.Try) -> _Jump | None:
        if isinstance(statement, syntax.Try):
            return self._try(statement)
        scopes = self.frame.scopes
        scopes.append({})
        try:
            jump = (
                self._loop(statement)
                if isinstance(statement, syntax.Loop)
                else self._switch(statement)
            )
        finally:
            scopes.pop()
        return None if jump and jump.word == "break" else jump

    def _in_scope(self, statements: Iterable[syntax.Statement]) -> _Jump | None:
        scopes = self.frame.scopes
        scopes.append({})
        try:
            return next(filter(None, map(self._execute, statements)), None)
        finally:
            scopes.pop()

    def _loop(self, loop: syntax.Loop) -> _Jump | None:
        if loop.start:
            self._execute(loop.start)
        is_due = not loop.tests_first
        while is_due or is_true(self.evaluate(loop.test)):
            is_due = False
            if (jump := self._execute(loop.body)) and jump.word != "continue":
                return jump
            for step in loop.steps:
                self.evaluate(step)
        return None

    def _switch(self, switch: syntax.Switch) -> _Jump | None:
        subject, labels = self.evaluate(switch.subject), [label for label, _ in switch.cases]
        default = labels.index(None) if None in labels else len(labels)
        first = next(
            (
                place
                for place, label in enumerate(labels)
                if label and binary_operation("==", subject, self.evaluate(label))
            ),
            default,
        )
        return self._in_scope(statement for _, body in switch.cases[first:] for statement in body)

    def _try(self, statement: syntax.Try) -> _Jump | None:
        try:
            return self._execute(statement.body)
        except CtrlError as error:
            self.last_exception = str(error)
            if statement.handler is None:
                raise
            return self._execute(statement.handler)
        finally:
            if statement.cleanup:
                self._execute(statement.cleanup)
