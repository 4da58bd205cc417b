"""How many people the study needs, once the user has said how common and how strong things are."""

from __future__ import annotations

from math import exp

import htpy as h

from causal_canvas.edits.numbers import SetBaseRate, SetOddsRatio
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.estimate.sizes import sizes
from causal_canvas.views.html import Attributes, bind, section, spot, working
from causal_core.diagram import Link, Names
from causal_core.estimation.results import Estimate
from causal_core.estimation.sizes import bearing_on, deviations
from causal_core.models.strengths import chosen_strengths
from causal_core.study import Study

_USUAL_WIDTH = 0.1
_BASIS = "For the difference in risk, if your numbers are right and every variable is 0 or 1."


def render(context: Context) -> h.Node:
    document, formula = context.document, context.formula
    if formula is None:
        return None
    links, nodes = bearing_on(context.study, formula)
    unset = sum(_own_strength(context, link) is None for link in links)
    unset += sum(document.node(name).base_rate is None for name in nodes)
    advice = (
        f"A size rests on your own numbers, and {unset} of them are still to set. Or drop a pilot file on each card."
    )
    return section(
        "How many people",
        h.p(".muted")[advice] if unset else _sizes(context),
        h.details[
            h.summary["Base rates and odds ratios"],
            h.div(".stack")[
                h.p(".muted")["The percentage in whom it is 1, where all its causes are 0:"],
                [_base_rate(context, name) for name in nodes],
                h.p(".muted")["The odds ratio of each link, within levels of the other causes:"],
                [_odds_ratio(context, link) for link in links],
            ],
        ],
    )


def _own_strength(context: Context, link: Link) -> float | None:
    """Those that an example comes with are as made up as the defaults."""
    detail = context.document.link(link)
    return None if detail.reset_to is None else detail.strength


def _sizes(context: Context) -> h.Node:
    document = context.document
    pilot = context.analyses.value(_pilot, context.answered, chosen_strengths(document), document.dataset_names)
    if pilot.value is None:
        return working() if pilot.working else h.p(".muted")[pilot.problem]
    if not (spread := deviations(pilot.value)):
        return h.p(".muted")[pilot.value.reason or "The diagram alone says that there is no effect."]
    return sizes(context, spread, _USUAL_WIDTH, _BASIS)


def _pilot(study: Study, chosen: tuple[float | None, ...], names: Names) -> Estimate:
    from causal_core.estimation.simulation import modelled_pilot

    return modelled_pilot(study, chosen, names)


def _base_rate(context: Context, name: str) -> h.Element:
    rate, called = context.document.node(name).base_rate, context.document.vocabulary.label(name)
    attributes = {
        **bind(SetBaseRate(name), "percent"),
        "aria-label": f"Base rate of {called}, in per cent",
        "max": "99.99",
    }
    return _line(called, Spotlight((name,)), attributes, rate and 100 * rate)


def _odds_ratio(context: Context, link: Link) -> h.Element:
    strength, called = _own_strength(context, link), context.document.vocabulary.link(link)
    attributes = {**bind(SetOddsRatio(link), "ratio"), "aria-label": f"Odds ratio of {called}", "max": "100"}
    return _line(
        called, Spotlight((link.tail, link.head), (link,)), attributes, None if strength is None else exp(strength)
    )


def _line(label: str, lit: Spotlight, attributes: Attributes, value: float | None) -> h.Element:
    shown = "" if value is None else f"{value:.4g}"
    return h.label(".sample-size", spot(lit))[
        h.span[label], h.input(attributes, type="number", min="0.01", step="any", required=True, value=shown)
    ]
