"""The single-world intervention graph, which takes the diagram's place on the canvas."""

from __future__ import annotations

from itertools import pairwise

import htpy as h

from causal_canvas.scene import Scene, scene
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.html import listed, spot
from causal_canvas.views.icons import icon
from causal_core.annotations import Point
from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.layout import node_size
from causal_core.layout.grouping import unfolded
from causal_core.limits import MAX_NAME_LENGTH
from causal_core.separation.single_world import Exchangeability, SingleWorld, single_world
from causal_core.vocabulary import Vocabulary

_SPLIT, _ARROW, _ROW = 6, 44, 60
_MOST_STRETCH = 2


def render(context: Context) -> h.Node:
    document = context.document
    if not (document.query.do and document.query.outcomes):
        return h.p(".muted")["Choose a treatment and an outcome first."]
    world = single_world(context.study, document.conditioned)
    called = document.vocabulary.label
    splits = listed(f"{called(name)} from the level {level} that it is set to" for name, level in world.levels.items())
    return h.div(".card.stack", {"data-derived": "single world"})[
        h.p(".muted")[f"It splits {splits}. All that follows is what would happen at that level."],
        h.ul(".conditions")[[_exchangeability(world, found, document.vocabulary) for found in world.exchangeability]],
        h.p(".muted")[
            "Select a variable and press C to condition on it. What a treatment affects is left out of its conditions."
        ],
    ]


def scene_of(document: Document) -> Scene:
    """Each node shows its counterfactual name and answers to its own, so that it can be lit and conditioned on."""
    document = unfolded(document)
    world = single_world(document.study, document.conditioned)
    split = Document(
        world.diagram,
        (),
        document.query.total.with_names(lambda names: tuple(world.names[name] for name in names)),
        tuple(world.names[name] for name in document.conditioned),
    )
    bends = {world.link(link): document.link(link).bend for link in document.diagram.links if link.kind == "->"}
    split = split.with_nodes({name: {"position": at} for name, at in _positions(document, world).items()})
    split = split.with_nodes({name: {"label": label} for name, label in _labels(world, document.vocabulary).labels})
    drawn = scene(split.with_links({link: {"bend": bend} for link, bend in bends.items()}), None)
    for node in drawn["nodes"]:
        (node["name"],) = _own(world, (node["name"],))
    for entry in drawn["links"]:
        entry["link"] = _own_link(world, Link(*entry["link"]))
    return drawn


def _labels(world: SingleWorld, vocabulary: Vocabulary) -> Vocabulary:
    """Each label with the levels that its variable's name has gained, as in Y(x)."""
    labels = ((name, label) for name, label in vocabulary.labels if name in world.names)
    gained = ((world.names[name], label + world.names[name][len(name) :]) for name, label in labels)
    return Vocabulary(labels=tuple((name, label[:MAX_NAME_LENGTH]) for name, label in gained))


def _positions(document: Document, world: SingleWorld) -> dict[str, Point]:
    """A level stands against its treatment, on the side of the treatment's effects."""
    stretch, called = _stretch(document, world), _labels(world, document.vocabulary).label
    positions = {world.names[name]: (x * stretch, y) for name, (x, y) in document.positions.items()}
    for name, level in world.levels.items():
        x, y = positions[world.names[name]]
        pull = sum(document.positions[head][0] * stretch - x for tail, head in document.diagram.arrows if tail == name)
        own, fixed = (node_size(called(label))[0] + _SPLIT for label in (world.names[name], level))
        side = -1 if pull < 0 else 1
        positions |= {world.names[name]: (x - side * fixed / 2, y), level: (x + side * own / 2, y)}
    return positions


def _stretch(document: Document, world: SingleWorld) -> float:
    """How much wider the diagram must be for neighbours in a row to keep their arrows in view."""
    called, whole = _labels(world, document.vocabulary).label, document.label

    def width(name: str) -> float:
        return sum(node_size(called(label))[0] for label in (world.names[name], world.levels.get(name)) if label)

    rows = sorted((round(y / _ROW), x, name) for name, (x, y) in document.positions.items())
    needs = (
        ((width(left) + width(right)) / 2 + _ARROW) / (x1 - x0)
        for (row, x0, left), (other, x1, right) in pairwise(rows)
        if row == other
        and x1 > x0
        and width(left) + width(right) > node_size(whole(left))[0] + node_size(whole(right))[0]
    )
    return min(max((1, *needs)), _MOST_STRETCH)


def _exchangeability(world: SingleWorld, found: Exchangeability, vocabulary: Vocabulary) -> h.Node:
    claim, path, split = found.claim, found.path, _labels(world, vocabulary)
    nodes, links = (path.nodes, path.links) if path else ((*claim.left, *claim.right), ())
    lit = Spotlight(_own(world, nodes), tuple(_own_link(world, link) for link in links), _own(world, claim.given))
    (treatment,), given = (vocabulary.labelled(_own(world, names)) for names in (claim.right, claim.given))
    alike = f"those at each level of {treatment} would fare alike under the same treatment"
    meaning = f"Within levels of {listed(given)}, {alike}." if claim.given else f"Overall, {alike}."
    return h.li({"data-holds": str(not path).lower()}, spot(lit), tabindex=0)[
        icon("no" if path else "yes"),
        h.div[
            h.p[h.strong[f"Exchangeability {'fails' if path else 'holds'}: "], str(claim.labelled(split))],
            h.p(".muted")[f"The path {path.written(split.label)} is open." if path else meaning],
        ],
    ]


def _own(world: SingleWorld, names: Names) -> Names:
    own = {shown: name for name, shown in world.names.items()}
    return tuple(own.get(name, name) for name in names)


def _own_link(world: SingleWorld, link: Link) -> Link:
    tail, head = _own(world, (link.tail, link.head))
    return Link(tail, link.kind, head)
