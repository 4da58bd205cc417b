"""The ways to collect more data for a study, within its limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from heapq import heappop, heappush, merge
from operator import itemgetter
from typing import TypeAlias, TypeVar

from msgspec import structs

from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.graph import neighbours
from causal_core.planning.changes import Change
from causal_core.planning.costs import Costs, design_of, total
from causal_core.planning.measurements import relevant_variables
from causal_core.study import Study

_Thing = TypeVar("_Thing")

Experiments: TypeAlias = tuple[Change, ...]


class Kind(Enum):
    """A plan goes by its most demanding change. The value is the kind's name in the editor."""

    MEASURE = "Measure more"
    FOLLOW_UP = "Follow up those who left"
    SURVEY = "Collect new data"
    SURROGATE = "Randomise something else"
    ELSEWHERE = "Experiment in another population"
    TRIAL = "Randomise the treatment"

    @classmethod
    def of(cls, changes: Iterable[Change], treatments: Names) -> Kind:
        def kind(change: Change) -> Kind:
            if change.extends is not None:
                return cls.MEASURE
            if change.completes is not None:
                return cls.FOLLOW_UP
            if not change.dataset.do:
                return cls.SURVEY
            if change.dataset.population is not None:
                return cls.ELSEWHERE
            return cls.SURROGATE if set(treatments).isdisjoint(change.dataset.do) else cls.TRIAL

        return max(map(kind, changes), key=list(cls).index, default=cls.MEASURE)


class Options:
    """Each option measures all that it may. One new dataset of a design is enough: two would tell less."""

    def __init__(self, study: Study, costs: Costs) -> None:
        self._study, self._costs = study, costs
        self._variables = relevant_variables(study)
        selections = [(), study.query.selected, *(data.selected for data in study.datasets.values() if data.missing)]
        self._limited = [name for name in self._variables if costs[name].limits]
        limits = {limit for name in self._limited for limit in costs[name].limits}
        if costs.finished or limits & {"only_selected", "not_addable"}:
            # Such limits may leave only a fresh study that recruits as an existing one did.
            selections += [dataset.selected for dataset in study.datasets.values()]
        self._samples = [
            Dataset((), selected=selected, population=population)
            for population in (None, *study.diagram.differences)
            for selected in dict.fromkeys(tuple(sorted(selected)) for selected in selections)
        ]

    def extensions(self) -> list[Change]:
        datasets = self._study.datasets.items()
        return [self._measuring(dataset, index) for index, dataset in datasets if index not in self._costs.finished]

    def surveys(self) -> list[Change]:
        return [self._measuring(sample) for sample in self._samples]

    def barred_trials(self) -> list[Change]:
        """Trials with gaps that the limits don't let anyone run again. Those who left can still be followed up."""
        return [
            Change(design_of(data, self._remeasurable(data)))
            for index, data in self._study.datasets.items()
            if data.missing
            and index not in self._costs.finished
            and any("not_randomisable" in self._costs[name].limits for name in data.do)
        ]

    def _remeasurable(self, data: Dataset) -> Names:
        return tuple(name for name in self._measuring(design_of(data)).dataset.measured if name in data.measured)

    def randomising(self, sample: Dataset, names: Iterable[str]) -> Change:
        """An experiment on a sample like that of `sample`, which sets those of `names` that it may."""
        barred = [name for name in self._limited if self._costs.bar_to_randomising(name, sample)]
        allowed = tuple([name for name in names if name not in barred])
        return self._measuring(structs.replace(sample, measured=(), do=allowed))

    def experiments(self, kind: Kind, among: Names | None = None) -> Iterator[tuple[float, Change]]:
        """Each experiment that a plan of that kind may hold, with the least that it can cost, cheapest first."""
        least = min((self._costs[name].measure_cost for name in self._variables), default=0)

        def on(sample: Dataset, names: Names) -> Iterator[tuple[float, Change]]:
            chosen_from = (name for name in names if among is None or name in among)
            priced = sorted(((self._costs[name].randomise_cost, name) for name in chosen_from), key=itemgetter(0))
            for cost, chosen in subsets_by_cost(iter(priced)):
                yield total([cost, least]), self.randomising(sample, chosen)

        return merge(*(on(*setting) for setting in self._settings(kind)), key=itemgetter(0))

    def count_experiments(self, kind: Kind) -> int:
        return sum(2 ** len(names) - 1 for _, names in self._settings(kind))

    def likely_experiments(self, kind: Kind) -> Iterator[Experiments]:
        """Experiments that answer the question if most others do: each sets all around one of its districts."""
        query, graph = self._study.query, self._study.diagram.graph
        treatments, asked = graph.set_of(query.do), graph.set_of((*query.outcomes, *query.given))
        known = (name for name in self._variables if "unmeasurable" not in self._costs[name].limits)
        graph = graph.projected(graph.set_of(known) | treatments | asked)
        districts = [
            district
            for district in graph.districts(graph.ancestors(asked, ~treatments))
            if neighbours(graph.spouses, district) & ~district  # The others need no experiment.
        ]
        for sample, names in self._settings(kind):
            around = ([name for name in names if not district >> graph.index[name] & 1] for district in districts)
            yield tuple(self.randomising(sample, chosen) for chosen in around if chosen)
            if chosen := [name for name in names if name in query.do]:
                yield (self.randomising(sample, chosen),)

    def _settings(self, kind: Kind) -> Iterator[tuple[Dataset, Names]]:
        """Where a plan of that kind may experiment, and what it may randomise there."""
        for sample in self._samples:
            here = sample.population is None
            if here or kind is not Kind.SURROGATE:
                barred = self._study.query.do if here and kind is not Kind.TRIAL else ()
                yield sample, self.randomising(sample, (n for n in self._variables if n not in barred)).dataset.do

    def _measuring(self, dataset: Dataset, index: int | None = None) -> Change:
        in_hand, bar = index is not None, self._costs.bar_to_measuring
        left_out = {*dataset.covered, *(name for name in self._limited if bar(name, dataset, in_hand=in_hand))}
        return Change(design_of(dataset, tuple([name for name in self._variables if name not in left_out])), index)


def subsets_by_cost(priced: Iterator[tuple[float, _Thing]]) -> Iterator[tuple[float, tuple[_Thing, ...]]]:
    """Every non-empty subset, cheapest first. The things come cheapest first too, and are read only as needed."""
    seen: list[tuple[float, _Thing]] = []
    queue: list[tuple[float, tuple[int, ...]]] = []

    def offer(*places: int) -> None:
        if places[-1] == len(seen) and (following := next(priced, None)):
            seen.append(following)
        if places[-1] < len(seen):
            heappush(queue, (total(seen[place][0] for place in places), places))

    offer(0)
    while queue:
        cost, places = heappop(queue)
        yield cost, tuple(seen[place][1] for place in places)
        offer(*places[:-1], places[-1] + 1)
        offer(*places, places[-1] + 1)
