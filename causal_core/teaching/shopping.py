"""The data that a student chooses to collect, and what they cost."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.planning.changes import Change, changed
from causal_core.planning.costs import Costs, total
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary

Choices: TypeAlias = tuple[tuple[str, str], ...]
"""Each is a slot and a variable. A slot is a dataset's position, "sample", "randomise" or "trial"."""

IDLE_TRIAL = "A trial must measure something. Choose what to measure in it, such as the outcome."


class Purchase(NamedTuple):
    """`faults` say why it can't be made."""

    study: Study
    cost: float
    faults: tuple[str, ...]


def chosen(choices: Choices, slot: str) -> Names:
    return tuple(dict.fromkeys(name for place, name in choices if place == slot))


def purchase(study: Study, choices: Choices, costs: Costs, vocabulary: Vocabulary = PLAIN) -> Purchase:
    do = chosen(choices, "randomise")
    trial = Dataset(tuple(name for name in chosen(choices, "trial") if do and name not in do), do)
    wanted = [
        *(Change(Dataset(chosen(choices, str(at)), selected=d.selected), at) for at, d in study.datasets.items()),
        Change(Dataset(chosen(choices, "sample"))),
        Change(trial),
    ]
    changes = [change for change in wanted if change.dataset.measured]
    after = Study(study.diagram, changed(study.data, changes), study.query)
    faults = [IDLE_TRIAL] * bool(do and not trial.measured)
    faults += [breach for change in wanted for breach in change.breaches(costs, vocabulary)]
    return Purchase(after, total(change.cost(costs) for change in wanted), tuple(dict.fromkeys(faults)))
