"""Numbers each possible measurement, a variable in a dataset, so that a choice of them is one integer."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import structs

from causal_core.diagram import Names
from causal_core.graph import members, numbered
from causal_core.planning.changes import Change
from causal_core.planning.costs import Costs
from causal_core.planning.sufficient import Items
from causal_core.study import Study


class Measurements:
    def __init__(self, costs: Costs) -> None:
        self._costs = costs
        self._offers: dict[Change, Items] = {}
        self._names: list[str] = []
        self._owners: list[Change] = []
        self._prices: list[float] = []

    def offer(self, change: Change) -> Items:
        """The items that stand for the change's measurements."""
        if change not in self._offers:
            names = change.dataset.measured
            self._offers[change] = numbered(len(self._names), len(self._names) + len(names))
            self._names += names
            self._owners += [change] * len(names)
            self._prices += [self._costs[name].measure_cost for name in names]
        return self._offers[change]

    def price(self, item: int) -> float:
        return self._prices[item]

    def named(self, items: Items, names: Names) -> Items:
        """Those of the items that measure one of `names`."""
        return sum(1 << item for item in members(items) if self._names[item] in names)

    def changes(self, items: Items) -> Iterator[Change]:
        """Each offered change that the items touch, cut down to them."""
        while items:
            owner = self._owners[next(members(items))]
            own, missing = self._offers[owner], owner.dataset.missing
            measured = tuple([self._names[item] for item in members(items & own)])
            missing = missing and {name: indicator for name, indicator in missing.items() if name in measured}
            yield Change(structs.replace(owner.dataset, measured=measured, missing=missing), owner.extends)
            items &= ~own


def relevant_nodes(study: Study) -> Names:
    """Causes of what is asked about, or of what decides who is in a sample. Nothing else can help to answer."""
    graph = study.diagram.graph
    sampling = (
        name for dataset in study.datasets.values() for name in (*dataset.given, *dataset.complete_cases().selected)
    )
    return graph.names_of(graph.ancestors(graph.set_of((*study.query.variables, *study.query.selected, *sampling))))


def relevant_variables(study: Study) -> Names:
    """Those that can be measured, in the order in which they were made."""
    relevant = set(relevant_nodes(study))
    return tuple(name for name in study.diagram.observed if name in relevant)
