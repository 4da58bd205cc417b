"""A discrete causal model, and the exact value of any term in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from causal_core.calculus.crossing import sides
from causal_core.diagram import Diagram, Link, Names, fresh_name
from causal_core.errors import NotCoveredError
from causal_core.formula.tree import Term, starred
from causal_core.graph import Graph, neighbours
from causal_core.tables import Array, Table, marginal, require_narrow


@dataclass(frozen=True, eq=False)
class Mechanism:
    """P(node | parents) in a population. `table` has one axis for each parent, then one for the node.

    The target's mechanism (population None) also serves each population that has none of its own.
    """

    node: str
    parents: Names
    table: Array
    population: str | None = None


@dataclass(frozen=True, eq=False)
class Model:
    """Mechanisms, causes first. Each arc is a parentless hidden cause. Level 1 of an indicator means selected."""

    mechanisms: tuple[Mechanism, ...]

    @cached_property
    def levels(self) -> Mapping[str, int]:
        return {m.node: m.table.shape[-1] for m in self.mechanisms}

    def in_population(self, population: str | None) -> dict[str, Mechanism]:
        """The mechanism of each node there, causes first."""
        shared = {m.node: m for m in self.mechanisms if m.population is None}
        return shared | {m.node: m for m in self.mechanisms if m.population == population}

    def factors(self, term: Term) -> list[Table]:
        """The mechanisms that bear on the term, as tables. Those of its actions are left out."""
        mechanisms, selected = self.in_population(term.population), dict.fromkeys(term.selected, 1)
        relevant = dict.fromkeys((*term.outcomes, *term.given, *term.do, *term.selected))
        waiting, tables = list(relevant), []
        while waiting:  # Only ancestors matter: every other mechanism sums to one.
            mechanism = mechanisms[node := waiting.pop()]
            if node in term.do:
                continue
            tables.append(Table((*mechanism.parents, node), mechanism.table).at(selected))
            waiting += [parent for parent in mechanism.parents if parent not in relevant]
            relevant |= dict.fromkeys(mechanism.parents)
        return tables

    def unfolded(self, term: Term) -> tuple[Model, Term]:
        """A model with a second node for each treatment's baseline, in which a counterfactual is an ordinary term."""
        if not term.is_counterfactual:
            return self, term
        mechanisms, stars = self.in_population(term.population), tuple(map(starred, term.do))
        graph = Graph.build(mechanisms, [(parent, m.node) for m in mechanisms.values() for parent in m.parents], ())
        asked = (*term.outcomes, *term.given, *term.selected)
        direct, indirect = sides(graph, *map(graph.set_of, (term.do, term.mediators, asked)))
        if direct & indirect & neighbours(graph.children, graph.set_of(term.do)):
            raise NotCoveredError("With a recanting witness, the effect depends on more than the model’s tables.")

        def at_baseline(node: str) -> Mechanism:
            name, *parents = (starred(n) if n in term.do else n for n in (node, *mechanisms[node].parents))
            return Mechanism(name, tuple(parents), mechanisms[node].table)

        behind = {node: at_baseline(node) for node in graph.names_of(indirect)}
        model = Model((*(mechanisms | behind).values(), *map(at_baseline, term.do)))
        if term.among_treated:
            return model, Term(term.outcomes, term.do, (*stars, *term.given), term.selected)
        return model, Term(term.outcomes, (*term.do, *stars), term.given, term.selected)

    def probability(self, term: Term) -> Table:
        """The term at every level of its outcomes, actions and conditions."""
        if term.is_counterfactual:
            model, plain = self.unfolded(term)
            return model.probability(plain)
        actions = [Table((name,), np.ones(self.levels[name])) for name in term.do]
        joint = marginal([*self.factors(term), *actions], (*term.outcomes, *term.do, *term.given))
        return joint.normalised(term.outcomes).at(dict(term.levels))


def hidden_causes(diagram: Diagram, taken: Iterable[str] = ()) -> dict[Link, str]:
    """A name for the hidden cause behind each arc, which clashes with no node and nothing `taken`."""
    used, names = {*diagram.nodes, *taken}, {}
    for arc in (Link.arc(*ends) for ends in diagram.arcs):
        names[arc] = fresh_name(str(arc), used)
        used.add(names[arc])
    return names


def causes(diagram: Diagram, hidden: Mapping[Link, str]) -> dict[str, Names]:
    """The parents of every hidden cause, variable and indicator, causes first."""
    parents: dict[str, list[str]] = {name: [] for name in (*hidden.values(), *diagram.order)}
    for tail, head in diagram.arrows:
        parents[head].append(tail)
    for arc, name in hidden.items():
        parents[arc.tail].append(name)
        parents[arc.head].append(name)
    return {name: tuple(names) for name, names in parents.items()}


def build_model(diagram: Diagram, levels: Mapping[str, int], weigh: Callable[[list[int]], Array]) -> Model:
    """The model whose tables are proportional to `weigh(shape)`. Nodes that `levels` doesn't list have two."""
    parents = causes(diagram, hidden_causes(diagram))

    def mechanism(node: str, population: str | None = None) -> Mechanism:
        shape = [levels.get(name, 2) for name in (*parents[node], node)]
        require_narrow(prod(shape))
        weights = weigh(shape)
        return Mechanism(node, parents[node], weights / weights.sum(-1, keepdims=True), population)

    differing = (mechanism(node, population) for population, nodes in diagram.populations for node in nodes)
    return Model((*map(mechanism, parents), *differing))


def random_model(diagram: Diagram, seed: int = 0, *, ternary: int = 2) -> Model:
    """A positive model with no coincidences. `ternary` variables have three levels, and the rest two."""
    rng = np.random.default_rng(seed)
    levels = {diagram.variables[v]: 3 for v in rng.permutation(len(diagram.variables))[:ternary]}
    return build_model(diagram, levels, lambda shape: rng.random(shape) ** 2 + 0.03)
