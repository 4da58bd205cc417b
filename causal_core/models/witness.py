"""The two worlds of a recanting witness (Avin, Shpitser and Pearl, 2005).

The witness has a coin of its own. In one world it follows the coin, and in the other it does so under one level of the
treatment and the opposite under the other. Either way it is 1 for half of the units, so no study tells them apart.
Two paths pass its value on, one under each level. Where they meet, a variable is 1 if the two copies agree.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from causal_core.calculus.crossing import Crossing, at_baseline_only, sides
from causal_core.calculus.terms import Calculus
from causal_core.diagram import Link, Names, fresh_name
from causal_core.graph import Graph, NodeSet, first_node, last_member, neighbours
from causal_core.models.model import Mechanism, Model
from causal_core.models.obstruction import restricted
from causal_core.study import Study

_SLIP = 2e-4
"""How often a variable fails to follow its causes. Every probability must be positive."""


def witness_worlds(study: Study) -> tuple[Study, tuple[Model, Model]]:
    """The part of the study that holds the first witness's two paths, and two models of it."""
    treatment, paths = _paths(study)
    witness = paths[0][0]
    arrows = dict.fromkeys(arrow for path in paths for arrow in pairwise(path))
    part = restricted(
        study, {treatment, *paths[0], *paths[1]}, [Link.arrow(*arrow) for arrow in ((treatment, witness), *arrows)]
    )
    coin = fresh_name(f"{witness}’s own cause", study.diagram.nodes)
    causes = {node: tuple(tail for tail, head in arrows if head == node) for node in part.diagram.order}

    def world(*of_witness: str) -> Model:
        return Model(tuple(_agreeing(*pair) for pair in ({coin: ()} | causes | {witness: of_witness}).items()))

    return part, (world(coin), world(treatment, coin))


def _paths(study: Study) -> tuple[str, tuple[Names, Names]]:
    """A treatment, and the paths from its witness that see x and x*. They fork once, and meet at most once."""
    crossing = Crossing.of(Calculus(study.diagram), study.query)
    graph = study.diagram.graph.restricted(~crossing.responding)
    treatments, mediators, outcomes = crossing.treatments, crossing.mediators, crossing.diagonal.outcomes
    direct, indirect = sides(graph, treatments, mediators, outcomes)
    witness = first_node(crossing.witnesses)
    around = _path(graph, witness, outcomes, direct)
    through = _path(graph, witness, at_baseline_only(graph, treatments, mediators, direct), indirect)
    fork = next(name for name in reversed(through) if name in around)
    last = graph.set_of(through[-1:])
    if mediators:
        onward = _path(graph, last, outcomes | graph.set_of(around), direct)
    else:
        onward = _path(graph, last, treatments, treatments)
    through = (*around[: around.index(fork)], *through[through.index(fork) :], *onward[1:])
    return graph.names[last_member(neighbours(graph.parents, witness) & treatments)], (around, through)


def _path(graph: Graph, start: NodeSet, ends: NodeSet, within: NodeSet) -> Names:
    """A shortest directed one."""
    generations = [start]
    while not generations[-1] & ends:
        generations.append(neighbours(graph.children, generations[-1]) & within)
    path = []
    for generation in reversed(generations):
        node = last_member(generation & ends)
        path.append(graph.names[node])
        ends = graph.parents[node]
    return tuple(reversed(path))


def _agreeing(node: str, causes: Names) -> Mechanism:
    """A fair coin, a copy of its one cause, or 1 where its two causes agree."""
    value = (np.array(0.5), np.arange(2.0), np.eye(2))[len(causes)]
    chance = np.clip(value, _SLIP, 1 - _SLIP)
    return Mechanism(node, causes, np.stack([1 - chance, chance], -1))
