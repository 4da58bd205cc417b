"""Reverse-mode differentiation, which tells how an estimate moves with each row's weight."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_core.estimation.expressions import NoEstimateError
from causal_core.tables import Array

MOST_NUMBERS = 200_000_000
"""All are held until the way back, at about 20 bytes each, and nested sums over levels multiply them."""


class Value:
    """An array that was computed on a tape. `adjoint` is the derivative of the result with respect to it."""

    __slots__ = ("adjoint", "data", "varies")

    def __init__(self, data: Array, varies: bool = False) -> None:
        self.data, self.varies = data, varies
        self.adjoint: Array | None = None

    def add(self, adjoint: Array) -> None:
        if self.varies:
            adjoint = adjoint if len(adjoint) == len(self.data) else adjoint.sum(keepdims=True)
            self.adjoint = adjoint if self.adjoint is None else self.adjoint + adjoint


class Tape:
    """Arrays of length 1 broadcast."""

    def __init__(self) -> None:
        self._steps: list[Callable[[], None]] = []
        self._numbers = 0

    def on_the_way_back(self, step: Callable[[], None]) -> None:
        self._steps.append(step)

    def record(self, data: Array, pass_back: Callable[[Array], None], varies: bool = True) -> Value:
        self._numbers += data.size
        if self._numbers > MOST_NUMBERS:
            raise NoEstimateError(
                "This formula is too large to estimate from so many rows. Use fewer variables, levels or rows."
            )
        value = Value(data, varies)

        def step() -> None:
            adjoint, value.adjoint = value.adjoint, None
            if adjoint is not None:
                pass_back(adjoint)

        self._steps += [step] * varies
        return value

    def differentiate(self, result: Value) -> None:
        """Leaves an adjoint on each value that varies and wasn't recorded."""
        result.add(np.ones(1))
        for step in reversed(self._steps):
            step()

    def _linear(self, data: Array, *parts: tuple[Value, Callable[[Array], Array]]) -> Value:
        def pass_back(adjoint: Array) -> None:
            for value, derivative in parts:
                if value.varies:
                    value.add(derivative(adjoint))

        return self.record(data, pass_back, any(value.varies for value, _ in parts))

    def times(self, a: Value, b: Value) -> Value:
        return self._linear(a.data * b.data, (a, lambda up: up * b.data), (b, lambda up: up * a.data))

    def over(self, a: Value, b: Value) -> Value:
        data = a.data / b.data
        return self._linear(data, (a, lambda up: up / b.data), (b, lambda up: -up * data / b.data))

    def plus(self, a: Value, b: Value) -> Value:
        return self._linear(a.data + b.data, (a, lambda up: up), (b, lambda up: up))

    def complement(self, a: Value) -> Value:
        return self._linear(1 - a.data, (a, lambda up: -up))

    def total(self, a: Value) -> Value:
        return self._linear(a.data.sum(keepdims=True), (a, lambda up: np.full(len(a.data), up[0])))

    def take(self, a: Value, rows: NDArray[Any]) -> Value:
        return self._linear(a.data[rows], (a, lambda up: np.bincount(rows, up, len(a.data)).astype(float)))

    def spread(self, a: Value, size: int) -> Value:
        return a if len(a.data) == size else self.take(a, np.zeros(size, np.intp))

    def joined(self, first: Value, second: Value) -> Value:
        cut = len(first.data)
        data = np.concatenate([first.data, second.data])
        return self._linear(data, (first, lambda up: up[:cut]), (second, lambda up: up[cut:]))
