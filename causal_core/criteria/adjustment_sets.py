"""The sets that answer a question by adjustment. Every list is lazy, since it can be exponentially long."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

from msgspec import Struct, structs

from causal_core.criteria.adjustment import Adjustment, judge_adjustment, judged
from causal_core.criteria.adjustment_flaws import Flaw, flaw_of_every_set
from causal_core.criteria.adjustment_routes import NO_WISHES, Question, Wishes
from causal_core.criteria.pairing import Pairing
from causal_core.diagram import Names
from causal_core.graph import NodeSet, last_member, members
from causal_core.limits import NO_DEADLINE, Deadline
from causal_core.separation.cuts import Cuts
from causal_core.separation.reach import connected
from causal_core.study import Study

_MOST_RETRIED = 20


class OptimalSet(Struct, frozen=True):
    """Unless `proved`, no set need be best in every model, and this one is a good guess: it predicts the outcome."""

    variables: Names
    proved: bool


class AdjustmentSets:
    """The adjustment sets of a study. A list raises `TimeoutError` if it is still at work past the deadline.

    Unless they are `exhaustive`, the lists may lack some sets, as there are too many indicators of missing values to
    try all their combinations.
    """

    def __init__(self, study: Study, wishes: Wishes = NO_WISHES, deadline: Deadline = NO_DEADLINE) -> None:
        self._question = question = Question(study, wishes)
        self._deadline, self._wishes = deadline, wishes
        self._names, self.exhaustive = question.names, question.exhaustive

    @cached_property
    def _supported(self) -> list[tuple[Pairing, NodeSet]]:
        question = self._question
        return self._open_to([(pairing, question.allowed & pairing.covered) for pairing in question.supported])

    def minimal(self) -> Iterator[Names]:
        """The sets that the datasets support, and that have no member to spare."""
        found = map(self._names, self._minimal(self._supported))
        yield from found if self.exhaustive else self._pared(chain(found, self._in_untried_rows()))

    def lacking(self) -> Iterator[Names]:
        """The minimal sets that would work if more were measured, or known without bias."""
        return (names for names in self._unsupported() if self.exhaustive or not self._in_own_rows(names).works)

    def _in_untried_rows(self) -> Iterator[Names]:
        return (names for names in islice(self._unsupported(), _MOST_RETRIED) if self._in_own_rows(names).works)

    def _unsupported(self) -> Iterator[Names]:
        question = self._question
        for adjusted in self._minimal(self._open_to([(pairing, question.allowed) for pairing in question.pairings])):
            if not self._admitted(self._supported, adjusted, adjusted):
                yield self._names(adjusted)

    def smallest(self) -> Iterator[Names]:
        """The supported sets with the fewest members."""
        starts = [start for pairing, allowed in self._supported for start in self._starts(pairing, allowed)]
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
                undecided = 1 << last_member(most & ~least)
                waiting += [(least | undecided, most), (least, most & ~undecided)]

    def optimal(self) -> OptimalSet | None:
        """The supported set whose estimate has the least asymptotic variance, or None if none is found.

        It is what stands nearest the outcome. That is best among the ancestors, and best of all if no other variable
        then says anything about the outcome (Henckel, Perković and Maathuis, 2022; Smucler, Sapienza and Rotnitzky,
        2022). The theory covers one treatment and outcome, in one dataset with no selection.
        """
        try:
            pairing, allowed = self._supported[0]
            kept, _ = next(self._starts(pairing, allowed))
        except (IndexError, TimeoutError):
            return None
        nearest = self._confounding(pairing, allowed).nearest_right() or 0
        adjusted = self._question.required | nearest
        if not pairing.admits(adjusted, adjusted):
            adjusted |= kept
        held = adjusted | pairing.held | pairing.left
        informative = connected(pairing.graph, pairing.outcomes, held) & allowed & ~held
        plain = len(self._supported) == 1 and not pairing.origins and (pairing.left | pairing.outcomes).bit_count() == 2
        return OptimalSet(self._names(adjusted), plain and not informative and not self._question.direct)

    def judge(self, variables: Names, dataset: int | None = None) -> Adjustment:
        question = self._question
        if not question.exhaustive and (own := self._in_own_rows(variables, dataset)).works:
            return own
        return judged(question, question.graph.set_of(variables), dataset)

    def _in_own_rows(self, variables: Names, dataset: int | None = None) -> Adjustment:
        study, only = self._question.study, self._wishes.dataset is not None
        chosen = self._wishes.dataset if only else dataset
        return judge_adjustment(study, variables, chosen, direct=self._wishes.direct, only=only)

    def _pared(self, found: Iterator[Names]) -> Iterator[Names]:
        """A set that was found among fewer rows than it needs may hold members that only make up for that."""
        seen = set()
        for variables in found:
            spare = [name for name in variables if name not in self._wishes.required]
            for name in (*spare, *spare):  # Dropping a member widens the rows, which can free an earlier one.
                self._deadline.check()
                fewer = tuple(other for other in variables if other != name)
                variables = fewer if name in variables and self._in_own_rows(fewer).works else variables
            if variables not in seen:
                seen.add(variables)
                yield variables

    def flaw(self, dataset: int | None = None) -> Flaw | None:
        """Why no set could work even if more were measured, in `dataset` for choice; None if one could.

        It is None too if the time runs out, which the lists then report.
        """
        question = self._question
        try:
            if any(self._admits(pairing, question.required, question.allowed) for pairing in question.pairings):
                return None
        except TimeoutError:
            return None
        datasets = [pairing.dataset for pairing in question.pairings]
        return flaw_of_every_set(question, dataset if dataset in datasets or not datasets else datasets[0])

    def _open_to(self, pairings: Sequence[tuple[Pairing, NodeSet]]) -> list[tuple[Pairing, NodeSet]]:
        """The pairings that have a set, each with the variables that it may use."""
        required = self._question.required
        return [
            (pairing, most & ~pairing.forbidden) for pairing, most in pairings if self._admits(pairing, required, most)
        ]

    def _admitted(self, pairings: Sequence[tuple[Pairing, NodeSet]], least: NodeSet, most: NodeSet) -> bool:
        return any(self._admits(pairing, least, most & allowed) for pairing, allowed in pairings)

    def _admits(self, pairing: Pairing, least: NodeSet, most: NodeSet) -> bool:
        self._deadline.check()
        return pairing.admits(least, most)

    def _confounding(self, pairing: Pairing, allowed: NodeSet) -> Cuts:
        given = pairing.held | self._question.required
        # The causes of an ignored condition may be reweighted, so they belong in the moral graph. It isn't itself held.
        cuts = Cuts.separating(pairing.graph, pairing.left, pairing.outcomes, given | pairing.ignored, allowed)
        return structs.replace(cuts, nodes=cuts.nodes | pairing.ignored)

    def _starts(self, pairing: Pairing, allowed: NodeSet) -> Iterator[tuple[NodeSet, Cuts]]:
        """Each minimal way to meet condition 3, with what is then left of condition 2."""
        required, confounding = self._question.required, self._confounding(pairing, allowed)
        if not pairing.origins:
            yield required, confounding
            return
        selection = Cuts.separating(
            pairing.graph, pairing.origins, pairing.outcomes, pairing.fixed, allowed & pairing.pool
        )
        for reweighted in selection.without(required & selection.allowed).minimal():
            self._deadline.check()
            yield required | reweighted, confounding.without(reweighted)

    def _minimal(self, pairings: Sequence[tuple[Pairing, NodeSet]]) -> Iterator[NodeSet]:
        seen = set()
        for pairing, allowed in pairings:
            for kept, cuts in self._starts(pairing, allowed):
                for cut in cuts.minimal():
                    self._deadline.check()
                    # Along its own pairing no member of the cut can go, but another pairing may do with less.
                    adjusted = self._shrunk(pairings, kept | cut, kept | cut if len(pairings) > 1 else kept)
                    if adjusted not in seen:
                        seen.add(adjusted)
                        yield adjusted

    def _shrunk(self, pairings: Sequence[tuple[Pairing, NodeSet]], adjusted: NodeSet, doubtful: NodeSet) -> NodeSet:
        required = self._question.required
        for v in members(doubtful & ~required):
            if self._admitted(pairings, required, adjusted & ~(1 << v)):
                adjusted &= ~(1 << v)
        return adjusted
