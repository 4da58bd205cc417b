"""What a table holds for each variable of its dataset, in a line each, so that the user can check the match."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from causal_core.annotations import Coding, Kind, Matching
from causal_core.diagram import Names
from causal_core.rows.matching import Weights, is_bookkeeping, matched_columns, require_column, settled, weights_of
from causal_core.rows.scales import MOST_CATEGORIES, Scale, code_variable
from causal_core.rows.table import ABSENT, Codes, Column, Rows, RowsError
from causal_core.rows.table_summary import TableSummary, VariableSummary
from causal_core.words import few


def summarise(
    rows: Rows, names: Names, known: Names, matching: Matching, codings: Mapping[str, Coding]
) -> TableSummary:
    """`names` are the dataset's variables, and `known` all of the diagram's."""
    matches, problem = matched_columns(rows, names, matching), ""
    try:
        matching = settled(rows, matches, matching, known)
        weights = weights_of(rows, matching)
    except RowsError as error:
        weights, problem = weights_of(rows, Matching(weighting="none")), str(error)
    variables = tuple(_variable(rows, name, matches, codings.get(name, Coding()), weights) for name in names)
    columns = tuple(dict.fromkeys(column.name for column in rows.columns))
    return TableSummary(len(rows), columns, variables, matching, problem, rows.notes)


def _variable(
    rows: Rows, name: str, matches: Mapping[str, list[Column]], coding: Coding, weights: Weights
) -> VariableSummary:
    if not matches[name]:
        return VariableSummary(name, words="No column has this name.")
    try:
        scale, (codes,) = code_variable(name, [(rows, require_column(rows, name, matches))], Coding(coding.kind))
    except RowsError as error:
        return VariableSummary(name, matches[name][0].name, words=str(error))
    empty = int((codes == ABSENT).sum())
    return VariableSummary(name, matches[name][0].name, scale.kind, _in_words(scale, codes, weights), empty)


def _in_words(scale: Scale, codes: Codes, weights: Weights) -> str:
    seen = codes != ABSENT
    totals = np.bincount(codes[seen], weights.weight[seen], len(scale))
    shares = totals / (totals.sum() or 1)
    if not scale.continuous:
        return few(f"{scale.label(code)} ({share:.0%})" for code, share in enumerate(shares))
    median = scale.values[min(int(np.searchsorted(shares.cumsum(), 0.5)), len(scale) - 1)]
    low, middle, high = (f"{float(f'{value:.4g}'):,.10g}" for value in (scale.values[0], median, scale.values[-1]))
    return f"{low} to {high}, median {middle}".replace("-", "−")


def likely_variables(rows: Rows) -> dict[str, Kind]:
    """The columns that could be variables, which leaves out row numbers, free text, counts and survey weights."""
    found: dict[str, Kind] = {}
    for column in rows.columns:
        if not (is_bookkeeping(column) or column.name in found):
            with suppress(RowsError):
                many = len(np.unique(column.numbers)) > MOST_CATEGORIES  # Even with a stray word among them.
                found[column.name] = (
                    "continuous" if many else code_variable(column.name, [(rows, column)], Coding())[0].kind
                )
    return found
