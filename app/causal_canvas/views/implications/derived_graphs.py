"""Graphs that follow from the diagram, such as its moral graph, drawn on the canvas in place of the diagram."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import htpy as h

from causal_canvas.scene import Scene
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.glossary import EXPLANATIONS
from causal_canvas.views.html import chips, section, spot, toggle, working
from causal_canvas.views.implications import single_world
from causal_core.diagram import Diagram, Link, Names
from causal_core.limits import MAX_LINKS
from causal_core.separation.derived import equivalence_class, latent_projection, moral_graph

Kind: TypeAlias = Literal["moral graph", "latent projection", "equivalence class", "single world"]

_MOST_NAMED = 30


class DerivedGraph(ViewState, frozen=True):
    kind: Kind | None = None


class _View(NamedTuple):
    links: Callable[[Diagram], tuple[Link, ...]]
    nodes: Callable[[Diagram], Names]
    changed: str
    unchanged: str


_VIEWS: dict[Kind, _View] = {
    "moral graph": _View(
        moral_graph, lambda diagram: diagram.order, "Newly joined", "It joins nothing that the diagram doesn’t."
    ),
    "latent projection": _View(
        latent_projection,
        lambda diagram: tuple(name for name in diagram.nodes if name not in diagram.latent),
        "Standing for latent variables",
        "It has no arrow or arc that the diagram lacks.",
    ),
    "equivalence class": _View(
        equivalence_class,
        lambda diagram: diagram.order,
        "Each of these points the other way in some equivalent diagram",
        "No arrow can be reversed without changing what the diagram implies.",
    ),
}


def render(context: Context) -> h.Element:
    kind = context.state(DerivedGraph).kind
    return section(
        "Show on the canvas",
        h.div(".segmented.pairs")[
            toggle("The diagram", kind is None, DerivedGraph()),
            [toggle(each.capitalize(), kind == each, DerivedGraph(each)) for each in _VIEWS],
            bool(context.study.query.do)
            and toggle("Single-world intervention graph", kind == "single world", DerivedGraph("single world")),
        ],
        single_world.render(context) if kind == "single world" else kind and _shown(context, kind),
    )


def own_scene(context: Context) -> Scene | None:
    """Of a graph that has other nodes than the diagram."""
    shown = context.state(DerivedGraph).kind == "single world" and context.study.query.do
    return single_world.scene_of(context.document) if shown and context.study.has_question else None


def _shown(context: Context, kind: Kind) -> h.Node:
    diagram, view = context.study.diagram, _VIEWS[kind]
    result = context.analyses.value(view.links, diagram)
    if (links := result.value) is None:
        return working() if result.working else h.p(".muted")[result.problem]
    if len(links) > MAX_LINKS:
        return h.p(".muted")[f"The {kind} has {len(links):,} links, and the canvas draws at most {MAX_LINKS:,}."]
    own = set(diagram.links)
    if kind == "moral graph":
        own = {Link(min(tail, head), "--", max(tail, head)) for tail, _, head in own}
    new = [link for link in links if link not in own]
    more = [f"and {len(new) - _MOST_NAMED} more"] if len(new) > _MOST_NAMED else []
    hidden = kind == "equivalence class" and bool(diagram.latent or diagram.arcs)
    lit = Spotlight(view.nodes(diagram), given=(), ghosts=links, only_ghosts=True, caption=f"The {kind}")
    return h.div(".card.stack", spot(lit, pinned=True), {"data-derived": kind})[
        h.p(".muted")[EXPLANATIONS[kind]],
        [h.p[f"{view.changed}:"], chips([*map(context.document.vocabulary.link, new[:_MOST_NAMED]), *more])]
        if new
        else h.p[view.unchanged],
        hidden
        and h.p(".muted")["This treats hidden causes as if they were measured. Real data may settle fewer arrows."],
    ]
