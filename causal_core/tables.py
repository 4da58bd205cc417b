"""Tables of numbers over named variables, and variable elimination on them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from causal_core.diagram import Names
from causal_core.errors import StudyError

Array: TypeAlias = NDArray[np.float64]

MAX_CELLS = 2**22


class TooWideError(StudyError):
    """Exact arithmetic would need a table of more than `MAX_CELLS` cells."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or f"This diagram is too wide for exact values: a table passes {MAX_CELLS:,} cells.")


def require_narrow(cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooWideError


class Table(NamedTuple):
    """`values` has one axis for each of `names`."""

    names: Names
    values: Array

    def along(self, names: Sequence[str]) -> Array:
        """The values with one axis for each of `names`. An axis that the table lacks has length 1."""
        if self.names == names:
            return self.values
        axes = {name: axis for axis, name in enumerate(self.names)}
        ordered = self.values.transpose([axes[name] for name in names if name in axes])
        return ordered.reshape([self.values.shape[axes[name]] if name in axes else 1 for name in names])

    def at(self, levels: Mapping[str, int]) -> Table:
        """The part of the table in which some variables have the given levels."""
        if levels.keys().isdisjoint(self.names):
            return self
        index = tuple(levels.get(name, slice(None)) for name in self.names)
        return Table(tuple(name for name in self.names if name not in levels), np.asarray(self.values[index]))

    def inverse(self) -> Table:
        return Table(self.names, np.asarray(1 / self.values))

    def normalised(self, outcomes: Iterable[str]) -> Table:
        """The table scaled to sum to 1 over `outcomes`, at each level of its other variables."""
        axes = tuple(map(self.names.index, outcomes))
        return Table(self.names, np.asarray(self.values / self.values.sum(axes, keepdims=True)))


def multiply(tables: Sequence[Table]) -> Table:
    sizes = _sizes(tables)
    require_narrow(prod(sizes.values()))
    names, values = tuple(sizes), np.ones(())
    for table in sorted(tables, key=lambda table: table.values.size):
        values = values * table.along(names)
    return Table(names, np.asarray(values))


def add(tables: Sequence[Table]) -> Table:
    sizes = _sizes(tables)
    require_narrow(prod(sizes.values()))
    return Table(tuple(sizes), np.asarray(sum(table.along(tuple(sizes)) for table in tables)))


def eliminate(tables: Sequence[Table], summed: Iterable[str]) -> list[Table]:
    """Tables whose product is that of `tables`, summed over some of their variables."""
    left = list(tables)
    for name in _elimination_order(left, summed):
        _sum_out(left, name)
    return left


def elimination_steps(tables: Sequence[Table], summed: Iterable[str]) -> list[tuple[str, Table]]:
    """Each variable in the order of elimination, with the table that it was summed out of."""
    left = list(tables)
    return [(name, _sum_out(left, name)) for name in _elimination_order(left, summed)]


def marginal(tables: Sequence[Table], keep: Iterable[str]) -> Table:
    """The product of the tables, with every variable outside `keep` summed out."""
    kept = set(keep)
    return multiply(eliminate(tables, [name for name in _sizes(tables) if name not in kept]))


def distance(one: Table, other: Table) -> float:
    """The largest difference, over all levels of the variables of either table."""
    sizes = _sizes([one, other])
    require_narrow(prod(sizes.values()))
    return float(np.abs(one.along(tuple(sizes)) - other.along(tuple(sizes))).max())


def _sum_out(tables: list[Table], name: str) -> Table:
    """Replaces the tables that hold the variable by the sum of their product, and returns that product."""
    joint = multiply([table for table in tables if name in table.names])
    axis = joint.names.index(name)
    total = Table(joint.names[:axis] + joint.names[axis + 1 :], np.asarray(joint.values.sum(axis)))
    tables[:] = [*(table for table in tables if name not in table.names), total]
    return joint


def _sizes(tables: Iterable[Table]) -> dict[str, int]:
    return {name: size for table in tables for name, size in zip(table.names, table.values.shape, strict=True)}


def _elimination_order(tables: Sequence[Table], summed: Iterable[str]) -> Names:
    """A diagram that is too wide is refused here, before any arithmetic."""
    summed = tuple(summed)
    return summed and _least_fill_in(tuple([(table.names, table.values.shape) for table in tables]), summed)


@lru_cache(maxsize=256)
def _least_fill_in(shapes: tuple[tuple[Names, tuple[int, ...]], ...], summed: Names) -> Names:
    """It is remembered, since fitting and tuning a model change the tables' numbers but not their shapes."""
    sizes = {name: size for names, shape in shapes for name, size in zip(names, shape, strict=True)}
    met: dict[str, set[str]] = {name: set() for name in sizes}
    for names, _ in shapes:
        for name in names:
            met[name].update(names)

    def cost(name: str) -> tuple[bool, int, int]:
        cells = prod(sizes[other] for other in met[name])
        fill = sum(len(met[name] - met[other]) for other in met[name]) if cells <= MAX_CELLS else 0
        return cells > MAX_CELLS, fill, cells

    costs = {name: cost(name) for name in summed}
    queue = [(value, name) for name, value in costs.items()]
    heapify(queue)
    order = []
    while queue:
        value, name = heappop(queue)
        if costs.get(name) != value:
            continue
        require_narrow(costs.pop(name)[-1])
        order.append(name)
        joined = met.pop(name) - {name}
        for other in joined:
            met[other] = (met[other] | joined) - {name}
        for other in joined & costs.keys():
            costs[other] = cost(other)
            heappush(queue, (costs[other], other))
    return tuple(order)
