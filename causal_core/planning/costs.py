"""What collecting data costs, and what can't be collected at all."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import fsum

from causal_core.annotations import Limit, NodeDetail
from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.document import Document

LIMIT_WORDS: Mapping[Limit, str] = {
    "unmeasurable": "can’t be measured",
    "not_randomisable": "can’t be randomised",
    "only_selected": "can’t be had without selection",
    "not_addable": "can’t be added to a dataset in hand",
}


_USUAL = NodeDetail()


@dataclass(frozen=True)
class Costs:
    """The costs and limits of the variables that depart from the usual ones. It can serve in a cache key."""

    details: tuple[tuple[str, NodeDetail], ...] = ()
    finished: tuple[int, ...] = ()
    """The datasets that no plan may add to."""

    @classmethod
    def of(cls, document: Document) -> Costs:
        bare = (
            (name, NodeDetail(measure_cost=d.measure_cost, randomise_cost=d.randomise_cost, limits=d.limits))
            for name in document.diagram.observed
            for d in [document.node(name)]
        )
        finished = tuple(index for index, card in enumerate(document.cards) if card.finished and card.enabled)
        return cls(tuple((name, detail) for name, detail in bare if detail != _USUAL), finished)

    @cached_property
    def _by_name(self) -> Mapping[str, NodeDetail]:
        return dict(self.details)

    def __getitem__(self, name: str) -> NodeDetail:
        return self._by_name.get(name, _USUAL)

    def to_measure(self, names: Iterable[str]) -> float:
        return total(self[name].measure_cost for name in names)

    def to_randomise(self, names: Iterable[str]) -> float:
        return total(self[name].randomise_cost for name in names)

    def to_collect(self, dataset: Dataset) -> float:
        return total([self.to_measure((*dataset.measured, *dataset.given)), self.to_randomise(dataset.do)])

    def bar_to_measuring(self, name: str, dataset: Dataset, *, in_hand: bool) -> Limit | None:
        """The limit, if any, that keeps a variable from being measured in a new dataset, or one `in_hand`."""
        return self._first(name, unmeasurable=True, only_selected=not dataset.selected, not_addable=in_hand)

    def bar_to_randomising(self, name: str, dataset: Dataset) -> Limit | None:
        return self._first(name, not_randomisable=True, only_selected=not dataset.selected)

    def _first(self, name: str, **applies: bool) -> Limit | None:
        return next((limit for limit in self[name].limits if applies.get(limit)), None)


USUAL_COSTS = Costs()


def total(costs: Iterable[float]) -> float:
    """The sum, rounded so that 0.1 + 0.2 ties with 0.3."""
    return round(fsum(costs), 9)


def amount(cost: float) -> str:
    """Such as "6", "0.25" or "12,000"."""
    return f"{cost:,.12g}"


def design_of(dataset: Dataset, measuring: Names = ()) -> Dataset:
    """How a dataset was collected, whatever it measured."""
    do, given, selected = (tuple(sorted(names)) for names in (dataset.do, dataset.given, dataset.selected))
    return Dataset(measuring, do, given, selected, dataset.population)
