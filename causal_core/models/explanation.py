"""An obstruction in plain words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from causal_core.data import Dataset
from causal_core.study import Study
from causal_core.words import listed


def explain_obstruction(obstruction: Study, study: Study) -> str:
    """One sentence: what in the diagram stands in the way, and what the datasets lack to get past it."""
    features, lack = list(_features(obstruction)), _lack(obstruction, study)
    clause = f"{'; '.join(features)}{';' if len(features) > 1 else ','} and {lack}" if features else lack
    # A name keeps its own case.
    return f"{clause[0].upper() if clause.startswith(('selection ', 'no ', 'the ')) else clause[0]}{clause[1:]}."


def _features(obstruction: Study) -> Iterator[str]:
    diagram, query, graph = obstruction.diagram, obstruction.query, obstruction.diagram.graph
    roles = {
        name: "selection" if len(diagram.indicators) == 1 else f"selection by {name}" for name in diagram.indicators
    }
    for role, names in (("the outcome", query.outcomes), ("the treatment", query.do)):
        roles |= dict.fromkeys(names, role) if len(names) == 1 else {}

    def called(names: Iterable[str]) -> str:
        return listed(roles.get(name, name) for name in names)

    for name in diagram.order:
        parents = graph.names_of(graph.parents[graph.index[name]])
        children = graph.names_of(graph.children[graph.index[name]])
        if name in diagram.indicators and parents:
            yield f"{roles[name]} depends on {called(parents)}"
        if name in diagram.latent and len(children) > 1:
            yield f"{name} is a hidden cause of {called(children)}"
        elif name not in query.do and children and (len(children) > 1 or name in diagram.indicators):
            yield f"{called([name])} affects {called(children)}"
    for arc in diagram.arcs:
        yield f"{called(sorted(arc, key=diagram.order.index))} share a hidden cause"
    for population, differing in diagram.populations:
        if differing:
            yield f"{called(differing)} may work differently in {population}"


def _lack(obstruction: Study, study: Study) -> str:
    variables = obstruction.diagram.observed
    if not study.datasets:
        return "no dataset is switched on"
    for name in variables:
        if not any(name in dataset.covered for dataset in study.datasets.values()):
            return f"no dataset measures {name}"
    parts = [obstruction.data[index] for index in study.datasets]
    holders = [dataset for dataset in parts if len(dataset.covered) == len(variables)]
    if not holders:
        return f"no dataset has {listed(variables)} together"
    needs = dict.fromkeys(_first_need(dataset, obstruction) for dataset in holders)
    which = "" if len(holders) == len(parts) else f" with {listed(variables)}"
    return f"no dataset{which} {'both ' if len(needs) == 2 else ''}{listed(needs)}"


def _first_need(dataset: Dataset, obstruction: Study) -> str:
    """Something that a dataset of all the variables fails to do. If it did them all, it would hold the answer."""
    diagram, query = obstruction.diagram, obstruction.query
    if extra := [name for name in dataset.selected if name not in query.selected]:
        if len(diagram.indicators) > 1:
            return f"is free of selection by {listed(extra)}"
        return (
            "is free of it" if len(list(_features(obstruction))) == 1 and not diagram.arcs else "is free of selection"
        )
    if missing := [name for name in query.selected if name not in dataset.selected]:
        return f"is limited to those selected by {listed(missing)}"
    if dataset.population is not None and diagram.differences[dataset.population]:
        return "comes from the target population"
    if strata := [name for name in dataset.given if name not in query.given]:
        return f"is sampled without regard to {listed(strata)}"
    if fixed := [name for name in dataset.do if name not in query.do]:
        return f"lets {listed(fixed)} vary naturally"
    return f"randomises {listed(name for name in query.do if name not in dataset.do)}"
