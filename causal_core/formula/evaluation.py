"""The value of a formula, given the value of each of its terms."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from causal_core.errors import NotCoveredError
from causal_core.formula.tree import Add, Baseline, Formula, Product, Ratio, Subtraction, Sum, Term, starred
from causal_core.tables import Table, add, eliminate, multiply


def evaluate(formula: Formula, read: Callable[[Term], Table]) -> Table:
    """The formula at every level of its free variables. For exact values, `read` is a model's `probability`."""

    # Products stay as lists of factors, so that a sum never builds the joint table of all that it binds.
    @cache
    def factors(part: Formula) -> list[Table]:
        match part:
            case Term():
                return [read(part)]
            case Product(parts):
                return [table for inner in parts for table in factors(inner)]
            case Ratio(top, bottom):
                return [*factors(top), *(table.inverse() for table in factors(bottom))]
            case Sum(over, body):
                return eliminate(factors(body), over)
            case Add(parts):
                return [add([multiply(factors(inner)) for inner in parts])]
            case Baseline(treatments, body):
                return [
                    Table(tuple(starred(name) if name in treatments else name for name in names), values)
                    for names, values in factors(body)
                ]
            case Subtraction(treatment, effect, seen, shares):
                tables = (multiply(factors(inner)) for inner in (effect, seen, shares, part.baseline_shares))
                return [_subtracted(treatment, *tables)]

    return multiply(factors(formula))


def _subtracted(treatment: str, effect: Table, seen: Table, shares: Table, baseline_shares: Table) -> Table:
    if shares.values.shape[shares.names.index(treatment)] != 2:
        raise NotCoveredError(f"Subtraction needs {treatment} to have two levels.")
    taken = multiply([seen, shares])
    others = multiply([add([effect, Table(taken.names, -taken.values)]), baseline_shares.inverse()])
    same = Table((treatment, starred(treatment)), np.eye(2)).along(others.names)
    return Table(others.names, np.where(same, seen.along(others.names), others.values))
