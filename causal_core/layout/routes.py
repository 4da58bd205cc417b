"""The way each link takes: as the user bent it, or else straight or bowed, whichever misses the other nodes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.layout.boxes import Box, node_boxes
from causal_core.layout.curves import Bend, Curve, curve_between
from causal_core.layout.obstacles import Obstacles

MAX_DODGING_LINKS = 150
"""In a larger diagram links don't dodge nodes by themselves, since that is worked out again after every move."""

_BOWS = (0, 32, 56, 84, 120)


def link_curves(document: Document) -> dict[Link, Curve]:
    """Each link's curve from rim to rim, in a document whose nodes are all placed."""
    boxes = node_boxes(document)
    boxes |= {name: boxes[name].framed() for name in (*document.conditioned, *document.query.given)}
    bends = link_bends(document).items()
    return {link: curve_between(boxes[link.tail], boxes[link.head], bend) for link, bend in bends}


def link_bends(document: Document) -> dict[Link, Bend]:
    """Each link's bend, in a document whose nodes are all placed."""
    links = document.diagram.links
    chosen = {link: bend for link in links if (bend := document.link(link).bend) is not None}
    free = tuple(link for link in links if link not in chosen)
    bends = _automatic_bends(free, tuple(node_boxes(document).items()), len(links) <= MAX_DODGING_LINKS)
    return {link: chosen[link] if link in chosen else bends[link] for link in links}


def simple_bends(link: Link, boxes: Mapping[str, Box], centre: tuple[float, float]) -> Iterator[Bend]:
    """Bends to try, best first. An arc always bows, away from the diagram's `centre` if it can."""
    tail, head = boxes[link.tail], boxes[link.head]
    dx, dy = head.x - tail.x, head.y - tail.y
    length = math.hypot(dx, dy)
    centre_on_left = (centre[0] - tail.x) * dy - (centre[1] - tail.y) * dx
    outward = -1 if centre_on_left > 1 or (centre_on_left > -1 and dx < 0) else 1
    least = round(min(max(length * 0.2, 36), 90)) if link.kind == "<->" else 0
    for bow in _BOWS:
        if not least + bow:
            yield ()
        else:
            yield ((0.5, outward * (least + bow)),)
            yield ((0.5, -outward * (least + bow)),)


def centre_of(boxes: Iterable[Box]) -> tuple[float, float]:
    points = [(box.x, box.y) for box in boxes] or [(0, 0)]
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


@lru_cache(maxsize=128)
def _automatic_bends(links: tuple[Link, ...], nodes: tuple[tuple[str, Box], ...], dodge: bool) -> Mapping[Link, Bend]:
    boxes = dict(nodes)
    centre = centre_of(boxes.values())
    bends = {link: next(simple_bends(link, boxes, centre)) for link in links}
    if dodge:
        obstacles = Obstacles(boxes)
        for link in links:
            clear = (bend for bend in simple_bends(link, boxes, centre) if obstacles.is_clear(link, bend))
            bends[link] = next(clear, bends[link])
    return bends
