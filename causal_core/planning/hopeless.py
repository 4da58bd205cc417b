"""Proving that no plan within the limits works, without trying each of the exponentially many experiments.

The part of the diagram that blocks a generous plan is usually tiny. If every experiment on that part leaves it
impossible, no other experiment can help: all the other variables might be tosses of coins.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from causal_core.answer import Verdict
from causal_core.identify.solver import solve
from causal_core.limits import MAX_DATASETS, Budget
from causal_core.models.obstruction import find_obstruction, restricted
from causal_core.planning.changes import Change, changed
from causal_core.planning.options import Kind, Options
from causal_core.study import Study


def is_hopeless(study: Study, options: Options, budget: Budget) -> bool:
    observing = [*options.extensions(), *options.surveys()]

    def having(experiments: Sequence[Change]) -> Study | None:
        data = changed(study.data, [*observing, *experiments])
        return Study(study.diagram, data, study.query) if len(data) <= MAX_DATASETS else None

    generous = having([experiment for likely in options.likely_experiments(Kind.TRIAL) for experiment in likely])
    if generous is None or (part := find_obstruction(generous, budget.start())) is None:
        return False
    every = options.experiments(Kind.TRIAL, among=part.diagram.variables)
    if (fullest := having([experiment for _, experiment in islice(every, MAX_DATASETS + 1)])) is None:
        return False
    answer = solve(restricted(fullest, part.diagram.order, part.diagram.links), budget, steps=False)
    return answer.verdict is Verdict.IMPOSSIBLE
