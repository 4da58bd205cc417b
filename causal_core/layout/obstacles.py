"""Which nodes a curve would run through, found with a grid so that large diagrams stay quick."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise, product

from causal_core.annotations import Point
from causal_core.diagram import Link
from causal_core.layout.boxes import Box
from causal_core.layout.curves import Bend, point_at, spline, waypoints

_CLEARANCE = 6
_LEAST_CELL = 160
_MOST_CELLS_ACROSS = 100
_CHORDS = (0.2, 0.4, 0.6, 0.8, 1)


class Obstacles:
    def __init__(self, boxes: Mapping[str, Box]) -> None:
        self.boxes = boxes
        extents = (max(axis) - min(axis) for axis in zip(*(box[:2] for box in boxes.values()), strict=True))
        self._cell = max(_LEAST_CELL, max(extents, default=0) / _MOST_CELLS_ACROSS)
        self._grid: dict[tuple[int, int], list[str]] = defaultdict(list)
        for name, box in boxes.items():
            for cell in product(self._span(box.x, box.width), self._span(box.y, box.height)):
                self._grid[cell].append(name)

    def is_clear(self, link: Link, bend: Bend) -> bool:
        return next(self.in_the_way(link, bend), None) is None

    def in_the_way(self, link: Link, bend: Bend) -> Iterator[str]:
        """The nodes, other than its ends, that the link touches when it has this bend."""
        points = waypoints(self.boxes[link.tail], self.boxes[link.head], bend)
        if bend:
            points = [points[0], *(point_at(segment, t) for segment in spline(points) for t in _CHORDS)]
        met = {link.tail, link.head}
        for start, end in pairwise(points):
            for name in self._near(start, end):
                if name not in met and _crosses(start, end, self.boxes[name]):
                    met.add(name)
                    yield name

    def _span(self, centre: float, size: float) -> range:
        # Lines are probed once a cell, so a box is listed wherever a probe within half a cell could fall.
        reach = size / 2 + _CLEARANCE + self._cell / 2
        return range(int((centre - reach) // self._cell), int((centre + reach) // self._cell) + 1)

    def _near(self, start: Point, end: Point) -> Iterator[str]:
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        probes = math.ceil(max(abs(dx), abs(dy)) / self._cell) or 1
        for probe in range(probes):
            t = (probe + 0.5) / probes
            yield from self._grid.get((int((x + dx * t) // self._cell), int((y + dy * t) // self._cell)), ())


def _crosses(start: Point, end: Point, box: Box) -> bool:
    """The separating-axis test of a line segment against the box and its clearance."""
    half_x, half_y = (end[0] - start[0]) / 2, (end[1] - start[1]) / 2
    x, y = start[0] + half_x - box.x, start[1] + half_y - box.y
    width, height = box.width / 2 + _CLEARANCE, box.height / 2 + _CLEARANCE
    return (
        abs(x) <= width + abs(half_x)
        and abs(y) <= height + abs(half_y)
        and abs(x * half_y - y * half_x) <= width * abs(half_y) + height * abs(half_x)
    )
