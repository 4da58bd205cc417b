"""The tidy layout: causes before effects and earlier before later, with links led around the nodes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from causal_core.annotations import Point
from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.groups import Folding
from causal_core.layout.bends import link_bends
from causal_core.layout.boxes import Box, group_frame, node_boxes, shapes_of
from causal_core.layout.curves import Bend, bend_through
from causal_core.layout.layers import layered
from causal_core.layout.obstacles import Obstacles
from causal_core.layout.ranking import ranks

MAX_BENT_LINKS = 3_000
"""Bounds the work, and the size of the study file. Shorter links are bent first."""

_MOST_POLISHED_LINKS = 200
_BOW_STEP = 40
_LAYER_GAP, _LEAST_LAYER_GAP = 76, 44
_STEEPNESS = 0.06
_GRID_GAP, _ROW_GAP = 48, 30
_CLEAR_OF_LAYER = 20
_ARC_SHIFT = 14
_PAGE = (760, 600)
_LEGIBLE_ZOOM = 0.85


def tidy(document: Document) -> Document:
    """The document with every node placed and every link bent afresh."""
    # An unfolded group is laid out as one block, unless its members are of different times.
    blocks = [g for g in document.groups if g.folded or len({document.node(n).time for n in g.members} - {None}) < 2]
    units = Folding(document.diagram, {group.name: group.members for group in blocks})
    inner = {group.name: block_of(document, group.members) for group in blocks}
    shapes = shapes_of(document, units.nodes) | {g.name: inner[g.name][1] for g in blocks if not g.folded}
    grid, positions = _arranged(document, units, shapes)
    for group in blocks:
        x, y = positions.pop(group.name)
        positions |= {name: (round(x + dx), round(y + dy)) for name, (dx, dy) in inner[group.name][0].items()}
        document = document.with_group(group.name, position=(x, y) if group.folded else None, room=None)
    document = document.with_nodes({name: {"position": point} for name, point in positions.items()})
    document = document.with_links({link: {"bend": None} for link in document.link_details})

    boxes = node_boxes(document)
    obstacles, automatic = Obstacles(boxes), link_bends(document, boxes)
    polish, lanes = len(automatic) <= _MOST_POLISHED_LINKS, grid.layering.lanes
    in_blocks = (link for link in automatic if polish and link not in lanes)
    bends = {}
    for link in [*(link for link in lanes if link in automatic), *in_blocks][:MAX_BENT_LINKS]:
        if not obstacles.is_clear(link, automatic[link]):
            tail, head = boxes[link.tail], boxes[link.head]
            courses = [bend_through(tail, head, points) for points in grid.courses(link)] if link in lanes else []
            tried = [*_wide_bows(tail, head), *courses] if polish else courses
            if bend := next((bend for bend in tried if obstacles.is_clear(link, bend)), courses[-1] if courses else ()):
                bends[link] = _smoothed(link, bend, obstacles) if polish else bend
    return document.with_links({link: {"bend": bend} for link, bend in bends.items()})


def block_of(document: Document, members: Names) -> tuple[dict[str, Point], Box]:
    """Some variables in compact columns, causes first, and the frame around them, which is centred on the origin."""
    shapes = shapes_of(document, members)
    links = [link for link in document.diagram.links if link.tail in shapes and link.head in shapes]
    rank = _ranks(document, Folding(document.diagram, {}), shapes, links)
    width = max(shape.width for shape in shapes.values()) + _GRID_GAP
    height = max(shape.height for shape in shapes.values()) + _ROW_GAP
    rows = math.ceil(len(members) / math.ceil(math.sqrt(len(members) * height / width)))
    ordered = enumerate(sorted(members, key=lambda name: rank.get(name, 0)))
    positions = {name: (at // rows * width, at % rows * height) for at, name in ordered}
    frame = group_frame([shapes[name]._replace(x=x, y=y) for name, (x, y) in positions.items()])
    return {name: (x - frame.x, y - frame.y) for name, (x, y) in positions.items()}, frame._replace(x=0, y=0)


def _ranks(document: Document, units: Folding, names: Collection[str], links: Sequence[Link]) -> dict[str, int]:
    diagram = document.diagram
    order = dict.fromkeys(map(units.node_for, (*diagram.squares.values(), *diagram.order)))
    # Latest first, so that a group is left with the time of its earliest member.
    times = {units.node_for(n): time for time, own in [*document.timeline.periods.items()][::-1] for n in own}
    return ranks([name for name in order if name in names], links, {n: t for n, t in times.items() if n in names})


def _arranged(document: Document, units: Folding, shapes: Mapping[str, Box]) -> tuple[_Grid, dict[str, Point]]:
    links = list(units.links)
    rank = _ranks(document, units, shapes, links)
    grid = _Grid(rank, links, shapes)
    positions = {name: grid.point(slot.at, grid.middles[slot.layer]) for name, slot in grid.layering.nodes.items()}
    return grid, positions | _shelved([name for name in shapes if name not in rank], shapes, positions)


def _wide_bows(tail: Box, head: Box) -> list[Bend]:
    widest = int(math.dist(tail[:2], head[:2]) / 4)
    bows = range(_BOW_STEP, widest, max(_BOW_STEP, widest // 6))
    return [((share, side * bow),) for bow in bows for side in (1, -1) for share in (0.5, 0.3, 0.7)]


def _smoothed(link: Link, bend: Bend, obstacles: Obstacles) -> Bend:
    """The course without the waypoints that it can do without."""
    blocked: set[Bend] = {()}
    for _ in range(2):
        for point in bend:
            fewer = tuple(other for other in bend if other != point)
            if fewer not in blocked and obstacles.is_clear(link, fewer):
                bend = fewer
            else:
                blocked.add(fewer)
    return bend


class _Grid:
    """The layers on the page: columns from left to right, unless rows from the top down fit a screen better."""

    def __init__(self, rank: Mapping[str, int], links: Sequence[Link], shapes: Mapping[str, Box]) -> None:
        self.across = _fit(rank, shapes, across=True) >= min(_fit(rank, shapes, across=False), 0.9)
        breadths = {name: shapes[name].height if self.across else shapes[name].width for name in rank}
        self.layering = layered(rank, links, breadths)
        self.depths = _depths(rank, shapes, self.across)
        gap = self._tightened() if len(links) <= _MOST_POLISHED_LINKS else _LAYER_GAP
        self.middles: list[float] = []
        edge = 0.0
        for layer, depth in zip(self.layering.layers, self.depths, strict=True):
            self.middles.append(edge + depth / 2)
            # Links that go far sideways need a wider gap, or they would be too flat to follow.
            sideways = max((abs(slot.at - other.at) for slot in layer for other in slot.after), default=0)
            edge += depth + max(gap, sideways * _STEEPNESS + gap / 2)

    def _tightened(self) -> float:
        """The gap between layers. Gaps give way where a page would otherwise show the names too small to read."""
        length, breadth = _PAGE if self.across else _PAGE[::-1]
        solid, gaps = sum(self.depths), max(len(self.depths) - 1, 1)
        zoom = min(_LEGIBLE_ZOOM, length / (solid + gaps * _LEAST_LAYER_GAP))
        self.layering.narrow_to(breadth / zoom)
        zoom = min(zoom, breadth / (self.layering.breadth or 1))
        return min((length / zoom - solid) / gaps, _LAYER_GAP)

    def point(self, at: float, along: float) -> Point:
        return (round(along), round(at)) if self.across else (round(at), round(along))

    def courses(self, link: Link) -> Iterator[list[Point]]:
        """Waypoints through the link's lanes: first the loosest, last one that only goes sideways between layers."""
        tail, head = self.layering.nodes[link.tail], self.layering.nodes[link.head]
        forward = 1 if tail.layer < head.layer else -1
        lanes = self.layering.lanes[link][::forward]
        shift = _ARC_SHIFT if link.kind == "<->" else 0

        def beside(layer: int, at: float, side: int, further: float = 0) -> Point:
            return self.point(at, self.middles[layer] + side * (self.depths[layer] / 2 + _CLEAR_OF_LAYER + further))

        if tail.layer == head.layer:
            top = beside(tail.layer, (tail.at + head.at) / 2, -1, _CLEAR_OF_LAYER)
            yield [beside(tail.layer, tail.at, -1), top, beside(head.layer, head.at, -1)]
            return
        through = [beside(lane.layer, lane.at, side) for lane in lanes for side in (-forward, forward)]
        if lanes:
            yield [self.point(lane.at, self.middles[lane.layer]) for lane in lanes]
            yield through
        yield [beside(tail.layer, tail.at + shift, forward), *through, beside(head.layer, head.at + shift, -forward)]


