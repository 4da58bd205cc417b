"""Studies such as a class works on, for the benchmarks of the page and the server."""

from __future__ import annotations

from itertools import pairwise
from random import Random
from typing import Any


def class_study(rng: Random, size: int = 30) -> dict[str, Any]:
    """A study file's object. Z confounds X and Y, and each other variable has up to two causes."""
    order = [f"V{number}" for number in range(size - 3)]
    order.insert(size // 2, "X")
    order = ["Z", *order, "Y"]
    edges = {("Z", "X"), ("Z", "Y"), ("X", "Y")}
    for place, name in enumerate(order[2:], start=2):
        edges |= {(cause, name) for cause in rng.sample(order[max(1, place - 8) : place], min(2, place - 1))}
    return {"nodes": order, "edges": sorted(edges), "query": {"outcomes": ["Y"], "do": ["X"]}}


def hard_study(rng: Random, size: int = 30) -> dict[str, Any]:
    """A dense diagram and six partial datasets, none with both X and Y. The solver mostly needs seconds."""
    between = ["Z", *(f"V{number}" for number in range(size - 3))]
    order = ["X", *between, "Y"]
    skips = [(a, b) for place, a in enumerate(order) for b in order[place + 2 : place + 5] if rng.random() < 0.6]
    arcs = [(a, b) for place, a in enumerate(between) for b in order[place + 3 :] if rng.random() < 0.03]
    data = [{"measured": [name for name in order if name != left and rng.random() < 0.5]} for left in "XYXYXY"]
    query = {"outcomes": ["Y"], "do": ["X"]}
    return {"nodes": order, "edges": [*pairwise(order), *skips], "bidirected": arcs, "data": data, "query": query}
