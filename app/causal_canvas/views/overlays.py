"""The lines above and below the canvas: which dataset the highlights describe, and how to read and draw."""

from __future__ import annotations

import htpy as h
from markupsafe import Markup

from causal_canvas.views import focus
from causal_canvas.views.context import Context
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, bind, remembered
from causal_canvas.views.icons import icon_button
from causal_canvas.views.state import Described, LeftPanel
from causal_core.description import asked_latents
from causal_core.separation.mediation import causal_sides
from causal_core.separation.passage import analysed_rows

_KEYS = {
    "causal": term("causal path"),
    "direct": term("direct path"),
    "indirect": term("indirect path"),
    "biasing": term("biasing path", "open biasing path"),
    "generalising": term("generalising path", "doesn’t generalise"),
}
_SAMPLE = Markup(
    '<svg width="26" height="10" aria-hidden="true" class="legend-{}"><path d="M2 5h22"/><path d="M2 5h22"/></svg>'
)
_MARKS = [
    Markup('<span class="legend-key"><svg width="20" height="14" aria-hidden="true">{}</svg>{}</span>').format(
        Markup(shape), term(key, label)
    )
    for key, label, shape in (
        ("latent", "latent", '<rect x="1" y="1" width="18" height="12" rx="6" stroke-dasharray="2 3"/>'),
        ("arc", "arc", '<path d="M2 12Q10-3 18 12" stroke-dasharray="2 3"/>'),
        ("sampling indicator", "selection", '<circle cx="10" cy="7" r="6"/><circle cx="10" cy="7" r="3.5"/>'),
        (
            "missing value",
            "sometimes missing",
            '<circle cx="10" cy="7" r="6"/><path d="M10 1a6 6 0 0 0 0 12z" fill="currentColor"/>',
        ),
        ("population difference", "difference", '<rect x="5" y="2" width="10" height="10" fill="currentColor"/>'),
    )
]
_SOME_MEMBERS = Markup(
    '<span class="legend-key"><svg width="20" height="14" aria-hidden="true">'
    '<path d="M1 7h9M10 3l9 4-9 4z"/></svg>some members only</span>'
)
_HOW_TO_DRAW = Markup(
    h.span(".guidance")[
        h.span(".by-mouse")["Double-click to add a variable; drag from its rim to connect."],
        h.span(".by-touch")["Double-tap to add a variable; tap one and drag its + to connect."],
    ]
)


@remembered
def fold_button(folded: bool) -> h.Node:
    """`shell.css` hides the left panel when it sees `data-folded`."""
    label = "Show the question and the data" if folded else "Hide the question and the data, for more room"
    return icon_button("panel", label, act(LeftPanel(not folded)), {"id": "folder", "data-folded": folded})


def strip(context: Context) -> h.Node:
    if not context.study.has_question:
        return None
    if context.dataset is None:
        return [h.span["No dataset covers the question: paths as in the target population"], focus.switch(context)]
    cards = context.document.cards
    choice = _choice(tuple((card.id, card.name) for card in cards if card.enabled), cards[context.dataset].id)
    partial = not context.highlights.complete and h.span["· The diagram is so tangled that more paths may be open."]
    rows = analysed_rows(context.study, context.document.conditioned, context.dataset)
    whole = rows.selected == cards[context.dataset].selected
    return [
        h.span["Paths as they are in" if whole else "Paths in the complete cases of"],
        choice,
        partial,
        focus.switch(context),
    ]


@remembered
def _choice(enabled: tuple[tuple[str, str], ...], described: str) -> h.Node:
    if len(enabled) == 1:
        return h.strong(dir="auto")[enabled[0][1]]
    return h.select({"aria-label": "Dataset that the paths describe"}, bind(Described(), "card"))[
        [h.option(value=key, selected=key == described)[name] for key, name in enabled]
    ]


def legend(context: Context) -> h.Node:
    if context.lit is None:
        return []
    sides = causal_sides(context.study.diagram, context.study.query)
    present = {sides.get(link, kind) if kind == "causal" else kind for link, kind in context.highlights.kinds.items()}
    present |= {"direct", "indirect"} if "both" in present else set()
    return [_key(kind) for kind in _KEYS if kind in present]


@remembered
def _key(kind: str) -> h.Node:
    return h.span(".legend-key")[_SAMPLE.format(kind), _KEYS[kind]]


def guidance(context: Context) -> h.Node:
    diagram, query = context.document.diagram, context.document.query
    if query.outcomes and len(diagram.nodes) > focus.FEW_NODES:
        return not context.document.groups and h.span(".guidance")["Select several variables to group them."]
    if len(diagram.variables) < 2 or not diagram.links or query.outcomes:
        return _HOW_TO_DRAW
    return h.span(".guidance")["Click a variable to make it the treatment or the outcome."]


def notation(context: Context) -> h.Node:
    """The kinds of mark that the diagram uses, each explained."""
    diagram = context.document.diagram
    used = (
        diagram.latent or asked_latents(context.document),
        diagram.arcs,
        diagram.indicators,
        "missing" in context.study.extensions,
        diagram.populations,
    )
    folding = context.document.folding
    return _notation(bool(folding.folded) and any(map(folding.is_partial, folding.links)), tuple(map(bool, used)))


@remembered
def _notation(some_members: bool, used: tuple[bool, ...]) -> h.Node:
    marks = [mark for mark, drawn in zip(_MARKS, used, strict=True) if drawn]
    return h.span(".notation")[some_members and _SOME_MEMBERS, marks]
