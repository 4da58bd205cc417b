"""Plans: the cheapest changes that would make the question answerable."""

from __future__ import annotations

import htpy as h
from msgspec import structs

from causal_canvas.edits.datasets import SwitchDataset
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.design import limits
from causal_canvas.views.design.applying import apply_button, plan_formula
from causal_canvas.views.design.steering import Run, run
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import act, button, section, spot, working
from causal_core.answer import Verdict
from causal_core.document import Document
from causal_core.planning.changes import sentence
from causal_core.planning.costs import Costs, amount
from causal_core.planning.documents import with_data
from causal_core.planning.oracle import verified_formula
from causal_core.planning.remedies import (
    ANY_LEVELS,
    TWO_LEVELS,
    Plan,
    Remedies,
    seeking_after_refutation,
    seeking_remedies,
)
from causal_core.study import Study
from causal_core.words import listed

_MOST_SWITCHED_OFF = 4
_TITLE = "What would make it answerable"


def searching(context: Context) -> Run[Remedies]:
    refuted = context.answer is not None and context.answer.verdict is Verdict.IMPOSSIBLE
    search = seeking_after_refutation if refuted else seeking_remedies
    return run(context, search, context.study, Costs.of(context.document))


def render(context: Context) -> h.Node:
    if not context.study.has_question:
        return h.p(".muted")["Choose an outcome, and this lists the cheapest data that would answer the question."]
    if context.answer is None and context.progress.working:
        return working("Waiting for the verdict…")
    search = searching(context)
    found = search.latest or Remedies()
    if found.plans and not found.plans[0].changes:
        return h.p[found.plans[0].sentence(())]
    if found.fault:
        return section(_TITLE, h.p[explained(found.standing_in(context.document.vocabulary))])
    best = found.best_of_each_kind
    others = [plan for plan in found.plans if plan not in best]
    rank = "Cheapest" if found.proved else "Best found"
    binary = [_card(context, plan) for plan in found.if_binary if plan.changes]
    more_levels = found.if_binary and not binary
    return section(
        "For a treatment with more levels" if more_levels else _TITLE,
        search.controls("Looking for other plans…" if found.proved else "Looking for plans…", settled=found.proved),
        limits.in_force(context.document),
        _switched_off(context),
        bool(binary) and [h.p[h.strong[TWO_LEVELS]], binary, h.p[h.strong[ANY_LEVELS]]],
        [_card(context, plan, rank if plan is found.plans[0] else "") for plan in best],
        h.details("#more-plans")[
            h.summary[f"{len(others)} more of these kinds"],
            h.div(".stack")[[_card(context, plan) for plan in others]],
        ]
        if others
        else None,
        h.p(".muted.standing")[found.standing, " Costs and limits are yours to set, under “Costs, limits”."]
        if found.plans or not search.working
        else None,
        search.latest is not None and found.found_short and not found.plans and limits.liftings(context),
    )


def _switched_off(context: Context) -> h.Node:
    """Plans collect new data, yet a dataset that is only switched off may be all that is missing."""
    study = context.study
    cards = context.document.cards
    # Neither the default dataset nor a card that has lost its meaning is data that the user has.
    off = [index for index, card in enumerate(cards) if not (card.enabled or card.assumed or card.off_because)]
    for index in off[:_MOST_SWITCHED_OFF]:
        data = tuple(structs.replace(d, enabled=True) if at == index else d for at, d in enumerate(study.data))
        if context.analyses.value(verified_formula, Study(study.diagram, data, study.query)).value is not None:
            name = context.document.dataset_names[index]
            return h.div(".card.row.spread")[
                h.span[f"“{name}” is switched off. With it, the question can be answered."],
                button("Switch on", act(SwitchDataset(cards[index].id, True))),
            ]
    return None


def _card(context: Context, plan: Plan, rank: str = "") -> h.Node:
    text = plan.sentence(context.document.dataset_names, context.document.vocabulary)
    return h.article(
        ".card.plan.stack", spot(_preview(plan, context.document, text)), data_plan=plan.kind.name.lower()
    )[
        h.div(".row.spread")[h.h3[plan.kind.value], h.span(".rank")[rank] if rank else None],
        [
            h.div(".change")[
                h.p[explained(sentence([change], context.document.dataset_names, context.document.vocabulary))],
                limits.not_possible(change, plan, context.document),
            ]
            for change in plan.changes
        ],
        any(change.completes is not None and change.dataset.do and change.extends is None for change in plan.changes)
        and h.p(".muted")[
            "Nobody is randomised again, but the cost counts the trial’s randomising, as for any dataset."
        ],
        plan_formula(plan.formula, with_data(context.document, plan.data)),
        h.div(".row.spread")[
            h.span(".cost")["Cost ", h.strong[amount(plan.cost)]],
            apply_button(context, plan.data, text, kind="primary" if rank else ""),
        ],
    ]


def _preview(plan: Plan, document: Document, caption: str) -> Spotlight:
    """Labels what the plan measures and randomises, and cuts the arrows that randomising breaks."""
    diagram = document.diagram
    tasks: dict[str, dict[str, None]] = {}
    for change in plan.changes:
        for name in change.dataset.do if change.extends is None and change.completes is None else ():
            tasks.setdefault(name, {})["randomise"] = None
        for name in change.dataset.measured:
            tasks.setdefault(name, {})["measure"] = None
        if change.extends is None and change.dataset.population is not None:
            tasks[diagram.squares[change.dataset.population]] = {"collect here": None}
    randomised = tuple(name for name, todo in tasks.items() if "randomise" in todo)
    return Spotlight(
        tuple(tasks),
        cut=diagram.links_cut(into=randomised),
        badges=tuple((name, listed(todo)) for name, todo in tasks.items()),
        caption=caption,
    )