def _depths(rank: Mapping[str, int], shapes: Mapping[str, Box], across: bool) -> list[float]:
    depths = [0.0] * (max(rank.values(), default=-1) + 1)
    for name, layer in rank.items():
        depths[layer] = max(depths[layer], shapes[name].width if across else shapes[name].height)
    return depths


def _fit(rank: Mapping[str, int], shapes: Mapping[str, Box], *, across: bool) -> float:
    """Roughly the zoom at which the layout would fill a page."""
    breadths: Counter[int] = Counter()
    for name, layer in rank.items():
        breadths[layer] += round(shapes[name].height if across else shapes[name].width) + _GRID_GAP
    depth = sum(depth + _LAYER_GAP for depth in _depths(rank, shapes, across)) or 1
    breadth = max(breadths.values(), default=1)
    width, height = (depth, breadth) if across else (breadth, depth)
    return min(_PAGE[0] / width, _PAGE[1] / height)


def _shelved(loners: Sequence[str], shapes: Mapping[str, Box], others: Mapping[str, Point]) -> dict[str, Point]:
    """Places for the nodes without links, in rows below the rest."""
    if not loners:
        return {}
    width = max(shapes[name].width for name in loners) + _GRID_GAP
    height = max(shapes[name].height for name in loners) + _GRID_GAP
    left = min((x for x, _ in others.values()), default=0)
    top = max((y + shapes[name].height / 2 + height for name, (_, y) in others.items()), default=0)
    columns = math.ceil(math.sqrt(len(loners) * 2 * height / width))
    return {name: (left + i % columns * width, top + i // columns * height) for i, name in enumerate(loners)}
