"""What `summaries` says of a table. It holds no row, and needs no numpy."""

from __future__ import annotations

from msgspec import Struct

from causal_core.annotations import Kind, Matching
from causal_core.diagram import Names
from causal_core.readable import Readable


class VariableSummary(Struct, frozen=True):
    """`words` describe its values or, where it has no `kind`, the trouble with its column."""

    name: str
    column: str = ""
    kind: Kind | None = None
    words: str = ""
    empty: int = 0

    def __str__(self) -> str:
        column, gaps = self.column and f" (column “{self.column}”)", f"; {self.empty:,} empty" if self.empty else ""
        return f"{self.name}{column}: {self.words}{gaps}"


class TableSummary(Readable, Struct, frozen=True):
    """`matching` has its weighting settled, unless there is a `problem` with that."""

    rows: int
    columns: Names
    variables: tuple[VariableSummary, ...]
    matching: Matching
    problem: str
    notes: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(filter(None, (*map(str, self.variables), self.problem, *self.notes)))
