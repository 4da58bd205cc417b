"""The smooth curve of a link. `static/canvas/geometry.js` draws the same one while a node is dragged."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypeAlias

from causal_core.annotations import Point
from causal_core.layout.boxes import Box

Bend: TypeAlias = tuple[Point, ...]
Segment: TypeAlias = tuple[Point, Point, Point, Point]
"""A cubic Bézier segment: its start, two control points and its end."""
Curve: TypeAlias = tuple[Segment, ...]

_TIP_GAP = 3
_HALVINGS = 14


def curve_between(tail: Box, head: Box, bend: Bend) -> Curve:
    """The curve from one rim to the other. An arrowhead's tip belongs at its very end."""
    whole = spline(waypoints(tail, head, bend))
    return _reversed(_leaving(_reversed(_leaving(whole, tail)), head))


def waypoints(tail: Box, head: Box, bend: Bend) -> list[Point]:
    """The two centres, with the points of the bend between them. All are floats, since mixing in integers is slow."""
    dx, dy = head.x - tail.x, head.y - tail.y
    length = math.hypot(dx, dy) or 1
    inner = [
        (tail.x + share * dx + left * dy / length, tail.y + share * dy - left * dx / length) for share, left in bend
    ]
    return [(float(tail.x), float(tail.y)), *inner, (float(head.x), float(head.y))]


def bend_through(tail: Box, head: Box, points: Iterable[Point]) -> Bend:
    """The bend whose waypoints are `points`."""
    dx, dy = head.x - tail.x, head.y - tail.y
    length = math.hypot(dx, dy) or 1
    offsets = ((x - tail.x, y - tail.y) for x, y in points)
    return tuple((round((x * dx + y * dy) / length**2, 4), round((x * dy - y * dx) / length, 1)) for x, y in offsets)


def turned(bend: Bend) -> Bend:
    """The same shape, for the link with its ends swapped."""
    return tuple((round(1 - share, 4), -left) for share, left in reversed(bend))


def spline(points: Sequence[Point]) -> Curve:
    """A Catmull-Rom spline whose handles scale with their segment, so that it doesn't loop. Its ends are parabolas."""
    lengths = [math.dist(*pair) for pair in pairwise(points)]

    def handle(at: int, reach: float) -> Point:
        scale = reach / 3 / (lengths[at - 1] + lengths[at] or 1)
        (x0, y0), (x, y), (x1, y1) = points[at - 1 : at + 2]
        return x + (x1 - x0) * scale, y + (y1 - y0) * scale

    if len(points) == 2:
        start, end = points
        return ((start, _mix(start, end, 1 / 3), _mix(start, end, 2 / 3), end),)
    segments = []
    for i, (start, end) in enumerate(pairwise(points)):
        if i == 0:
            second = handle(1, -lengths[0])
            first = _parabolic(start, second, end)
        else:
            first = handle(i, lengths[i])
            second = _parabolic(end, first, start) if i == len(lengths) - 1 else handle(i + 1, -lengths[i])
        segments.append((start, first, second, end))
    return tuple(segments)


def point_at(segment: Segment, t: float) -> Point:
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = segment
    s = 1.0 - t
    a, b, c, d = s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t
    return a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3


def halves(segment: Segment) -> tuple[Segment, Segment]:
    a, b, c, d = segment
    first, middle, last, cut = _mix(a, b, 0.5), _mix(b, c, 0.5), _mix(c, d, 0.5), point_at(segment, 0.5)
    return (a, first, _mix(first, middle, 0.5), cut), (cut, _mix(middle, last, 0.5), last, d)


def _parabolic(end: Point, far_handle: Point, far: Point) -> Point:
    return far_handle[0] + (end[0] - far[0]) / 3, far_handle[1] + (end[1] - far[1]) / 3


def _mix(one: Point, other: Point, t: float) -> Point:
    return one[0] + (other[0] - one[0]) * t, one[1] + (other[1] - one[1]) * t


def _reversed(curve: Curve) -> Curve:
    return tuple((d, c, b, a) for a, b, c, d in reversed(curve))


def _leaving(curve: Curve, box: Box) -> Curve:
    """The part of the curve after it has left the box, or all of it if it never does."""
    for i, segment in enumerate(curve):
        if box.distance(segment[3]) > _TIP_GAP:
            inside, outside = 0.0, 1.0
            for _ in range(_HALVINGS):
                t = (inside + outside) / 2
                inside, outside = (inside, t) if box.distance(point_at(segment, t)) > _TIP_GAP else (t, outside)
            _, b, c, d = segment
            last = _mix(c, d, inside)
            return ((point_at(segment, inside), _mix(_mix(b, c, inside), last, inside), last, d), *curve[i + 1 :])
    return curve
