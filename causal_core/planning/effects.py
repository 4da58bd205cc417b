"""What else the data answer: the effect of every variable on every other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from causal_core.answer import Verdict
from causal_core.data import Dataset, Query
from causal_core.diagram import Diagram, Names, Pair
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.listing import Pace
from causal_core.planning.oracle import verdicts
from causal_core.study import Study


def filling_effects(
    diagram: Diagram, data: tuple[Dataset, ...], causes: Names, effects: Names, budget: Budget = DEFAULT_BUDGET
) -> Iterator[Mapping[Pair, Verdict]]:
    """The verdict on P(effect | do(cause)) by (cause, effect), as it fills. Cells not reached in time are absent."""
    cells: dict[Query, list[Pair]] = {}
    for cause in causes:
        reached = affected(diagram, cause)
        for effect in effects:
            if effect != cause:
                # Setting what can't affect it leaves a variable as it is, so those cells share one question.
                cells.setdefault(Query((effect,), (cause,) if effect in reached else ()), []).append((cause, effect))
    table: dict[Pair, Verdict] = {}
    pace = Pace()
    for query, verdict in verdicts(cells, lambda query: Study(diagram, data, query), budget.start()):
        table |= dict.fromkeys(cells[query], verdict)
        if pace.due():
            yield dict(table)
    yield table


def affected(diagram: Diagram, cause: str) -> frozenset[str]:
    graph = diagram.graph
    return frozenset(graph.names_of(graph.descendants(graph.set_of([cause]))))
