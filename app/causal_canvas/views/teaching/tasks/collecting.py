"""The exercise of choosing which data to collect."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.homework import Commit
from causal_canvas.views.context import Context
from causal_canvas.views.drafts import Draft
from causal_canvas.views.html import act, button, toggle
from causal_canvas.views.lazily import lazily
from causal_canvas.views.teaching.tasks import feedback, latest, marking
from causal_core.annotations import Attempt, NodeDetail
from causal_core.diagram import Names
from causal_core.limits import Budget
from causal_core.planning.costs import Costs, amount
from causal_core.planning.documents import with_data
from causal_core.planning.remedies import remedies
from causal_core.teaching.shopping import Choices, Purchase, chosen, purchase
from causal_core.vocabulary import Vocabulary

_PLAN_BUDGET = Budget(seconds=3)


class Shopping(Draft, frozen=True):
    fingerprint: str = ""
    choices: Choices = ()

    def toggled(self, slot: str, name: str) -> Shopping:
        others = tuple(choice for choice in self.choices if choice != (slot, name))
        return Shopping(self.fingerprint, (*others, (slot, name)) if others == self.choices else others)


def render(context: Context) -> h.Node:
    document, state, last = context.document, context.state(Shopping), latest(context)
    if state.fingerprint != context.fingerprint:
        state = Shopping(context.fingerprint, last.choices if last else ())
    observed, randomised, costs = document.diagram.observed, chosen(state.choices, "randomise"), Costs.of(document)
    slots = [
        *(
            (str(index), f"Also measure in {document.dataset_names[index]}", _all_but(observed, dataset.covered))
            for index, dataset in context.study.datasets.items()
        ),
        ("sample", "Measure in a new, unbiased sample", observed),
        ("randomise", "Randomise in a new trial", observed),
        ("trial", "Measure in that trial", _all_but(observed, randomised) if randomised else ()),
    ]
    bought, attempt = purchase(context.study, state.choices, costs, document.vocabulary), Attempt(choices=state.choices)
    return [
        h.p(".muted")[_prices(costs)],
        [_slot(state, document.vocabulary, *slot) for slot in slots if slot[2]],
        bool(bought.faults) and attempt != last and h.p(".card.warn")[bought.faults[0]],
        h.div(".row.spread")[
            h.strong[f"Cost: {amount(bought.cost)}"], button("Check my plan", act(Commit(attempt)), kind="primary")
        ],
        attempt == last and _marked(context, attempt, bought),
    ]


def _prices(costs: Costs) -> str:
    usual = NodeDetail()
    prices = (
        f"Measuring a variable costs {amount(usual.measure_cost)}, and randomising one {amount(usual.randomise_cost)}."
    )
    return f"{prices} Some variables have their own prices or limits." if costs.details else prices


def _all_but(names: Names, others: Names) -> Names:
    return tuple(name for name in names if name not in others)


def _slot(state: Shopping, vocabulary: Vocabulary, slot: str, label: str, names: Names) -> h.Node:
    picked = chosen(state.choices, slot)
    return h.fieldset(".field")[
        h.legend[label],
        h.div(".chips")[
            [
                toggle(h.bdi[vocabulary.label(name)], name in picked, state.toggled(slot, name), kind="chip")
                for name in names
            ]
        ],
    ]


def _marked(context: Context, attempt: Attempt, bought: Purchase) -> h.Node:
    after = Context(with_data(context.document, bought.study.data), context.view_state, context.analyses)
    found = marking(context, attempt).value
    if found and found.right:
        return feedback(context, attempt, _cheaper(context, bought.cost), data=after.document)
    refuted = found is not None and found.right is False and not bought.faults
    return [feedback(context, attempt), refuted and lazily("why.counterexample")(after)]


def _cheaper(context: Context, cost: float) -> h.Node:
    found = context.analyses.value(remedies, context.study, Costs.of(context.document), _PLAN_BUDGET).value
    if found is None:
        return None
    if (cheaper := next((plan for plan in found.plans if plan.cost < cost), None)) is None:
        return found.proved and h.p["No plan is cheaper."]
    return h.details[
        h.summary[f"It can be done for {amount(cheaper.cost)}. Show how"],
        h.p[cheaper.sentence(context.document.dataset_names, context.document.vocabulary)],
    ]
