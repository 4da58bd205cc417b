"""Counterexamples: two worlds that give the same data and different answers, so that no formula can exist."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from causal_core.formula.tree import Term
from causal_core.limits import Deadline
from causal_core.models.checking import data_terms, refutes
from causal_core.models.fitting import PairFit
from causal_core.models.model import Mechanism, Model, build_model, hidden_causes
from causal_core.models.obstruction import obstructions
from causal_core.models.tables import TooWideError
from causal_core.study import Study

# The gap to aim for, and the least probability. Plain, distant worlds convince best, so they come first.
_AIMS = ((0.25, 0.02), (0.1, 0.01), (0.03, 0.002), (0.005, 0.0005))


@dataclass(frozen=True, eq=False)
class Counterexample:
    """Two models of the whole diagram. Outside the `obstruction`, every variable is a coin."""

    models: tuple[Model, Model]
    obstruction: Study


def find_counterexample(study: Study, deadline: Deadline) -> Counterexample | None:
    """A counterexample that has been checked on the study itself, or None if none is found in time."""
    visits: Counter[Study] = Counter()
    rng = np.random.default_rng(0)
    for obstruction in obstructions(study, deadline):
        visits[obstruction] += 1
        try:
            if found := _fit(study, obstruction, visits[obstruction], rng, deadline):
                return found
        except TooWideError:
            continue
    return None


def counterexample_json(counterexample: Counterexample) -> list[list[dict[str, Any]]]:
    """The form that the commands print."""
    return [
        [
            {"node": m.node, "population": m.population, "parents": list(m.parents), "table": m.table.tolist()}
            for m in model.mechanisms
        ]
        for model in counterexample.models
    ]


def _fit(
    study: Study, obstruction: Study, visit: int, rng: np.random.Generator, deadline: Deadline
) -> Counterexample | None:
    # Two levels nearly always suffice. An obstruction that keeps coming back gets roomier hidden causes.
    hidden = (*hidden_causes(obstruction.diagram).values(), *obstruction.diagram.latent)
    template = build_model(obstruction.diagram, dict.fromkeys(hidden, 2 if visit % 3 else 3), np.ones)
    problem = PairFit(template, data_terms(obstruction), Term.asked(obstruction.query))
    for gap, floor in _AIMS:
        pair = problem.fit(rng.normal(0, 1.5, (2, problem.size)), gap, floor, deadline)
        if pair is not None:
            one, other = (_extended(model, obstruction, study) for model in pair)
            if refutes(study, one, other):
                return Counterexample((one, other), obstruction)
    return None


def _extended(model: Model, obstruction: Study, study: Study) -> Model:
    """The obstruction's model as one of the whole diagram."""
    whole = hidden_causes(study.diagram)
    names = {name: whole[arc] for arc, name in hidden_causes(obstruction.diagram).items()}
    fitted = (
        Mechanism(names.get(m.node, m.node), tuple(names.get(p, p) for p in m.parents), m.table, m.population)
        for m in model.mechanisms
    )
    # A fair coin among the outcomes would halve the gap.
    coins = (
        Mechanism(name, (), np.array([0.001, 0.999] if name in study.query.outcomes else [0.5, 0.5]))
        for name in study.diagram.order
        if name not in obstruction.diagram.order
    )
    return Model((*coins, *fitted))
