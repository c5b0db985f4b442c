"""Puts a condition into words."""

from typing import NamedTuple

from unicos_assistant.domain.text import joined, msg_context
from unicos_assistant.engines.ctrl.tracing.diagrams import ignoring_tests, is_never, node, nodes
from unicos_assistant.engines.ctrl.tracing.symbols import TRUE, Decision, Value, code_text

_MAX_DESCRIBED_NODES = 40
_AND = code_text(" ", msg_context("condition", "and"), " ")
_OR = code_text(" ", msg_context("condition", "or"), " ")


class _Clause(NamedTuple):
    """Holds one part of a conjunction: a single test, or alternatives joined by "or"."""

    text: str
    is_disjunction: bool = False


def condition_text(condition: Value) -> str:
    """Returns a condition in words, or the empty string if it always holds."""
    essential = ignoring_tests(condition, lambda test: test.is_incidental)
    clauses = list(dict.fromkeys(_ClauseWriter().clauses(essential)))
    # "x == 2" already says that x is not 0 or 1.
    fixed = {_left_operand(each, "==") for each in clauses} - {None}
    return _all_of([each for each in clauses if _left_operand(each, "!=") not in fixed])


def _left_operand(clause: _Clause, operator: str) -> str | None:
    """Returns the left side of a clause that is a comparison with this CTRL operator."""
    left, found, _ = clause.text.partition(f" {operator} ")
    return left if found and not clause.is_disjunction else None


def _all_of(clauses: list[_Clause]) -> str:
    if len(clauses) == 1:
        return clauses[0].text
    texts = [
        code_text("(", each.text, ")") if each.is_disjunction else each.text for each in clauses
    ]
    return joined(_AND, texts)


class _ClauseWriter:
    """Turns a decision diagram into clauses, and cuts a long one short with an ellipsis."""

    def __init__(self) -> None:
        self._nodes_left = _MAX_DESCRIBED_NODES

    def clauses(self, condition: Value) -> list[_Clause]:
        """Returns clauses that all hold exactly when the condition does."""
        if not isinstance(condition, Decision):
            return []
        self._nodes_left -= 1
        if self._nodes_left < 0:
            return [_Clause("…")]
        test = condition.test
        if is_never(condition.no):
            return [_Clause(test.text), *self.clauses(condition.yes)]
        if is_never(condition.yes):
            return [_Clause(test.opposite), *self.clauses(condition.no)]
        if middle := _dominator(condition):
            return self.clauses(_up_to(condition, middle)) + self.clauses(middle)
        sides = (test.text, condition.yes), (test.opposite, condition.no)
        is_either_enough = any(side.key == TRUE.key for _, side in sides)
        options = [
            self.clauses(side)
            if is_either_enough and side.key != TRUE.key
            else [_Clause(text), *self.clauses(side)]
            for text, side in sides
        ]
        return [_Clause(joined(_OR, map(_all_of, options)), True)]


def _dominator(condition: Decision) -> Decision | None:
    """Finds a node on every path to TRUE. It splits the condition into two, which both hold."""
    choices = [each for each in nodes(condition) if isinstance(each, Decision)]
    ahead = {condition.key}
    for each in sorted(choices, key=lambda each: each.order):
        if each is not condition and len(ahead) == 1:
            return each
        ahead.discard(each.key)
        ahead.update(side.key for side in (each.yes, each.no) if not is_never(side))
    return None


def _up_to(condition: Value, middle: Value) -> Value:
    """Returns the condition under which a node is reached."""
    memo: dict[int, Value] = {middle.key: TRUE}

    def walk(each: Value) -> Value:
        if isinstance(each, Decision) and each.key not in memo:
            memo[each.key] = node(each.test, walk(each.yes), walk(each.no))
        return memo.get(each.key, each)

    return walk(condition)
