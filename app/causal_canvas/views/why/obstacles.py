"""What stands in the way of an answer: each obstacle in the verdict's words, and lit on the canvas."""

from __future__ import annotations

import htpy as h
from msgspec import structs

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.glossary import term
from causal_canvas.views.html import act, section, spot, working
from causal_core.diagram import Diagram
from causal_core.limits import DEFAULT_BUDGET
from causal_core.models.explanation import explain_obstruction
from causal_core.models.obstruction import find_obstruction, links_in
from causal_core.planning.obstacles import Obstacle, without
from causal_core.remarks.obstacles import find_obstacles, obstacle_remark
from causal_core.study import Study


class ShownObstacle(ViewState, frozen=True):
    place: int = 0


def render(context: Context, *, lit: bool = True) -> h.Node:
    """For a question that is proved impossible."""
    title = term("obstruction", "What stands in the way")
    result = context.analyses.value(find_obstacles, context.study)
    if result.working:
        return section(title, working("Looking for the obstacles…"))
    if not (found := result.value):
        return smallest_part(context, title)
    shown = max(0, min(context.state(ShownObstacle).place, len(found) - 1))
    cards = [
        h.button(
            {"type": "button", "class": "card obstacle", "aria-pressed": str(place == shown).lower()},
            {"data-obstruction": True, **act(ShownObstacle(place))},
            spot(_part_of(context, found, place), pinned=True) if lit and place == shown else {},
        )[obstacle_remark(each, context.document).headline]
        for place, each in enumerate(found)
    ]
    advice = (
        f"Any one of these {len(found)} is enough to stand in the way. Choose one to see it"
        if found[1:]
        else "It is lit"
    )
    return section(title, cards, h.p(".muted")[f"{advice} on the diagram."])


def smallest_part(context: Context, title: h.Node) -> h.Node:
    """Where no obstacle can be named, a minimal part of the diagram that has no formula either."""
    result = context.analyses.value(_obstruction, context.study)
    if (part := result.value) is None:
        return result.working and section(title, working("Looking for the smallest obstruction…"))
    lit = spot(obstruction_spotlight(part.diagram, context.study.diagram), pinned=True)
    said = [
        h.p[explain_obstruction(part, context.study, context.document.vocabulary)],
        h.p(".muted")["It is lit on the diagram."],
    ]
    return section(title, h.div(".card.stack", lit, {"data-obstruction": True})[said])


def obstruction_spotlight(part: Diagram, whole: Diagram) -> Spotlight:
    links = links_in(part, whole)
    return Spotlight(tuple(dict.fromkeys((*part.order, *(link.tail for link in links)))), links)


def _part_of(context: Context, found: tuple[Obstacle, ...], place: int) -> Spotlight:
    """A minimal part of the diagram that would have no formula even with the other obstacles gone."""
    remark = obstacle_remark(found[place], context.document)
    alone = without(context.study, found[:place] + found[place + 1 :])
    part = context.analyses.value(_obstruction, alone).value
    if part is None or remark.nodes[0] not in part.diagram.nodes:
        return Spotlight(remark.nodes, remark.links, caption=remark.headline)
    return structs.replace(obstruction_spotlight(part.diagram, context.study.diagram), caption=remark.headline)


def _obstruction(study: Study) -> Study | None:
    return find_obstruction(study, DEFAULT_BUDGET.start())
