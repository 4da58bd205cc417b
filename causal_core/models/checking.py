"""Whether two models prove that a study's question can't be answered. Nothing is called a counterexample without it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product
from math import prod

import numpy as np
from msgspec import structs

from causal_core.data import Dataset
from causal_core.diagram import Diagram, Link, Names
from causal_core.formula.tree import Term
from causal_core.models.model import Model
from causal_core.study import Study
from causal_core.tables import distance, require_narrow

SAME = 1e-9
SMALLEST_GAP = 1e-3
SMALLEST_PROBABILITY = 1e-4


def refutes(study: Study, one: Model, other: Model) -> bool:
    """Both fit the diagram, they agree on every cell of every dataset, and they differ on the question."""
    if not _both_fit(study.diagram, one, other):
        return False
    coins = _coins(one, other)
    question = _without(Term.asked(study.query), coins)
    gap = distance(one.probability(question), other.probability(question))
    apart = gap * prod(coins[name] for name in study.query.outcomes if name in coins) >= SMALLEST_GAP
    return apart and _same_cells(study, one, other, coins)


def give_same_data(study: Study, one: Model, other: Model) -> bool:
    """Both fit the diagram, and they agree on every cell of every dataset."""
    return _both_fit(study.diagram, one, other) and _same_cells(study, one, other, _coins(one, other))


def _both_fit(diagram: Diagram, one: Model, other: Model) -> bool:
    return fits(one, diagram) and fits(other, diagram) and all(one.levels[n] == other.levels[n] for n in diagram.order)


def _same_cells(study: Study, one: Model, other: Model, coins: Collection[str]) -> bool:
    for term in data_terms(study, coins):
        first, second = (model.probability(_without(term, coins)) for model in (one, other))
        if not np.abs(first.values / second.along(first.names) - 1).max() < SAME:
            return False
    return True


def data_terms(study: Study, coins: Collection[str] = ()) -> list[Term]:
    """All that each dataset tells: one term, or one for each pattern of its indicators that aren't `coins`."""
    study.require_within("missing", *study.query.extensions)
    return [term for index, dataset in study.datasets.items() for term in _patterns(index, dataset, coins)]


def _patterns(index: int, dataset: Dataset, coins: Collection[str]) -> Iterator[Term]:
    indicators = tuple(name for name in dataset.recording() if name not in coins)
    require_narrow(2 ** len(indicators))
    for pattern in product((1, 0), repeat=len(indicators)):
        levels = dict(zip(indicators, pattern, strict=True))
        seen = (name for name in dataset.measured if levels.get(dataset.missing.get(name, ""), 1))
        where = dataset.do, dataset.given, dataset.selected, dataset.population
        yield Term((*seen, *indicators), *where, index, tuple(levels.items()))


def fits(model: Model, diagram: Diagram) -> bool:
    """Whether the model is positive, and has no dependence or difference that the diagram lacks."""
    nodes, links = set(diagram.order), set(diagram.links)
    if not nodes <= model.in_population(None).keys():
        return False
    affected: dict[str, set[str]] = defaultdict(set)
    for m in model.mechanisms:
        if not (m.table.min() >= SMALLEST_PROBABILITY and np.abs(m.table.sum(-1) - 1).max() < SAME):
            return False
        if m.population is not None and m.node not in diagram.differences.get(m.population, ()):
            return False
        if m.parents and m.node not in nodes:
            return False
        for parent in m.parents:
            if parent not in nodes:
                affected[parent].add(m.node)
            elif Link.arrow(parent, m.node) not in links:
                return False
    return all(len(ends) == 1 or (len(ends) == 2 and Link.arc(*ends) in links) for ends in affected.values())


def _coins(one: Model, other: Model) -> dict[str, float]:
    """Nodes with no parent, no child and one table throughout, each with the chance of its likeliest level."""
    mechanisms = (*one.mechanisms, *other.mechanisms)
    tables = {m.node: m.table for m in mechanisms}
    active = {parent for m in mechanisms for parent in m.parents}
    active |= {m.node for m in mechanisms if m.parents or not np.array_equal(m.table, tables[m.node])}
    return {name: float(table.max()) for name, table in tables.items() if name not in active}


def _without(term: Term, coins: Collection[str]) -> Term:
    def kept(names: Names) -> Names:
        return tuple(name for name in names if name not in coins)

    roles = ("outcomes", "do", "given", "selected", "mediators")
    return structs.replace(term, **{role: kept(getattr(term, role)) for role in roles})
