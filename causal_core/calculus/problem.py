"""A study reduced to what bears on its question."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from causal_core.calculus.crossing import Crossing
from causal_core.calculus.gaps import Gaps
from causal_core.calculus.terms import Calculus, Essence, Prob
from causal_core.data import QUERY_EXTENSIONS, Dataset, Query
from causal_core.graph import NodeSet
from causal_core.study import Study

Source: TypeAlias = Prob | Gaps
"""All that one dataset gives."""

MISSING, AMONG_TREATED, MEDIATORS = "missing", "among_treated", "mediators"


class Problem:
    """`sources` holds each dataset's joint distribution by its position, without the variables that can't help.

    Of a dataset with missing values that is the joint of its complete cases, and `gaps` holds all that it gives.
    Only the ancestors of the question, and of what a dataset is selected or stratified on, are `relevant`, together
    with their indicators. Whatever isn't `named` is treated as a hidden cause.

    `extensions` are those of the study that still bear on the question. If that is a `crossing`, the `goal` is its
    diagonal, without which it can't be answered.
    """

    def __init__(
        self,
        calculus: Calculus,
        goal: Prob,
        data: Mapping[int, Source],
        extensions: frozenset[str] = frozenset(),
        crossing: Crossing | None = None,
    ) -> None:
        self.calculus = calculus
        self.goal, self.crossing = goal, crossing
        self._readings: dict[Essence, tuple[int, Prob] | None] = {}
        self._given: dict[Prob, bool] = {}
        self.gaps = {index: source for index, source in data.items() if isinstance(source, Gaps)}
        self.conditions = 0
        for source in data.values():
            self.conditions |= (source.whole if isinstance(source, Gaps) else source).given
        self.named = goal.outcomes | goal.do | goal.given
        self.relevant = self.upstream(self.named | self.conditions)
        self.gaps = {}
        self.sources: dict[int, Prob] = {}
        self.measured = self.recorded = 0
        for index, source in data.items():
            if isinstance(source, Gaps):
                gaps = source.keeping(self.relevant)
                if gaps.indicators:
                    self.gaps[index] = gaps
                    self.recorded |= gaps.indicators
                source = gaps.pattern(gaps.partial)
            if (outcomes := source.outcomes & self.relevant) or index in self.gaps:
                self.sources[index] = source.about(outcomes)
                self.measured |= outcomes
                self.named |= outcomes | source.do & self.relevant | source.given
        self.named |= self.recorded
        self.extensions = extensions | {MISSING} if self.gaps else extensions - {MISSING}

    @classmethod
    def of(cls, study: Study) -> Problem:
        calculus = Calculus(study.diagram)
        return cls.asking(calculus, study.query, sources_of(calculus, study.data), study.extensions)

    @classmethod
    def asking(
        cls, calculus: Calculus, query: Query, data: Mapping[int, Source], extensions: frozenset[str]
    ) -> Problem:
        if extensions.isdisjoint((AMONG_TREATED, MEDIATORS)):
            return cls(calculus, calculus.asked(query.total if query.extensions else query), data, extensions)
        crossing = Crossing.of(calculus, query)
        return cls(calculus, crossing.diagonal, data, extensions, crossing)

    def about(self, term: Prob) -> Problem:
        """The problem of an ordinary term on the same data. Its variables must be relevant here."""
        return Problem(self.calculus, term, self.data, self.extensions.difference(QUERY_EXTENSIONS))

    @property
    def data(self) -> dict[int, Source]:
        return {**self.sources, **self.gaps}

    @property
    def size(self) -> int:
        """How many variables an exhaustive search has to cover."""
        return (self.named & ~self.calculus.indicators).bit_count()

    @property
    def fixed_by_design(self) -> NodeSet:
        """What some dataset is randomised, stratified or selected on."""
        fixed = self.conditions
        for source in self.sources.values():
            fixed |= source.do
        return fixed

    @property
    def has_several_joints(self) -> bool:
        """Whether the data give more than one distribution, as a dataset with missing values does by itself."""
        return len(self.sources) > 1 or bool(self.gaps)

    def recording(self, variables: NodeSet) -> NodeSet:
        """The indicators that these variables have in any dataset."""
        indicators = 0
        for gaps in self.gaps.values():
            indicators |= gaps.recording(variables)
        return indicators

    def upstream(self, nodes: NodeSet) -> NodeSet:
        """The nodes and their ancestors, the indicators of those, the indicators' ancestors, and so on."""
        nodes = self.calculus.causes(nodes, 0)
        while self.gaps and (indicators := self.recording(nodes) & ~nodes):
            nodes |= self.calculus.causes(indicators, 0)
        return nodes

    def using(self, variables: NodeSet) -> Problem:
        """The problem with no other measurements than these."""
        data: dict[int, Source] = {i: source.about(source.outcomes & variables) for i, source in self.sources.items()}
        data |= {index: gaps.keeping(variables | gaps.indicators) for index, gaps in self.gaps.items()}
        return Problem(self.calculus, self.goal, data, self.extensions)

    def without(self, position: int) -> Problem:
        """The problem with one dataset set aside."""
        data = {index: source for index, source in self.data.items() if index != position}
        return Problem(self.calculus, self.goal, data, self.extensions)

    def reading(self, essence: Essence) -> tuple[int, Prob] | None:
        """A dataset that gives a term outright, and the term as it stands there. The plainest dataset wins."""
        if essence not in self._readings:
            best, fewest, gaps, calculus = None, 0, self.gaps, self.calculus
            for index, source in self.sources.items():
                if essence.outcomes & ~(source.outcomes | self.recorded):
                    continue
                if part := gaps[index].within(calculus, essence) if index in gaps else calculus.within(essence, source):
                    extras = ((part.do | part.given) & ~essence.inputs).bit_count() + (part.population is not None)
                    if best is None or extras < fewest:
                        best, fewest = (index, part), extras
            self._readings[essence] = best
        return self._readings[essence]

    def gives(self, term: Prob) -> bool:
        """Whether some dataset gives the term outright."""
        if (given := self._given.get(term)) is None:
            given = self._given[term] = self.reading(self.calculus.essence(term)) is not None
        return given


def sources_of(calculus: Calculus, data: Iterable[Dataset]) -> dict[int, Source]:
    return {
        index: Gaps.of(calculus, dataset) if dataset.missing else calculus.observed(dataset)
        for index, dataset in enumerate(data)
        if dataset.enabled
    }
