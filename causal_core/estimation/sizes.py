"""How many people each dataset needs, for an interval of a chosen width."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil, sqrt

from causal_core.diagram import Link, Names
from causal_core.estimation.compiling import needs_of
from causal_core.estimation.results import Estimate
from causal_core.formula.tree import Formula
from causal_core.study import Study

_Z_95 = 1.96
_LEAST = 30


def bearing_on(study: Study, formula: Formula) -> tuple[list[Link], Names]:
    """The links and nodes whose strengths and base rates can sway the variance of the formula's estimate."""
    graph = study.diagram.graph
    read = {name for index, own in needs_of(study, formula).items() for name in (*own, *study.data[index].selected)}
    nodes = graph.names_of(graph.ancestors(graph.set_of(read)) | graph.set_of(read))
    return [
        link for link in study.diagram.links if link.head in nodes and (link.kind == "->" or link.tail in nodes)
    ], nodes


def deviations(pilot: Estimate) -> dict[int, float]:
    """For each sampled dataset, the standard error that it would add if it had one person."""
    people = dict(pilot.people)
    variances = pilot.comparisons[0].variances if pilot.comparisons else ()
    return {index: sqrt(variance * count) for index, variance in variances if (count := people[index])}


def sizes_for(width: float, spread: Mapping[int, float]) -> dict[int, int]:
    """The fewest people in all: each dataset's size is in proportion to its deviation (Neyman 1934)."""
    variance = (width / (2 * _Z_95)) ** 2
    return {index: max(ceil(own * sum(spread.values()) / variance), _LEAST) for index, own in spread.items()}
