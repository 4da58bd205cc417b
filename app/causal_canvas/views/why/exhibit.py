"""A counterexample as the page shows it. A worker makes it, and it needs no numpy."""

from __future__ import annotations

from dataclasses import dataclass

from causal_canvas.views.charts import Values
from causal_core.diagram import Names
from causal_core.formula.tree import Term
from causal_core.study import Study


@dataclass(frozen=True)
class WorldComparison:
    """One term in both worlds. The bars are marked with the levels of `axis`, unless they are too many."""

    term: Term
    chart: Values
    axis: Names
    cells: int
    shown: int


@dataclass(frozen=True)
class Exhibit:
    """`difference` says how the answers differ, and `file` is the counterexample as JSON."""

    obstruction: Study
    part: Study
    datasets: tuple[WorldComparison, ...]
    answer: WorldComparison
    difference: str
    file: str
    has_more_patterns: bool = False
