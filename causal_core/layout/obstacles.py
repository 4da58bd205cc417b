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
_LEAST_CELL = 100.0
_MOST_CELLS_ACROSS = 100
_CHORDS = (0.2, 0.4, 0.6, 0.8, 1.0)

_Obstacle: TypeAlias = tuple[str, float, float, float, float]
"""A node's name, and the left, right, top and bottom of the room that links must leave it."""


class Obstacles:
    def __init__(self, boxes: Mapping[str, Box]) -> None:
        self.boxes = boxes
        extents = (max(axis) - min(axis) for axis in zip(*(box[:2] for box in boxes.values()), strict=True))
        self._cell = max(_LEAST_CELL, max(extents, default=0) / _MOST_CELLS_ACROSS)
        self._grid: dict[tuple[float, float], list[_Obstacle]] = defaultdict(list)
        for name, (x, y, width, height, _) in boxes.items():
            across, down = width / 2 + _CLEARANCE, height / 2 + _CLEARANCE
            obstacle = name, x - across, x + across, y - down, y + down
            for cell in product(self._span(x, width), self._span(y, height)):
                self._grid[cell].append(obstacle)

    def is_clear(self, link: Link, bend: Bend) -> bool:
        """Whether the link, with this bend, touches no node but its ends."""
        return next(self.crossed(link, bend), None) is None

    def least_blocked(self, link: Link, bends: Iterable[Bend]) -> Bend:
        """Of bends that each touch some node, the first that touches the fewest."""
        best: Bend = ()
        fewest = len(self.boxes)
        for bend in bends:
            touched = set()
            for name in self.crossed(link, bend):
                touched.add(name)
                if len(touched) == fewest:
                    break
            else:
                best, fewest = bend, len(touched)
                if fewest == 1:
                    break
        return best

    def crossed(self, link: Link, bend: Bend) -> Iterator[str]:
        """The nodes in the link's way, some more than once."""
        tail, _, head = link
        points: Iterable[Point] = (corners := waypoints(self.boxes[tail], self.boxes[head], bend))
        if bend:
            points = chain(corners[:1], (point_at(segment, t) for segment in spline(corners) for t in _CHORDS))
        cell, grid = self._cell, self._grid
        for (x0, y0), (x1, y1) in pairwise(points):
            dx, dy = x1 - x0, y1 - y0
            west, east = (x0, x1) if dx > 0 else (x1, x0)
            north, south = (y0, y1) if dy > 0 else (y1, y0)
            wide, high = east - west, south - north
            steps = 2 * int((wide if wide > high else high) // cell) + 2
            for step in range(1, steps, 2):
                probed = (x0 + dx * step / steps) // cell, (y0 + dy * step / steps) // cell
                for name, left, right, top, bottom in grid.get(probed, ()):
                    # The separating-axis test of the box against the chord: across, down, and square to the chord.
                    if left <= east and west <= right and top <= south and north <= bottom and name not in (tail, head):
                        offset = (2 * x0 - left - right) * dy - (2 * y0 - top - bottom) * dx
                        if abs(offset) <= (right - left) * high + (bottom - top) * wide:
                            yield name

    def _span(self, centre: float, size: float) -> range:
        # Lines are probed once a cell, so a box is listed wherever a probe within half a cell could fall.
        reach = size / 2 + _CLEARANCE + self._cell / 2
        return range(int((centre - reach) // self._cell), int((centre + reach) // self._cell) + 1)
