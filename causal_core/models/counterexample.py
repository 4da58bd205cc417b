"""Counterexamples: two worlds that give the same data and different answers, so that no formula can exist."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from causal_core.calculus.crossing import witnesses
from causal_core.errors import NotCoveredError
from causal_core.formula.tree import Term
from causal_core.limits import Deadline
from causal_core.models.checking import data_terms, give_same_data, refutes
from causal_core.models.estimators import true_effect
from causal_core.models.fitting import PairFit
from causal_core.models.model import Mechanism, Model, build_model, hidden_causes
from causal_core.models.obstruction import Settled, obstructions, with_causal_path
from causal_core.models.witness import witness_worlds
from causal_core.study import Study
from causal_core.tables import Array, TooWideError

# The gap to aim for, and the least probability. Plain, distant worlds convince best, so they come first.
_AIMS = ((0.25, 0.02), (0.1, 0.01), (0.03, 0.002), (0.005, 0.0005))
_EFFECT_GAPS = (0.3, 0.3, 0.3, 0.2, 0.2, 0.2, 0.2, 0.12, 0.12, 0.12)
_EVEN_ENOUGH = 0.25
_MOST_VISITS = 16
_MOST_IDLE = 12


@dataclass(frozen=True, eq=False)
class Counterexample:
    """Two models of the whole diagram. Outside `part`, which holds the `obstruction`, every variable is a coin."""

    models: tuple[Model, Model]
    obstruction: Study
    part: Study


def find_counterexample(study: Study, deadline: Deadline, settled: Settled | None = None) -> Counterexample | None:
    """A counterexample that has been checked on the study itself, or None if none is found in time."""
    if witnesses(study.diagram, study.query):
        return _of_witness(study)
    visits: Counter[Study] = Counter()
    rng, idle = np.random.default_rng(0), 0
    for obstruction in obstructions(study, deadline, settled):
        visits[obstruction] += 1
        idle += 1
        if visits[obstruction] <= _MOST_VISITS:
            with suppress(TooWideError, NotCoveredError):
                template = build_model(obstruction.diagram, _levels(obstruction, visits[obstruction], rng), np.ones)
                problem, idle = PairFit(template, obstruction.datasets.values(), Term.asked(obstruction.query)), 0
                for gap, floor in _AIMS:
                    if models := _checked(problem.fit(_start(template, rng), gap, floor, deadline), obstruction, study):
                        return Counterexample(models, obstruction, obstruction)
        if idle >= _MOST_IDLE:
            break  # Only obstructions that are worn out or too large turn up.
    return None


def _of_witness(study: Study) -> Counterexample | None:
    part, pair = witness_worlds(study)
    one, other = (_extended(model, part, study) for model in pair)
    with suppress(TooWideError):
        if give_same_data(study, one, other):
            return Counterexample((one, other), part, part)
    return None


def with_different_effects(study: Study, found: Counterexample, deadline: Deadline) -> Counterexample:
    """The counterexample refitted, if it can be, so that the worlds plainly disagree on what the treatment does.

    A minimal obstruction often leaves the treatment out, and then it does nothing in either world.
    """
    part, rng = with_causal_path(found.obstruction, study), np.random.default_rng(0)
    data, best, best_evenness = data_terms(part), found, 0.0
    with suppress(TooWideError):
        template = build_model(part.diagram, {}, np.ones)
        problem = PairFit(template, part.datasets.values(), Term.asked(part.query), on_effect=True)
        for gap in _EFFECT_GAPS if part.query.do else ():
            models = _checked(problem.fit(rng.normal(0, 1, (2, problem.size)), gap, gap / 6, deadline), part, study)
            if not models or abs(true_effect(models[0], part.query) - true_effect(models[1], part.query)) < gap / 2:
                continue
            # Data with nearly everyone in one cell make the pair look contrived.
            tables = [models[0].probability(term).values for term in data]
            evenness = min((table.min() / table.mean() for table in tables), default=1)
            if evenness > best_evenness:
                best, best_evenness = Counterexample(models, found.obstruction, part), evenness
            if evenness > _EVEN_ENOUGH:
                break
    return best


def counterexample_json(counterexample: Counterexample) -> list[list[dict[str, Any]]]:
    """The form that the commands print."""
    return [
        [
            {"node": m.node, "population": m.population, "parents": list(m.parents), "table": m.table.tolist()}
            for m in model.mechanisms
        ]
        for model in counterexample.models
    ]


def _levels(obstruction: Study, visit: int, rng: np.random.Generator) -> dict[str, int]:
    """Two levels nearly always suffice. But a proxy can give a binary variable away, so later visits try more."""
    query = obstruction.query
    if query.among_treated and not query.binary and (visit > 1 or _has_trial(obstruction)) and visit % 4 != 3:
        return dict.fromkeys(query.do, 3)  # With two levels, a trial gives the answer by subtraction.
    two = query.do if query.binary else ()
    data, linked = obstruction.datasets.values(), obstruction.diagram.linked
    partial = {name for dataset in data for name in dataset.missing if name in linked} - {*query.outcomes, *two}
    if partial and visit % 2 == 0:
        return dict.fromkeys(partial, 3)  # The outcome is a proxy for a confounder that is sometimes missing.
    if visit < 3 or visit % 4 == 1:
        return {}
    names = (*obstruction.diagram.variables, *hidden_causes(obstruction.diagram).values())
    roomy = rng.permutation(len(names))[: rng.integers(1, 4)]
    return {names[v]: 3 for v in roomy if names[v] not in two}


def _has_trial(study: Study) -> bool:
    return any(set(dataset.do) & set(study.query.do) for dataset in study.datasets.values())


def _start(template: Model, rng: np.random.Generator) -> Array:
    """Logits for two nearby models, mostly ones in which each node follows the parity of its causes.

    In random tables an influence fades along a chain, and leaves the fit nothing to follow.
    """
    tables = []
    for mechanism in template.mechanisms:
        *parents, own = np.indices(mechanism.table.shape)
        tables.append(((own == sum(parents) % mechanism.table.shape[-1]) & bool(parents)).ravel())
    parity = np.concatenate(tables)
    return rng.normal(rng.choice([0, 4, 4, 4]) * parity, 1, (2, len(parity)))


def _checked(pair: tuple[Model, Model] | None, part: Study, study: Study) -> tuple[Model, Model] | None:
    """A fitted pair as models of the whole diagram, if they refute the study."""
    if pair is None:
        return None
    one, other = (_extended(model, part, study) for model in pair)
    return (one, other) if refutes(study, one, other) else None


def _extended(model: Model, part: Study, study: Study) -> Model:
    """The part's model as one of the whole diagram."""
    whole = hidden_causes(study.diagram)
    names = {name: whole[arc] for arc, name in hidden_causes(part.diagram).items()}
    fitted = (
        Mechanism(names.get(m.node, m.node), tuple(names.get(p, p) for p in m.parents), m.table, m.population)
        for m in model.mechanisms
    )
    # A fair coin among the outcomes would halve the gap.
    coins = (
        Mechanism(name, (), np.array([0.001, 0.999] if name in study.query.outcomes else [0.5, 0.5]))
        for name in study.diagram.order
        if name not in part.diagram.order
    )
    return Model((*coins, *fitted))
