"""The datasets' rows as the estimator needs them: coded, weighted, and with every empty cell accounted for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from causal_core.annotations import Coding, Matching
from causal_core.data import Dataset
from causal_core.rows.matching import Weights, matched_columns, require_column, settled, weights_of
from causal_core.rows.scales import Scale, code_variable
from causal_core.rows.table import Codes, Column, Flags, Rows, RowsError
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import counted


class UnexplainedEmptyError(RowsError):
    """A variable has empty cells, and its dataset doesn't say why."""

    def __init__(self, message: str, dataset: int = 0, variable: str = "") -> None:
        super().__init__(message)
        self.dataset, self.variable = dataset, variable


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """`codes` has a column for each variable, and for each indicator of missing values."""

    name: str
    codes: Mapping[str, Codes]
    weights: Weights
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.weights.weight)

    @property
    def people(self) -> int | None:
        """None for shares that are known, and not sampled."""
        return round(self.weights.people.sum()) if self.weights.squares.any() else None


class CodedSamples(NamedTuple):
    scales: Mapping[str, Scale]
    by_dataset: Mapping[int, Sample]
    vocabulary: Vocabulary = PLAIN


@dataclass(frozen=True)
class Files:
    """Tables and their matchings by their dataset's position, the variables' codings, and what results call them."""

    rows: Mapping[int, Rows]
    matchings: Mapping[int, Matching] = field(default_factory=dict)
    codings: Mapping[str, Coding] = field(default_factory=dict)
    vocabulary: Vocabulary = PLAIN


def take_samples(study: Study, files: Files, needs: Mapping[int, Collection[str]]) -> CodedSamples:
    """`needs` names the variables and indicators to take from each dataset. Other columns may hold anything."""
    tables = {index: _Matched(study, index, files, names) for index, names in needs.items()}
    scales: dict[str, Scale] = {}
    codes: dict[int, dict[str, Codes]] = {index: {} for index in tables}
    for name in study.diagram.observed:
        if holders := [index for index, table in tables.items() if name in table.columns]:
            sources = [(tables[index].rows, tables[index].columns[name]) for index in holders]
            coding = files.codings.get(name, Coding())
            scales[name], found = code_variable(name, sources, coding, exact=name in study.query.outcomes)
            for index, own in zip(holders, found, strict=True):
                codes[index][name] = own
    samples = {}
    for index, table in tables.items():
        for indicator, recorded in table.recorded().items():
            scales[indicator] = Scale(indicator, "binary", np.arange(2.0))
            codes[index][indicator] = recorded.astype(np.int32)
        notes = tuple(f"{table.rows.name}: {note}" for note in table.rows.notes)
        sample = Sample(table.rows.name, codes[index], weights_of(table.rows, table.matching), notes)
        samples[index] = condensed(sample, scales)
    return CodedSamples(scales, samples, files.vocabulary)


def condensed(sample: Sample, scales: Mapping[str, Scale]) -> Sample:
    """Without the rows that stand for nobody, and with one row for each combination if all variables are discrete."""
    weights, codes = sample.weights, sample.codes
    if not (some := weights.weight > 0).all():
        weights, codes = Weights(*(part[some] for part in weights)), {name: own[some] for name, own in codes.items()}
    if not any(scales[name].continuous for name in codes):
        first, cell = distinct_rows(codes.values(), len(weights.weight))
        weights = Weights(*(np.bincount(cell, part).astype(float) for part in weights))
        codes = {name: own[first] for name, own in codes.items()}
    return Sample(sample.name, codes, weights, sample.notes)


def distinct_rows(columns: Iterable[Codes], size: int) -> tuple[Codes, Codes]:
    """One row with each combination of codes, and the number of every row's combination."""
    keys, span = np.zeros(size, np.int64), 1
    for codes in columns:
        if span > 2**40:
            # In a browser, numpy's indices have only 32 bits.
            keys, span = np.unique(keys, return_inverse=True)[1].astype(np.int64), size
        levels = int(codes.max(initial=0)) + 2
        keys, span = keys * levels + codes + 1, span * levels
    _, first, cell = np.unique(keys, return_index=True, return_inverse=True)
    return first.astype(np.int32), cell.astype(np.int32)


class _Matched:
    """A table, with the column of each variable that is needed from it."""

    def __init__(self, study: Study, index: int, files: Files, needed: Collection[str]) -> None:
        self._index, dataset = index, study.data[index]
        self._missing = dict(dataset.missing)
        matching = files.matchings.get(index, Matching())
        self.rows = _without_gaps(files.rows[index], dataset, matching)
        matches = matched_columns(self.rows, dataset.covered, matching)
        names = [name for name in dataset.covered if name in needed]
        for indicator in [name for name in dict.fromkeys(self._missing.values()) if name in needed]:
            covered = [name for name in dataset.covered if self._missing.get(name) == indicator]
            if not set(covered) & set(names):
                names.append(next((name for name in covered if matches[name]), covered[0]))
        self.columns = {name: require_column(self.rows, name, matches) for name in names}
        self.matching = settled(self.rows, matches, matching, study.diagram.order)

    def recorded(self) -> dict[str, Flags]:
        """Each indicator's value in each row, as the empty cells show it."""
        first: dict[str, Column] = {}
        for name, column in self.columns.items():
            empty = column.empty
            if name not in self._missing:
                if empty.any():
                    raise UnexplainedEmptyError(
                        f"“{name}” is empty in {counted(int(empty.sum()), 'row')} of {len(self.rows):,} (first: "
                        f"{self.rows.place(int(empty.argmax()), column)}). Why is it missing? Leaving those rows out "
                        "could bias the estimate, so mark it as sometimes missing, and say what that depends on.",
                        self._index,
                        name,
                    )
                continue
            other = first.setdefault(self._missing[name], column)
            if (differs := empty != other.empty).any():
                row = int(differs.argmax())
                absent, present = (column, other) if empty[row] else (other, column)
                raise RowsError(
                    f"{self.rows.place(row, absent)}, is empty, but “{present.name}” isn’t, though “"
                    f"{self._missing[name]}” says that they go missing together. Give each its own indicator."
                )
        return {indicator: ~column.empty for indicator, column in first.items()}


def _without_gaps(rows: Rows, dataset: Dataset, matching: Matching) -> Rows:
    """A row with nothing in it is a unit only if the dataset can lose every one of its values."""
    matches = matched_columns(rows, dataset.covered, matching)
    losable = dict(dataset.missing)
    if all(name in losable for name, found in matches.items() if found) and len(rows.columns) <= len(matches):
        return rows
    blank = np.ones(len(rows), bool)
    for column in rows.columns:
        if not (blank := blank & column.empty).any():
            return rows
    if len(rows.columns) == 1:  # Between its values, an empty line may well be a missing value.
        blank &= np.arange(len(rows)) > np.flatnonzero(~blank).max(initial=-1)
    return (
        rows.take(~blank, f"{counted(int(blank.sum()), 'row')} with nothing in it left out.") if blank.any() else rows
    )
