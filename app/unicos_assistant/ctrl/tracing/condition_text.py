"""Puts a condition into words."""

from unicos_assistant.ctrl.tracing.diagrams import ignoring_tests, is_never, node, nodes
from unicos_assistant.ctrl.tracing.symbols import TRUE, Decision, Value

_MAX_DESCRIBED_NODES = 40


def condition_text(condition: Value) -> str:
    """Empty if it always holds."""
    clauses = _ClauseWriter().clauses(ignoring_tests(condition, lambda test: test.is_incidental))
    # "x == 2" already says that x is not 0 or 1.
    settled = {each.partition(" == ")[0] for each in clauses if " == " in each}
    return _all_of(
        [
            each
            for each in dict.fromkeys(clauses)
            if " != " not in each or each.partition(" != ")[0] not in settled
        ]
    )


def _all_of(clauses: list[str]) -> str:
    if len(clauses) == 1 and clauses[0][:1] == "(" and " or " in clauses[0]:
        return clauses[0][1:-1]
    return " and ".join(clauses)


class _ClauseWriter:
    def __init__(self) -> None:
        self._nodes_left = _MAX_DESCRIBED_NODES

    def clauses(self, condition: Value) -> list[str]:
        """The parts of a conjunction."""
        if not isinstance(condition, Decision):
            return []
        self._nodes_left -= 1
        if self._nodes_left < 0:
            return ["…"]
        test = condition.test
        if is_never(condition.no):
            return [test.text, *self.clauses(condition.yes)]
        if is_never(condition.yes):
            return [test.opposite, *self.clauses(condition.no)]
        if middle := _dominator(condition):
            return self.clauses(_up_to(condition, middle)) + self.clauses(middle)
        sides = (test.text, condition.yes), (test.opposite, condition.no)
        is_either_enough = any(side.key == TRUE.key for _, side in sides)
        options = [
            self.clauses(side)
            if is_either_enough and side.key != TRUE.key
            else [text, *self.clauses(side)]
            for text, side in sides
        ]
        return [f"({' or '.join(map(_all_of, options))})"]


def _dominator(condition: Decision) -> Decision | None:
    """A node on every path to TRUE. It splits the condition into two, both of which hold."""
    choices = [each for each in nodes(condition) if isinstance(each, Decision)]
    ahead = {condition.key}
    for each in sorted(choices, key=lambda each: each.order):
        if each is not condition and len(ahead) == 1:
            return each
        ahead.discard(each.key)
        ahead.update(side.key for side in (each.yes, each.no) if not is_never(side))
    return None


def _up_to(condition: Value, middle: Value) -> Value:
    memo: dict[int, Value] = {middle.key: TRUE}

    def walk(each: Value) -> Value:
        if isinstance(each, Decision) and each.key not in memo:
            memo[each.key] = node(each.test, walk(each.yes), walk(each.no))
        return memo.get(each.key, each)

    return walk(condition)
