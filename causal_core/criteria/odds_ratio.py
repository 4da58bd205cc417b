"""Odds ratios, which can survive a selection that ruins every risk.

Conditioning on W leaves OR(X, Y | K) as it is if X ⊥ W | Y, K or Y ⊥ W | X, K. So if some measured variables and then
all that a dataset is selected on can be added in that way, its odds ratio is the target population's. The condition is
sufficient: its failure proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct, structs

from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Term, product, ratio
from causal_core.graph import NodeSet, members
from causal_core.readable import Readable
from causal_core.separation.independence import Independence
from causal_core.separation.reach import connected, separated
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary


class OddsRatio(Readable, Struct, frozen=True):
    """OR(exposure, outcome | within) in the target population equals the odds ratio of `term`, read from a dataset.

    The term is also conditioned on `helpers`, at any level. Each of `reasons` lets one more node be conditioned on.
    If `causal`, this is the odds ratio of P(outcome | do(exposure), within), which needn't be the marginal one.
    """

    exposure: str
    outcome: str
    within: Names
    helpers: Names
    term: Term
    causal: bool
    reasons: tuple[Independence, ...]

    @property
    def formula(self) -> Formula:
        """The cross-product ratio, for printing. A prime marks the other level of a variable."""
        return self.formula_in(PLAIN)

    def formula_in(self, vocabulary: Vocabulary) -> Formula:
        """A printer wouldn't know a primed name's label."""

        def written(name: str, primed: Names) -> str:
            return f"{vocabulary.label(name)}′" if name in primed else name

        def cell(*primed: str) -> Term:
            roles = {role: getattr(self.term, role) for role in ("outcomes", "do", "given")}
            marked = {role: tuple(written(n, primed) for n in names) for role, names in roles.items()}
            return structs.replace(self.term, **marked)

        exposure, outcome = self.exposure, self.outcome
        return ratio(product((cell(), cell(exposure, outcome))), product((cell(outcome), cell(exposure))))

    def __str__(self) -> str:
        within = f" | {', '.join(self.within)}" if self.within else ""
        return f"{'Causal ' * self.causal}OR({self.exposure}, {self.outcome}{within}) = {self.formula}"


def exposure_and_outcome(study: Study) -> tuple[str, str] | None:
    """The pair whose odds ratio bears on the question. With no treatment, the first condition is the exposure."""
    query = study.query
    exposures = query.do or query.given[:1]
    if len(exposures) != 1 or len(query.outcomes) != 1 or query.selected:
        return None
    return exposures[0], query.outcomes[0]


def biased_samples(study: Study) -> Iterator[int]:
    """The target's datasets that relate exposure to outcome, and are selected or sampled by outcome."""
    if not study.query.extensions and (pair := exposure_and_outcome(study)):
        for position, dataset in study.complete_cases.datasets.items():
            relates = set(pair) <= set(dataset.covered) and set(pair) & set(dataset.measured)
            natural = dataset.population is None and dataset.do in ((), study.query.do)
            if relates and natural and (dataset.selected or pair[1] in dataset.given):
                yield position


def is_sampled_by_outcome(study: Study, position: int) -> bool:
    """Whether the outcome affects who is in the dataset, as in a case-control study."""
    graph, dataset = study.diagram.graph, study.complete_cases.data[position]
    deciding = graph.ancestors(graph.set_of((*dataset.selected, *dataset.given)))
    return bool(deciding & graph.set_of(study.query.outcomes))


def odds_ratio(study: Study) -> OddsRatio | None:
    """The best odds ratio that a biased sample gives: a causal one if there is one, within as few strata as will do."""
    found = [best for position in biased_samples(study) if (best := _Sample(study, position).best())]
    return min(found, key=lambda best: (not best.causal, len(best.within)), default=None)


