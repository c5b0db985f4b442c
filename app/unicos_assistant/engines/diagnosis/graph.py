"""Builds the graph of troubles and finds its roots, in a time that is linear in its size."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime

from unicos_assistant.engines.diagnosis.inquiry import Trouble
from unicos_assistant.engines.diagnosis.rules.explanation import Blame, Explanation

_MAX_CHAIN_LENGTH = 64


class CauseGraph:
    """Follows each symptom upstream, and assigns every trouble that it meets to one cause."""

    def __init__(
        self,
        symptoms: Iterable[Trouble],
        explain: Callable[[Trouble], Explanation],
        order: Callable[[Trouble], tuple[int, datetime, str]],
    ) -> None:
        """`order` sorts the likelier cause first. A trouble with two causes is counted under that one."""
        self._order = order
        self._explanations: dict[Trouble, Explanation] = {}
        self._effects: defaultdict[Trouble, list[Trouble]] = defaultdict(list)
        self._towards_symptom: dict[Trouble, Trouble | None] = dict.fromkeys(symptoms)
        self.cause_of: dict[Trouble, Trouble] = {}
        """The cause of every trouble that counts. A device that is merely off is left out."""
        self.loops: list[list[Trouble]] = []
        self._explore(explain)
        self._assign_causes()

    @property
    def causes(self) -> list[Trouble]:
        """The troubles that are their own cause, the likeliest first."""
        return sorted(
            (trouble for trouble, cause in self.cause_of.items() if trouble == cause),
            key=self._order,
        )

    def upstream_of(self, trouble: Trouble) -> tuple[Trouble, ...]:
        return self._explanations[trouble].upstream

    def path_to_symptom(self, cause: Trouble, subject: str) -> list[Trouble]:
        """Returns the shortest path from a cause to a symptom, continued to the subject's own trouble."""
        path = [cause]
        while following := self._towards_symptom[path[-1]]:
            path.append(following)
        if path[-1].alias != subject:
            path += [each for each in self._effects[path[-1]] if each.alias == subject][:1]
        return path

    def path_onwards(self, cause: Trouble) -> list[Trouble]:
        """Returns one path from a cause through its effects, choosing those that spread furthest."""
        path = [cause]
        while len(path) < _MAX_CHAIN_LENGTH:
            effects = [
                each
                for each in self._effects[path[-1]][:_MAX_CHAIN_LENGTH]
                if each in self.cause_of and each not in path
            ]
            if not effects:
                break
            path.append(max(effects, key=lambda each: len(self._effects[each])))
        return path

    def _explore(self, explain: Callable[[Trouble], Explanation]) -> None:
        queue = deque(self._towards_symptom)
        while queue:
            trouble = queue.popleft()
            explanation = self._explanations[trouble] = explain(trouble)
            for earlier in explanation.upstream:
                self._effects[earlier].append(trouble)
                if earlier not in self._towards_symptom:
                    self._towards_symptom[earlier] = trouble
                    queue.append(earlier)

    def _assign_causes(self) -> None:
        blames = {trouble: self._blame(trouble) for trouble in self._explanations}
        for blame in (Blame.OWN, Blame.UNLESS_STARVED, Blame.PASSED_ON):
            for trouble in sorted(
                (each for each, its in blames.items() if its is blame), key=self._order
            ):
                if trouble not in self.cause_of:
                    self._assign_to_effects(
                        self._last_upstream(trouble) if blame is Blame.PASSED_ON else trouble,
                        blames,
                    )

    def _blame(self, trouble: Trouble) -> Blame:
        """Returns a trouble's blame. A sensor stays a cause if its feeder failed by itself."""
        explanation = self._explanations[trouble]
        if explanation.blame is Blame.UNLESS_STARVED and any(
            reason.alias == feeder.alias and self._explanations[reason].blame is Blame.OWN
            for feeder in explanation.upstream
            for reason in (feeder, *self.upstream_of(feeder))
        ):
            return Blame.OWN
        return explanation.blame

    def _assign_to_effects(self, cause: Trouble, blames: Mapping[Trouble, Blame]) -> None:
        self.cause_of[cause] = cause
        queue = [cause]
        while queue:
            for effect in self._effects[queue.pop()]:
                if effect not in self.cause_of and blames[effect] is not Blame.OWN:
                    self.cause_of[effect] = cause
                    queue.append(effect)

    def _last_upstream(self, trouble: Trouble) -> Trouble:
        """Picks a cause where the trail ends at a device that is merely off, or runs in a loop."""
        trail = {trouble: 0}
        while upstream := self.upstream_of(trouble):
            trouble = min(upstream, key=self._order)
            if trouble in trail:
                self.loops.append(list(trail)[trail[trouble] :])
                if seen := list(filter(self._is_seen, self.loops[-1])):
                    return min(seen, key=lambda each: self._order(each)[1:])
                break
            trail[trouble] = len(trail)
        return next(filter(self._is_seen, reversed(trail)))

    def _is_seen(self, trouble: Trouble) -> bool:
        return self._explanations[trouble].blame is not Blame.UNSEEN
