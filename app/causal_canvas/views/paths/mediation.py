"""The direct and the indirect paths of a question about mediators, each of which lights up when it is pointed at."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.roles import SetRole
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, button, section, spot
from causal_core.calculus.crossing import witnesses
from causal_core.separation.mediation import Side, causal_sides
from causal_core.separation.reach import open_path
from causal_core.words import few


def render(context: Context) -> h.Node:
    diagram, query = context.study.diagram, context.study.query
    if not (query.mediators and query.do):
        return None
    vocabulary = context.document.vocabulary
    found, mediators = causal_sides(diagram, query), few(vocabulary.shown(query.mediators))

    def card(side: Side, title: str, way: str) -> h.Node:
        links = tuple(link for link, own in found.items() if own in (side, "both"))
        nodes = tuple(dict.fromkeys(end for link in links for end in (link.tail, link.head)))
        lit = {**spot(Spotlight(nodes, links, caption=f"{title} paths")), "tabindex": 0} if links else {}
        said = f"The causal paths that go {way} {mediators}." if links else f"No causal path goes {way} {mediators}."
        return h.p(".card", {"data-side": side}, lit)[h.strong[title, ". "], said]

    def witness(name: str) -> h.Node:
        return h.div(".card.warn.stack", spot(Spotlight((name,))))[
            h.p[h.bdi[vocabulary.label(name)], " is on both, so it is a ", term("recanting witness"), "."],
            name in diagram.observed
            and name not in query.variables
            and h.div(".row")[button("Count it among the mediators", act(SetRole(name, "mediator")), kind="link")],
        ]

    return section(
        "Direct and indirect paths",
        [witness(name) for name in witnesses(diagram, query)],
        _confounding(context),
        card("direct", "Direct", "around"),
        card("indirect", "Indirect", "through"),
    )


def _confounding(context: Context) -> h.Node:
    """The lists below are of paths from the treatment. These effects also need the mediators' back doors closed."""
    graph, query = context.study.diagram.graph, context.study.query
    mediators, outcomes = graph.set_of(query.mediators), graph.set_of(query.outcomes)
    given = graph.set_of((*query.do, *query.given, *context.document.conditioned)) & ~(mediators | outcomes)
    if (path := open_path(graph.cut(out_of=mediators), mediators, outcomes, given)) is None:
        return None
    return h.p(
        ".card.path.biasing", {"data-side": "confounding", "tabindex": 0}, spot(Spotlight(path.nodes, path.links))
    )[
        h.span[
            h.strong[path.written(context.document.vocabulary.label)],
            " confounds a mediator and the outcome, even if the treatment is randomised.",
        ]
    ]
