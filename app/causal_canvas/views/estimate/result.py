"""The estimate itself: its numbers or the reason for none, what it compares, and how it was made."""

from __future__ import annotations

from typing import Literal

import htpy as h

from causal_canvas.edits.files import SetLevels
from causal_canvas.requests.formats import CopyText
from causal_canvas.views.context import Context
from causal_canvas.views.html import act, bind, button, section
from causal_canvas.views.state import digest
from causal_core.diagram import Names
from causal_core.estimation import sensitivity
from causal_core.estimation.methods import methods_paragraph, result_sentence
from causal_core.estimation.results import Comparison, Estimate, Interval, Levels
from causal_core.vocabulary import Vocabulary


def render(estimate: Estimate, *, contradicted: bool = False) -> h.Node:
    return [
        estimate.reason
        and h.div(".card.warn.stack", {"data-declined": True})[h.strong["No estimate"], h.p[estimate.reason]],
        [_comparison(comparison) for comparison in estimate.comparisons],
        contradicted and h.p(".card.warn")["This rests on a diagram that the data contradict: see the tests below."],
        [h.p(".muted")[note] for note in estimate.notes if estimate.comparisons],
    ]


def _comparison(comparison: Comparison) -> h.Element:
    result, compares = comparison.result, len(comparison.arms) > 1
    estimate, low, high = result.texts()
    numbers = {"data-value": str(result.estimate), "data-low": str(result.low), "data-high": str(result.high)}
    rows = [(arm.label, arm.mean) for arm in comparison.arms] + (
        [("Ratio", comparison.ratio)] if comparison.ratio else []
    )
    title = comparison.title
    return h.div(".card.result", numbers)[
        h.p(".muted")[f"Difference in the {title[0].lower()}{title[1:]}" if compares else title],
        h.p(".headline")[
            h.strong["+" * (compares and result.estimate > 0), estimate],
            low != high and h.span[f"95% interval {low} to {high}"],
        ],
        compares and h.table[h.tbody[[_row(label, interval) for label, interval in rows]]],
    ]


def _row(label: str, interval: Interval) -> h.Element:
    estimate, low, high = interval.texts()
    return h.tr[h.th(scope="row")[label], h.td[estimate], h.td(".muted")[f"{low} to {high}"]]


def levels(estimate: Estimate, held: Names, vocabulary: Vocabulary) -> h.Node:
    return (
        h.div(".levels")[
            [_levels(chosen, vocabulary.label(chosen.name), chosen.name in held) for chosen in estimate.levels]
        ]
        if estimate.levels
        else None
    )


def _levels(chosen: Levels, called: str, held: bool) -> h.Node:
    if held or chosen.reference is None:
        words, label = ("held at", "The level") if held else ("risk of", "The event")
        return [h.bdi[called], h.div(".row")[h.span(".muted")[words], _picker(chosen, "level", f"{label} of {called}")]]
    pickers = (
        _picker(chosen, "level", f"The level of {called}"),
        _picker(chosen, "reference", f"The reference level of {called}"),
    )
    return [h.bdi[called], h.div(".row")[pickers[0], h.span(".muted")["against"], pickers[1]]]


def _picker(chosen: Levels, side: Literal["level", "reference"], label: str) -> h.Node:
    current = chosen.level if side == "level" else chosen.reference
    attributes = {
        **bind(SetLevels(chosen.name, (chosen.level, chosen.reference), side), "to"),
        "aria-label": label,
    }
    if not chosen.options:
        return h.input(
            attributes, id=f"{side}-{digest(chosen.name)}", type="number", step="any", required=True, value=current
        )
    unchosen = chosen.reference is None and len(chosen.options) > 2
    return h.select(attributes)[
        unchosen and h.option(value="", selected=not current)["no one level"],
        [h.option(value=option, selected=option == current)[option] for option in chosen.options],
    ]


def hidden_confounding(estimate: Estimate) -> h.Node:
    strength = estimate.comparisons[0].sensitivity if estimate.comparisons else None
    return strength is not None and section("If a confounder is hidden", h.p[sensitivity.in_words(strength)])


def methods(context: Context, estimate: Estimate) -> h.Node:
    if not estimate.comparisons:
        return None
    document = context.document
    text = f"{methods_paragraph(estimate, document.dataset_names, document.vocabulary)} {result_sentence(estimate)}"
    return section(
        "How it was estimated",
        h.details[h.summary["The models and the intervals"], h.p(".muted")[text]],
        button("Copy for a methods section", act(CopyText(text)), kind="link"),
    )
