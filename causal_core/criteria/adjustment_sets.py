"""The sets that answer a question by adjustment. Every list is lazy, since it can be exponentially long."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from causal_core.criteria.adjustment import Adjustment, judged
from causal_core.criteria.adjustment_flaws import Flaw, flaw_of_every_set
from causal_core.criteria.adjustment_routes import NO_WISHES, Question, Route, Wishes
from causal_core.diagram import Names
from causal_core.graph import NodeSet, members
from causal_core.limits import NO_DEADLINE, Deadline
from causal_core.separation.cuts import Cuts
from causal_core.separation.reach import connected
from causal_core.study import Study


class OptimalSet(Struct, frozen=True):
    """Unless `proved`, no set need be best in every model, and this one is a good guess: it predicts the outcome."""

    variables: Names
    proved: bool


class AdjustmentSets:
    """The adjustment sets of a study. A list raises `TimeoutError` if it is still at work past the deadline."""

    def __init__(self, study: Study, wishes: Wishes = NO_WISHES, deadline: Deadline = NO_DEADLINE) -> None:
        self._question = question = Question(study, wishes)
        self._deadline = deadline
        self._names = question.names

    @cached_property
    def _supported(self) -> list[tuple[Route, NodeSet]]:
        question = self._question
        return self._open_to([(route, question.allowed & route.covered) for route in question.supported])

    def minimal(self) -> Iterator[Names]:
        """The sets that the datasets support, and that have no member to spare."""
        yield from map(self._names, self._minimal(self._supported))

    def lacking(self) -> Iterator[Names]:
        """The minimal sets that would work if more were measured, or known without bias."""
        question = self._question
        for adjusted in self._minimal(self._open_to([(route, question.allowed) for route in question.routes])):
            if not self._admitted(self._supported, adjusted, adjusted):
                yield self._names(adjusted)

    def smallest(self) -> Iterator[Names]:
        """The supported sets with the fewest members."""
        starts = [start for route, allowed in self._supported for start in self._starts(route, allowed)]
        sizes = []
        for kept, cuts in starts:
            self._deadline.check()
            sizes.append((kept | next(cuts.smallest())).bit_count())
        seen, least = set(), min(sizes, default=0)
        for (kept, cuts), size in zip(starts, sizes, strict=True):
            for cut in cuts.smallest() if size == least else ():
                self._deadline.check()
                if kept | cut not in seen:
                    seen.add(kept | cut)
                    yield self._names(kept | cut)

    def all(self) -> Iterator[Names]:
        """Every supported set, with polynomial delay."""
        waiting = [(self._question.required, self._question.allowed)]
        while waiting:
            self._deadline.check()
            least, most = waiting.pop()
            if least == most and self._admitted(self._supported, least, most):
                yield self._names(least)
            elif self._admitted(self._supported, least, most):
                undecided = 1 << (most & ~least).bit_length() - 1
                waiting += [(least | undecided, most), (least, most & ~undecided)]

    def optimal(self) -> OptimalSet | None:
        """The supported set whose estimate has the least asymptotic variance, or None if none is found.

        It is what stands nearest the outcome. That is best among the ancestors, and best of all if no other variable
        then says anything about the outcome (Henckel, Perković and Maathuis, 2022; Smucler, Sapienza and Rotnitzky,
        2022). The theory covers one treatment and outcome, in one dataset with no selection.
        """
        try:
            route, allowed = self._supported[0]
            kept, _ = next(self._starts(route, allowed))
        except (IndexError, TimeoutError):
            return None
        nearest = self._confounding(route, allowed).nearest_right() or 0
        adjusted = self._question.required | nearest
        if not route.admits(adjusted, adjusted):
            adjusted |= kept
        held = adjusted | route.held | route.left
        informative = connected(route.graph, route.outcomes, held) & allowed & ~held
        plain = len(self._supported) == 1 and not route.origins and (route.left | route.outcomes).bit_count() == 2
        return OptimalSet(self._names(adjusted), plain and not informative and not self._question.direct)

    def judge(self, variables: Names, dataset: int | None = None) -> Adjustment:
        return judged(self._question, self._question.graph.set_of(variables), dataset)

    def flaw(self, dataset: int | None = None) -> Flaw | None:
        """Why no set could work even if more were measured, in `dataset` for choice; None if one could.

        It is None too if the time runs out, which the lists then report.
        """
        question = self._question
        try:
            if any(self._admits(route, question.required, question.allowed) for route in question.routes):
                return None
        except TimeoutError:
            return None
        datasets = [route.dataset for route in question.routes]
        return flaw_of_every_set(question, dataset if dataset in datasets or not datasets else datasets[0])

    def _open_to(self, routes: Sequence[tuple[Route, NodeSet]]) -> list[tuple[Route, NodeSet]]:
        """The routes that have a set, each with the variables that it may use."""
        required = self._question.required
        return [(route, most & ~route.forbidden) for route, most in routes if self._admits(route, required, most)]

    def _admitted(self, routes: Sequence[tuple[Route, NodeSet]], least: NodeSet, most: NodeSet) -> bool:
        return any(self._admits(route, least, most & allowed) for route, allowed in routes)

    def _admits(self, route: Route, least: NodeSet, most: NodeSet) -> bool:
        self._deadline.check()
        return route.admits(least, most)

    def _confounding(self, route: Route, allowed: NodeSet) -> Cuts:
        return Cuts.separating(route.graph, route.left, route.outcomes, route.held | self._question.required, allowed)

    def _starts(self, route: Route, allowed: NodeSet) -> Iterator[tuple[NodeSet, Cuts]]:
        """Each minimal way to meet condition 3, with what is then left of condition 2."""
        required, confounding = self._question.required, self._confounding(route, allowed)
        if not route.origins:
            yield required, confounding
            return
        selection = Cuts.separating(route.graph, route.origins, route.outcomes, route.fixed, allowed & route.pool)
        for reweighted in selection.without(required & selection.allowed).minimal():
            self._deadline.check()
            yield required | reweighted, confounding.without(reweighted)

    def _minimal(self, routes: Sequence[tuple[Route, NodeSet]]) -> Iterator[NodeSet]:
        seen = set()
        for route, allowed in routes:
            for kept, cuts in self._starts(route, allowed):
                for cut in cuts.minimal():
                    self._deadline.check()
                    # Along its own route no member of the cut can go, but another route may do with less.
                    adjusted = self._shrunk(routes, kept | cut, kept | cut if len(routes) > 1 else kept)
                    if adjusted not in seen:
                        seen.add(adjusted)
                        yield adjusted

    def _shrunk(self, routes: Sequence[tuple[Route, NodeSet]], adjusted: NodeSet, doubtful: NodeSet) -> NodeSet:
        required = self._question.required
        for v in members(doubtful & ~required):
            if self._admitted(routes, required, adjusted & ~(1 << v)):
                adjusted &= ~(1 << v)
        return adjusted
