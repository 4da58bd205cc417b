"""Sugiyama's method: put nodes in layers, order each layer to avoid crossings, then space it out.

A link that skips layers gets a lane in each of them: a thin stand-in node, which keeps its way free.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import TypeAlias

from causal_core.diagram import Link

MAX_LANES = 12_000
"""Bounds the work. Shorter links get their lanes first."""

_WORK = 60_000
_MOST_ROUNDS = 16
_NODE_GAP, _LANE_GAP, _BUNDLE_GAP = 48, 60, 14
_LEAST_SPACING = 0.45
_SHARE_OF_GAPS = 0.5
"""Roughly, in a layer's breadth."""
_LANE_PULL, _INERTIA = 4.0, 0.01
_at = attrgetter("at")


@dataclass(eq=False, slots=True)
class Slot:
    """A node, or a lane if it has no breadth. `at` is its place along its layer."""

    layer: int
    breadth: float = 0
    at: float = 0
    before: list[Slot] = field(default_factory=list)
    after: list[Slot] = field(default_factory=list)


@dataclass(frozen=True)
class Layering:
    layers: list[list[Slot]]
    nodes: dict[str, Slot]
    lanes: dict[Link, list[Slot]]
    """From the earlier layer to the later. A link that is missing got no lanes."""

    @property
    def breadth(self) -> float:
        edges = [slot.at + side * slot.breadth / 2 for layer in self.layers for slot in layer for side in (-1, 1)]
        return max(edges, default=0) - min(edges, default=0)

    def narrow_to(self, breadth: float) -> None:
        """Closes the gaps within the layers until they fit, or as far as links can still be told apart."""
        if (now := self.breadth) > breadth:
            _space_out(self.layers, _MOST_ROUNDS // 4, max(1 - (1 - breadth / now) / _SHARE_OF_GAPS, _LEAST_SPACING))


def layered(rank: Mapping[str, int], links: Sequence[Link], breadths: Mapping[str, float]) -> Layering:
    nodes = {name: Slot(layer, breadths[name]) for name, layer in rank.items()}
    lanes: dict[Link, list[Slot]] = {}
    spare = MAX_LANES
    for link in sorted(links, key=lambda link: abs(rank[link.tail] - rank[link.head])):
        first, last = sorted((nodes[link.tail], nodes[link.head]), key=lambda slot: slot.layer)
        skipped = range(first.layer + 1, last.layer)
        if (spare := spare - len(skipped)) < 0:
            break
        lanes[link] = [Slot(layer) for layer in skipped]
        if first.layer < last.layer:
            for earlier, later in pairwise((first, *lanes[link], last)):
                earlier.after.append(later)
                later.before.append(earlier)
    layers = _depth_first(list(nodes.values()))
    size = sum(1 + len(slot.after) for layer in layers for slot in layer)
    rounds = min(max(_WORK // (size or 1), 2), _MOST_ROUNDS)
    layers = _untangled(layers, rounds)
    _space_out(layers, rounds)
    return Layering(layers, nodes, lanes)


def _depth_first(nodes: list[Slot]) -> list[list[Slot]]:
    """A first order, in which connected parts stay together."""
    layers: list[list[Slot]] = [[] for _ in range(max((slot.layer + 1 for slot in nodes), default=0))]
    seen, stack = set(), nodes[::-1]
    while stack:
        if (slot := stack.pop()) not in seen:
            seen.add(slot)
            slot.at = len(layers[slot.layer])
            layers[slot.layer].append(slot)
            stack += (*slot.before[::-1], *slot.after[::-1])
    return layers


def _untangled(layers: list[list[Slot]], rounds: int) -> list[list[Slot]]:
    """Sweeps to and fro, sorting each layer by its neighbours' mean place, and keeps the best order seen."""
    best, fewest = [layer[:] for layer in layers], _crossings(layers)
    for sweep in range(rounds):
        if not fewest:
            break
        for layer in layers[::-1] if sweep % 2 else layers:
            for slot in layer:
                if others := slot.after if sweep % 2 else slot.before:
                    slot.at = sum(map(_at, others)) / len(others)
            layer.sort(key=_at)
            for place, slot in enumerate(layer):
                slot.at = place
        if rounds == _MOST_ROUNDS:
            for layer in layers * 2:
                _swap_neighbours(layer, ties=sweep % 4 > 1)
        if (crossings := _crossings(layers)) < fewest:
            best, fewest = [layer[:] for layer in layers], crossings
    return best


def _swap_neighbours(layer: list[Slot], *, ties: bool) -> None:
    """Swaps slots that stand side by side wherever that saves crossings. Swapping `ties` too gets out of dead ends."""
    for place in range(len(layer) - 1):
        one, other = layer[place], layer[place + 1]
        saved = _saved_by_swap(one.before, other.before) + _saved_by_swap(one.after, other.after)
        if saved > 0 or (ties and not saved):
            layer[place], layer[place + 1] = other, one
            one.at, other.at = other.at, one.at


def _saved_by_swap(firsts: list[Slot], seconds: list[Slot]) -> int:
    """Of two neighbours' links to one side, the pairs that cross less the pairs that would cross."""
    saved = 0
    if len(seconds) == 1:  # Most slots are lanes.
        end = seconds[0].at
        for slot in firsts:
            saved += (slot.at > end) - (slot.at < end)
    elif seconds:
        ends = sorted(map(_at, seconds))
        for slot in firsts:
            saved += bisect_left(ends, slot.at) + bisect_right(ends, slot.at) - len(ends)
    return saved


def _crossings(layers: list[list[Slot]]) -> int:
    count = 0
    for layer in layers:
        ends: list[float] = []
        for slot in layer:
            for end in sorted(map(_at, slot.after)):
                count += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return count


_Tether: TypeAlias = tuple[Slot, float, list[Slot], list[Slot], float]
"""A slot, its place when the layer is packed, its neighbours by slack and by taut links, and their whole pull."""


def _space_out(layers: list[list[Slot]], rounds: int, spacing: float = 1) -> None:
    """Moves each slot as near its neighbours as the gaps in its layer allow."""
    rows = []
    for layer in layers:
        offsets = [0.0, *accumulate(_distance(*pair, spacing) for pair in pairwise(layer))]
        rows.append([*map(_tether, layer, offsets)])
        for slot, offset in zip(layer, offsets, strict=False):
            slot.at = offset - offsets[-1] / 2
    for sweep in range(2 * rounds):
        for row in rows[::-1] if sweep % 2 else rows:
            _settle(row)


def _distance(one: Slot, other: Slot, spacing: float) -> float:
    gap = (_BUNDLE_GAP, _LANE_GAP, _NODE_GAP)[bool(one.breadth) + bool(other.breadth)]
    return (one.breadth + other.breadth) / 2 + gap * spacing


def _tether(slot: Slot, offset: float) -> _Tether:
    """Links through lanes are taut, to run straight."""
    taut = slot.before + slot.after
    slack = [other for other in taut if other.breadth] if slot.breadth else []
    if slack:
        taut = [other for other in taut if not other.breadth]
    return slot, offset, slack, taut, _INERTIA + len(slack) + _LANE_PULL * len(taut)


def _settle(row: list[_Tether]) -> None:
    """The shifts from the packed places must never fall along the layer, or slots would overlap.

    Take the nearest such shifts to those wished for (isotonic regression, by pooling adjacent violators).
    """
    pools: list[tuple[float, float, int]] = []
    for place, (slot, offset, slack, taut, weight) in enumerate(row):
        total = slot.at * _INERTIA
        for other in slack:
            total += other.at
        for other in taut:
            total += other.at * _LANE_PULL
        shift, start = total / weight - offset, place
        while pools and pools[-1][0] > shift:
            earlier, earlier_weight, start = pools.pop()
            shift = (shift * weight + earlier * earlier_weight) / (weight + earlier_weight)
            weight += earlier_weight
        pools.append((shift, weight, start))
    end = len(row)
    for shift, _, start in reversed(pools):
        for slot, offset, _, _, _ in row[start:end]:
            slot.at = offset + shift
        end = start
