"""Leave out: the least data that would still answer the question."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.design.applying import apply_button, plan_formula
from causal_canvas.views.design.steering import Run, run, without_formula
from causal_canvas.views.html import dataset_colour, section, spot, variable_chips
from causal_core.planning.costs import Costs, amount
from causal_core.planning.savings import Saving, Savings, seeking_savings


def searching(context: Context) -> Run[Savings]:
    return run(context, seeking_savings, context.answered, Costs.of(context.document))


def render(context: Context) -> h.Node:
    if context.formula is None:
        return without_formula(context, "which datasets and measurements you could do without")
    search = searching(context)
    found = search.latest or Savings(0)
    if found.complete and [option.data for option in found.options] == [context.study.data]:
        return section("What can be left out", h.p["Nothing: every dataset and every measurement is needed."])
    return section(
        "The least that would do",
        search.controls("Looking for what can go…", settled=found.complete),
        [_card(context, option, found) for option in found.options],
        None if search.working else h.p(".muted")[found.standing],
    )


def _card(context: Context, option: Saving, found: Savings) -> h.Node:
    document, first = context.document, option is found.options[0]
    kept = {index: dataset for index, dataset in enumerate(option.data) if dataset.enabled}
    needed = tuple(dict.fromkeys(name for dataset in kept.values() for name in dataset.covered))
    text = option.sentence(document, brief=True)
    preview = Spotlight(needed, badges=tuple((name, "keep") for name in needed), caption=text)
    return h.article(".card.plan.stack", spot(preview))[
        h.div(".row.spread")[
            h.h3["Keep only"], h.span(".rank")["Cheapest" if found.proved else "Best found"] if first else None
        ],
        [
            h.div(".kept", dataset_colour(index))[
                h.bdi[document.dataset_names[index]], variable_chips(dataset.covered, document.vocabulary)
            ]
            for index, dataset in kept.items()
        ],
        h.p(".muted")[text],
        plan_formula(option.formula, document),
        h.div(".row.spread")[
            h.span(".cost")["Cost ", h.strong[amount(option.cost)], f" in place of {amount(found.full_cost)}"],
            apply_button(context, option.data, text, kind="primary" if first else "")
            if option.data != context.study.data
            else None,
        ],
    ]