def odds_ratio_within(study: Study, position: int, within: Iterable[str]) -> OddsRatio | None:
    """The odds ratio within the levels of these variables and of the question's conditions, if the dataset gives it."""
    if position not in biased_samples(study):
        return None
    sample = _Sample(study, position)
    return sample.within(sample.graph.set_of(within) & ~sample.pair | sample.asked)


class _Sample:
    def __init__(self, study: Study, position: int) -> None:
        self.study, self.position, self.dataset = study, position, study.complete_cases.data[position]
        self.exposure, self.outcome = (study.query.do or study.query.given)[0], study.query.outcomes[0]
        set_of = study.diagram.graph.set_of
        self.graph = study.diagram.graph.cut(into=set_of(self.dataset.do))
        self.x, self.y = set_of([self.exposure]), set_of([self.outcome])
        self.pair = self.x | self.y
        self.asked = set_of(study.query.given) & ~self.pair
        self.fixed = set_of((*self.dataset.selected, *self.dataset.given)) & ~self.pair
        self.covered = set_of(self.dataset.covered) & ~self.pair
        self.later = self.graph.descendants(self.x)
        self.back_doors = self.graph.cut(out_of=self.x)

    def best(self) -> OddsRatio | None:
        relevant = self.covered & self.graph.ancestors(self.pair | self.asked | self.fixed)
        earlier = relevant & ~self.later
        # Confounders alone may do where every earlier variable wouldn't, since a cause of selection can be a collider.
        confounders = earlier & self.graph.ancestors(self.pair | self.asked)
        attempts = [(True, confounders), (True, earlier)] if self.study.query.do else []
        for causal, pool in (*attempts, (False, 0), (False, earlier), (False, relevant)):
            if self._works(strata := pool | self.asked, causal):
                for v in members(strata & ~self.asked):
                    if self._works(strata & ~(1 << v), causal):
                        strata &= ~(1 << v)
                return self.within(strata)
        return None

    def within(self, strata: NodeSet) -> OddsRatio | None:
        order = self._order(strata, self.covered)
        if order is None:
            return None
        helpers = sum(node for node, _ in order) & ~self.fixed
        for v in members(helpers):
            if (shorter := self._order(strata, helpers & ~(1 << v))) is not None:
                helpers, order = helpers & ~(1 << v), shorter
        names = self.graph.names_of
        reasons, known = [], strata
        for node, apart in order:
            reasons.append(Independence(names(apart), names(node), names(self.pair & ~apart | known), self.dataset.do))
            known |= node
        extra = names(known & self.covered & ~strata)
        read, other = (self.outcome, self.exposure)[:: 1 if self.outcome in self.dataset.measured else -1]
        term = Term.read(self.position, self.dataset, (read,), (other, *names(strata), *extra))
        return OddsRatio(self.exposure, self.outcome, names(strata), extra, term, self._causal(strata), tuple(reasons))

    def _causal(self, strata: NodeSet) -> bool:
        return not strata & self.later and separated(self.back_doors, self.x, self.y, strata)

    def _works(self, strata: NodeSet, causal: bool) -> bool:
        return (not causal or self._causal(strata)) and self._order(strata, self.covered) is not None

    def _order(self, known: NodeSet, helpers: NodeSet) -> list[tuple[NodeSet, NodeSet]] | None:
        """Nodes to add, the dataset's own among them, each with the one of the pair that it is separated from."""
        # Within levels of an effect of the treatment, a trial's odds ratio is neither causal nor the population's.
        if known & ~self.covered or (self.dataset.do and known & self.later):
            return None
        helpers &= self.graph.ancestors(self.pair | known | self.fixed)
        order = []
        while self.fixed & ~known:
            free = [(~connected(self.graph, one, known | self.pair & ~one) & ~known, one) for one in (self.x, self.y)]
            options = ((nodes & wanted, one) for wanted in (self.fixed, helpers) for nodes, one in free)
            nodes, one = next((option for option in options if option[0]), (0, 0))
            if not nodes:
                return None
            order += [(1 << v, one) for v in members(nodes)]
            known |= nodes
        return order
