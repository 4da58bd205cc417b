"""The lines above and below the canvas: which dataset the highlights describe, and how to read and draw."""

from __future__ import annotations

import htpy as h
from markupsafe import Markup

from causal_canvas.views.context import Context
from causal_canvas.views.glossary import term
from causal_canvas.views.html import bind
from causal_canvas.views.state import Described

_KEYS = {
    "causal": term("causal path"),
    "biasing": term("biasing path", "open biasing path"),
    "generalising": term("generalising path", "doesn’t generalise"),
}
_SAMPLE = Markup('<svg width="26" height="10" aria-hidden="true" class="legend-{}"><path d="M2 5h22"/><path d="M2 5h22"/></svg>')


def strip(context: Context) -> h.Node:
    names, enabled = context.document.dataset_names, context.study.datasets
    if not context.study.has_question:
        return None
    if context.dataset is None:
        return h.span["No dataset covers the question: paths as in the target population"]
    if len(enabled) == 1:
        choice: h.Node = h.strong(dir="auto")[names[context.dataset]]
    else:
        choice = h.select({"aria-label": "Dataset that the paths describe"}, bind(Described(), "dataset"))[
            [h.option(value=index, selected=index == context.dataset)[names[index]] for index in enabled]
        ]
    partial = not context.highlights.complete and h.span["· The diagram is so tangled that more paths may be open."]
    return [h.span["Paths as they are in"], choice, partial]


def legend(context: Context) -> h.Node:
    present = set(context.highlights.kinds.values())
    return [h.span(".legend-key")[_SAMPLE.format(kind), label] for kind, label in _KEYS.items() if kind in present]


def guidance(context: Context) -> h.Node:
    diagram, query = context.document.diagram, context.document.query
    if len(diagram.variables) < 2 or not diagram.links or query.outcomes:
        return h.span(".guidance")["Double-click to add a variable; drag from its rim to connect."]
    return h.span(".guidance")["Click a variable to make it the treatment or the outcome."]


def notation(context: Context) -> h.Node:
    """The kinds of mark that the diagram uses, each explained."""
    diagram = context.document.diagram
    used = {
        "latent": diagram.latent and "latent",
        "arc": diagram.arcs and "arc",
        "sampling indicator": diagram.indicators and "selection",
        "population difference": diagram.populations and "difference",
    }
    return h.span(".notation")[[term(key, text) for key, text in used.items() if text]]
