"""The way each link takes: as the user bent it, or else straight or bowed, whichever misses the other nodes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import chain

from causal_core.annotations import Point
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.layout.boxes import Box, centre_of, node_boxes
from causal_core.layout.curves import Bend, Curve, curve_between, waypoints
from causal_core.layout.obstacles import Obstacles

MAX_DODGING_LINKS = 150
"""In a larger diagram links don't dodge nodes by themselves, since that is worked out again after every move."""

_BOWS = (0, 32, 56, 84, 120)
_LONG_BOWS = (160, 200, 250)
_PAIRED: Bend = ((0.5, 20),)
_ELBOW_ROOM = math.radians(25)


def link_curves(document: Document) -> dict[Link, Curve]:
    """Each link's curve from rim to rim, in a document whose nodes are all placed."""
    boxes = node_boxes(document)
    bends = link_bends(document, boxes).items()
    held, members = {*document.conditioned, *document.query.given}, document.folding.members
    boxes |= {name: box.framed() for name, box in boxes.items() if held.issuperset(members(name))}
    return {link: curve_between(boxes[link.tail], boxes[link.head], bend) for link, bend in bends}


def link_bends(document: Document, boxes: Mapping[str, Box] | None = None) -> dict[Link, Bend]:
    """Each link's bend, in a document whose nodes are all placed. A caller who has its `node_boxes` passes them."""
    links = document.folding.links
    chosen = {link: own.bend for link, own in document.link_details.items() if own.bend is not None and link in links}
    if document.folding.folded:
        # Arrows can run both ways between a group and a node. Each bows to its own left.
        paired = (link for link in links if link.kind == "->" and Link.arrow(link.head, link.tail) in links)
        chosen = dict.fromkeys(paired, _PAIRED) | chosen
    free = tuple(link for link in links if link not in chosen)
    boxes = boxes or node_boxes(document)
    if len(links) <= MAX_DODGING_LINKS:
        bends = _dodging_bends(free, tuple(boxes.items()))
    else:
        centre = centre_of(boxes.values())
        bends = {link: () if link.kind == "->" else next(_bows(link, boxes, centre))[0] for link in free}
    return {link: chosen[link] if link in chosen else bends[link] for link in links}


@lru_cache(maxsize=128)
def _dodging_bends(links: tuple[Link, ...], nodes: tuple[tuple[str, Box], ...]) -> Mapping[Link, Bend]:
    boxes, choices_for = dict(nodes), _clearest_bends(nodes)
    bends: dict[Link, Bend] = {}
    bearings: dict[str, list[float]] = defaultdict(list)

    def leaving(link: Link, bend: Bend) -> dict[str, float]:
        """The direction in which the link leaves each of its ends."""
        (x0, y0), *inner, (x3, y3) = waypoints(boxes[link.tail], boxes[link.head], bend)
        # A parabola leaves each end towards the point twice as far out as its apex.
        x, y = (x0 + x3) / 2, (y0 + y3) / 2
        for apex_x, apex_y in inner:
            x, y = 2 * apex_x - x, 2 * apex_y - y
        return {link.tail: math.atan2(y - y0, x - x0), link.head: math.atan2(y - y3, x - x3)}

    def crowding(link: Link, bend: Bend) -> float:
        turns = (bearing - other for end, bearing in leaving(link, bend).items() for other in bearings[end])
        return sum(max(_ELBOW_ROOM - abs(math.remainder(turn, math.tau)), 0) for turn in turns)

    # Straight arrows go first, so that a bowed link can choose the side where it has more room.
    for link in sorted(links, key=lambda link: bool(choices_for(link))):
        choices = choices_for(link) or [()]
        bends[link] = bend = min(choices, key=partial(crowding, link)) if len(choices) > 1 else choices[0]
        for end, bearing in leaving(link, bend).items():
            bearings[end].append(bearing)
    return bends


@lru_cache(maxsize=128)
def _clearest_bends(nodes: tuple[tuple[str, Box], ...]) -> Callable[[Link], list[Bend]]:
    """Gives the least bends that take a link past the nodes, or none if it can run straight.

    They don't depend on the other links, so drawing or deleting one finds them all remembered.
    """
    boxes = dict(nodes)
    centre, obstacles = centre_of(boxes.values()), Obstacles(boxes)

    @cache
    def choices(link: Link) -> list[Bend]:
        if link.kind == "->" and obstacles.is_clear(link, ()):
            return []
        clear = ([bow for bow in bows if obstacles.is_clear(link, bow)] for bows in _bows(link, boxes, centre))
        every = chain.from_iterable(_bows(link, boxes, centre))
        return next(filter(None, clear), None) or [obstacles.least_blocked(link, every)]

    return choices


def _bows(link: Link, boxes: Mapping[str, Box], centre: Point) -> Iterator[list[Bend]]:
    """Ever wider bends, each to both sides, first away from the diagram's `centre`. An arc always bows."""
    tail, head = boxes[link.tail], boxes[link.head]
    dx, dy = head.x - tail.x, head.y - tail.y
    centre_on_left = (centre[0] - tail.x) * dy - (centre[1] - tail.y) * dx
    outward = -1 if centre_on_left > 1 or (centre_on_left > -1 and dx < 0) else 1
    least = round(min(max(math.hypot(dx, dy) * 0.2, 36), 90)) if link.kind == "<->" else 0
    for bow in (*_BOWS, *(bow for bow in _LONG_BOWS if bow < math.hypot(dx, dy) / 4)):
        yield [((0.5, side * (least + bow)),) for side in (outward, -outward)] if least + bow else [()]
