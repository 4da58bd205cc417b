"""Every plan up to a cost, listed the slow and obvious way, to compare the planner with."""

from typing import get_args

from msgspec import structs

from causal_core.annotations import Limit
from causal_core.data import Dataset
from causal_core.identify.verdicts import is_derivable
from causal_core.limits import Budget
from causal_core.study import Study
from tests.support.sets import subsets


def derivable(study, data):
    return is_derivable(Study(study.diagram, tuple(data), study.query), Budget().start())


def with_random_costs(document, rng):
    return document.with_nodes(
        {
            name: {
                "measure_cost": rng.choice([0.5, 1, 2, 3]),
                "randomise_cost": rng.choice([2, 3, 5, 8]),
                "limits": tuple(limit for limit in get_args(Limit) if rng.random() < 0.12),
            }
            for name in document.diagram.observed
        }
    )


def plans_under(document, ceiling):
    """The cost and the data of each plan that keeps the limits and costs less than `ceiling`."""
    study, names = document.study, document.diagram.observed

    def free_of(*limits):
        return [name for name in names if not set(limits) & set(document.node(name).limits)]

    def measurings(dataset, *limits):
        allowed = free_of("unmeasurable", *limits, *([] if dataset.selected else ["only_selected"]))
        for added in subsets([name for name in allowed if name not in dataset.covered]):
            cost = sum(document.node(name).measure_cost for name in added)
            yield cost, structs.replace(dataset, measured=dataset.measured + added)

    slots = [list(measurings(dataset, "not_addable")) for dataset in study.data]
    selections = {(), study.query.selected}
    if len(free_of("only_selected", "not_addable")) < len(names):
        selections |= {dataset.selected for dataset in study.data}
    for population in (None, *document.diagram.differences):
        for selected in sorted(selections):
            for do in subsets(free_of("not_randomisable", *([] if selected else ["only_selected"]))):
                fixed = sum(document.node(name).randomise_cost for name in do)
                design = Dataset((), do, (), selected, population)
                slots.append([(0, None), *((fixed + cost, d) for cost, d in measurings(design) if d.measured)])

    def choose(place, spent, data):
        if place == len(slots):
            yield spent, data
            return
        for cost, dataset in slots[place]:
            if spent + cost < ceiling:
                yield from choose(place + 1, spent + cost, [*data, dataset] if dataset else data)

    return choose(0, 0, [])
