"""A slider for the strength of each arrow, arc, cause of selection and population difference."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.numbers import ResetStrengths, SetStrength, UseDefaultStrengths
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.charts import number
from causal_canvas.views.context import Context, Selection
from causal_canvas.views.html import act, bind, button, section, spot, working
from causal_canvas.views.numbers.bias import live_chart
from causal_core.diagram import Diagram, Link
from causal_core.document import Document
from causal_core.models.strengths import default_strengths

_MOST_SLIDERS = 60
_GROUPS = ("Arrows", "Hidden common causes", "Causes of selection", "Population differences")


def render(context: Context) -> h.Node:
    diagram = context.study.diagram
    defaults = context.analyses.value(default_strengths, diagram, context.study.query)
    figure, _ = live_chart(context)
    if defaults.value is None:
        return [figure, working() if defaults.working else h.p(".muted")[defaults.problem]]
    strengths = dict(zip(diagram.links, defaults.value, strict=True))
    links = _listed_links(context)
    groups = {title: [link for link in links if _group(link, diagram) == title] for title in _GROUPS}
    return [
        figure,
        [
            section(title, [_slider(context, link, strengths[link]) for link in members])
            for title, members in groups.items()
            if members
        ],
        len(links) < len(diagram.links)
        and h.p(".muted")[
            f"These are {len(links)} of {len(diagram.links)}. Select others on the diagram to list them."
        ],
        h.p(".muted")[
            "A strength is a log odds ratio: 0 is no effect, 1 nearly triples the odds, and −1 divides them as much. ",
            "Those that you set are saved with the study.",
        ],
        _way_back(context.document),
    ]


def _way_back(document: Document) -> h.Node:
    """A file doesn't always say who set a strength, so those that it came with can be set aside too."""
    details = document.link_details.values()
    if any(detail.reset_to is not None for detail in details):
        return button("Reset all strengths", act(ResetStrengths()), kind="link")
    if any(detail.strength is not None for detail in details):
        return button("Use the default strengths", act(UseDefaultStrengths()), kind="link")
    return None


def _listed_links(context: Context) -> list[Link]:
    """All links, or in a large diagram, first those at what is selected and then those at the question."""
    links, selection, asked = context.study.diagram.links, context.state(Selection), context.study.query.variables
    if len(links) <= _MOST_SLIDERS:
        return list(links)

    def remoteness(link: Link) -> tuple[bool, ...]:
        ends = {link.tail, link.head}
        return link not in selection.links, ends.isdisjoint(selection.nodes), ends.isdisjoint(asked)

    return sorted(links, key=remoteness)[:_MOST_SLIDERS]


def _group(link: Link, diagram: Diagram) -> str:
    arrows, arcs, selection, differences = _GROUPS
    if link.kind == "<->":
        return arcs
    if link.tail in diagram.squares.values():
        return differences
    return selection if link.head in diagram.indicators else arrows


def _slider(context: Context, link: Link, default: float) -> h.Element:
    own = context.document.link(link).strength
    strength = default if own is None else own
    vocabulary = context.document.vocabulary
    tail, head = vocabulary.labelled((link.tail, link.head))
    return h.label(".strength", spot(Spotlight((link.tail, link.head), (link,))))[
        h.span[h.bdi[tail], " ↔ " if link.kind == "<->" else " → ", h.bdi[head]],
        h.input(
            bind(SetStrength(link, 0), "strength", live=True),
            {"aria-label": f"Strength of {vocabulary.link(link)}"},
            type="range",
            min=-5,
            max=5,
            step="0.1",
            value=f"{strength:g}",
        ),
        h.span({"aria-hidden": "true"}, class_=["amount", {"own": own is not None}])[number(strength, 1)],
    ]
