"""What `summaries` says of a table. It holds no row, and needs no numpy."""

from __future__ import annotations

from msgspec import Struct

from causal_core.annotations import Kind, Matching
from causal_core.diagram import Names


class VariableSummary(Struct, frozen=True):
    """`words` describe its values or, where it has no `kind`, the trouble with its column."""

    name: str
    column: str = ""
    kind: Kind | None = None
    words: str = ""
    empty: int = 0


class TableSummary(Struct, frozen=True):
    """`matching` has its weighting settled, unless there is a `problem` with that."""

    rows: int
    columns: Names
    variables: tuple[VariableSummary, ...]
    matching: Matching
    problem: str
    notes: tuple[str, ...]
