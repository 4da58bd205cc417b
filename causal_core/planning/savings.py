"""What can be left out: the minimal sets of datasets and measurements that still answer the question."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from math import inf

from msgspec import Struct, structs

from causal_core.answer import Verdict
from causal_core.data import Dataset
from causal_core.document import Document
from causal_core.formula.tree import Formula
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.listing import last
from causal_core.origins import Traceable
from causal_core.planning.changes import Change
from causal_core.planning.costs import USUAL_COSTS, Costs, amount, total
from causal_core.planning.measurements import Measurements, relevant_variables
from causal_core.planning.oracle import Oracle, verified_formula
from causal_core.planning.sufficient import Items, Sufficiency
from causal_core.readable import Readable
from causal_core.study import COUNTERFACTUAL, Study
from causal_core.words import listed

MOST_LISTED = 12

_MOST_NAMED = 5
_MOST_FRUITLESS_TESTS = 800
"""Savings turn up early. Showing that there are no others can take minutes, so that waits until more time is given."""


class Saving(Readable, Traceable, frozen=True):
    """`data` is the study's list with all else left out: a dataset that isn't needed is switched off."""

    cost: float
    data: tuple[Dataset, ...]
    formula: Formula

    def sentence(self, document: Document, *, brief: bool = False) -> str:
        """`brief` counts a long list, for a reader who sees what is kept."""
        parts = []
        for index, dataset in document.study.datasets.items():
            name, kept = document.dataset_names[index], self.data[index]
            if not kept.enabled:
                parts.append(f"all of “{name}”")
            elif dropped := [variable for variable in dataset.measured if variable not in kept.measured]:
                shown = document.vocabulary.shown(dropped)
                named = f"{len(dropped)} variables" if brief and len(shown) > _MOST_NAMED else listed(shown)
                parts.append(f"{named} from “{name}”")
        return f"Leave out {'; and '.join(parts) or 'nothing'}."

    def __str__(self) -> str:
        return f"Cost {amount(self.cost)}: {'; '.join(listed(d.measured) for d in self.data if d.enabled)}"


class Savings(Readable, Struct, frozen=True):
    """Cheapest first. With `proved`, nothing cheaper than the first has a derivation; with `complete`, nothing else."""

    full_cost: float
    options: tuple[Saving, ...] = ()
    proved: bool = False
    complete: bool = False

    @property
    def standing(self) -> str:
        if not self.options:
            return "No smaller set of data was found in the time."
        first = "the cheapest that do-calculus allows" if self.proved else "the cheapest found"
        return f"The first is {first}. There {'are no' if self.complete else 'may be'} other minimal sets."

    def __str__(self) -> str:
        return "\n".join((*map(str, self.options), self.standing))


def savings(study: Study, costs: Costs = USUAL_COSTS, budget: Budget = DEFAULT_BUDGET) -> Savings:
    return last(seeking_savings(study, costs, budget))


def seeking_savings(study: Study, costs: Costs = USUAL_COSTS, budget: Budget = DEFAULT_BUDGET) -> Iterator[Savings]:
    """The list each time that it improves."""
    study.require_question(*COUNTERFACTUAL)
    deadline, items, relevant = budget.start(), Measurements(costs), set(relevant_variables(study))
    offered = sum(
        items.offer(Change(structs.replace(d, measured=tuple(n for n in d.measured if n in relevant)), index))
        for index, d in study.datasets.items()
    )

    def cost(kept: Items) -> float:
        return total(costs.to_collect(change.dataset) for change in items.changes(kept))

    def keeping(kept: Items) -> tuple[Dataset, ...]:
        left = {change.extends: change.dataset for change in items.changes(kept)}
        return tuple(left.get(index, structs.replace(d, enabled=False)) for index, d in enumerate(study.data))

    patient = budget.seconds > DEFAULT_BUDGET.seconds
    oracle = Oracle(study.diagram, deadline, thorough=patient)
    sets = Sufficiency(lambda kept: oracle.derivable(keeping(kept), study.query), items.price)
    latest = Savings(total(map(costs.to_collect, study.datasets.values())))
    options: list[Saving] = []
    checked, unverified, fruitful = 0, inf, 0
    yield latest
    with suppress(TimeoutError):
        # A first answer at once, however wide the diagram.
        if sets.suffices(offered) or oracle.verdict(study.data, study.query) is Verdict.DERIVABLE:
            sets.accept(offered)
        for floor in chain(sets.cheapest_first(offered, cost), [inf]):
            for kept in sets.minimal[checked:]:
                fruitful = sets.tests
                if (formula := verified_formula(Study(study.diagram, keeping(kept), study.query), deadline)) is None:
                    unverified = min(unverified, cost(kept))
                else:
                    options.append(Saving(cost(kept), keeping(kept), formula))
                    options.sort(key=lambda option: option.cost)
            checked, sure = len(sets.minimal), min(floor, unverified, sets.sure_under)
            proved, complete = bool(options) and sure >= options[0].cost, sure == inf and len(options) <= MOST_LISTED
            if (now := Savings(latest.full_cost, tuple(options[:MOST_LISTED]), proved, complete)) != latest:
                yield (latest := now)
            if not patient and sets.tests - fruitful > _MOST_FRUITLESS_TESTS:
                return
            if deadline.passed or (len(options) > MOST_LISTED and options[MOST_LISTED - 1].cost <= floor):
                return
