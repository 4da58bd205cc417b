"""Whether a curve would run through a node, found with a grid so that large diagrams stay quick."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, pairwise, product
from typing import TypeAlias

from causal_core.annotations import Point
from causal_core.diagram import Link
from causal_core.layout.boxes import Box
from causal_core.layout.curves import Bend, point_at, spline, waypoints

_CLEARANCE = 6
_LEAST_CELL = 160
_MOST_CELLS_ACROSS = 100
_CHORDS = (0.2, 0.4, 0.6, 0.8, 1)

_Obstacle: TypeAlias = tuple[str, float, float, float, float]
"""A node's name, its centre, and how far from that links must stay, across and down."""


class Obstacles:
    def __init__(self, boxes: Mapping[str, Box]) -> None:
        self.boxes = boxes
        extents = (max(axis) - min(axis) for axis in zip(*(box[:2] for box in boxes.values()), strict=True))
        self._cell = max(_LEAST_CELL, max(extents, default=0) / _MOST_CELLS_ACROSS)
        self._grid: dict[tuple[float, float], list[_Obstacle]] = defaultdict(list)
        for name, (x, y, width, height, _) in boxes.items():
            obstacle = name, x, y, width / 2 + _CLEARANCE, height / 2 + _CLEARANCE
            for cell in product(self._span(x, width), self._span(y, height)):
                self._grid[cell].append(obstacle)

    def is_clear(self, link: Link, bend: Bend) -> bool:
        """Whether the link, with this bend, touches no node but its ends."""
        return next(self.crossed(link, bend), None) is None

    def crossed(self, link: Link, bend: Bend) -> Iterator[str]:
        """The nodes in the link's way, some more than once."""
        tail, _, head = link
        points: Iterable[Point] = (corners := waypoints(self.boxes[tail], self.boxes[head], bend))
        if bend:
            points = chain(corners[:1], (point_at(segment, t) for segment in spline(corners) for t in _CHORDS))
        cell, grid = self._cell, self._grid
        for (x0, y0), (x1, y1) in pairwise(points):
            probes = int(max(abs(x1 - x0), abs(y1 - y0)) // cell) + 1
            dx, dy = (x1 - x0) / probes / 2, (y1 - y0) / probes / 2
            wide, high = abs(dx), abs(dy)
            for step in range(1, 2 * probes, 2):
                x, y = x0 + step * dx, y0 + step * dy
                for name, box_x, box_y, across, down in grid.get((x // cell, y // cell), ()):
                    # The separating-axis test of the box against this stretch, which reaches (dx, dy) either way.
                    if (
                        abs(x - box_x) <= across + wide
                        and abs(y - box_y) <= down + high
                        and name not in (tail, head)
                        and abs((x - box_x) * dy - (y - box_y) * dx) <= across * high + down * wide
                    ):
                        yield name

    def _span(self, centre: float, size: float) -> range:
        # Lines are probed once a cell, so a box is listed wherever a probe within half a cell could fall.
        reach = size / 2 + _CLEARANCE + self._cell / 2
        return range(int((centre - reach) // self._cell), int((centre + reach) // self._cell) + 1)
