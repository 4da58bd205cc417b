"""Formulas of the form Σz P(y | do(x), z) P(z | do(x)), with each factor read from a dataset.

Back-door and selection back-door adjustment, recovery with external data, generalising a trial, transport and
adjustment within a surrogate experiment all have this form. They differ in where the two factors come from.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from causal_core.criteria.reading import Reader, Reading, Sought, Source
from causal_core.formula.tree import product, summed
from causal_core.graph import NodeSet, members
from causal_core.separation.reach import connected
from causal_core.steps import Rule, Step


class Reweighting(NamedTuple):
    """`within` reads the answer in each level of `over`. `weights` reads those levels' shares, in one or two parts."""

    sought: Sought
    over: NodeSet
    within: Reading
    weights: tuple[Reading, ...]

    def steps(self, reader: Reader) -> Iterator[Step]:
        weight = reader.term(self.sought._replace(outcomes=self.over))
        body = product((reader.term(self.within.sought), weight))
        yield Step(Rule.TOTAL_PROBABILITY, reader.term(self.sought), summed(weight.outcomes, body))
        yield from reader.steps(self.within)
        if len(self.weights) > 1:
            yield Step(Rule.CHAIN, weight, product(reader.term(part.sought) for part in self.weights))
        for part in self.weights:
            yield from reader.steps(part)


def reweightings(reader: Reader, sought: Sought) -> Iterator[Reweighting]:
    """One reweighting over a minimal set for each dataset and each way to get weights. It may miss some."""
    outcomes, do, given = sought
    graph = reader.graph
    later = graph.descendants(do)
    pools: list[NodeSet] = []
    for source in reader.sources:
        if outcomes & ~source.measured:
            continue
        pools = pools or [_weighable(reader, sought, other) & ~later for other in reader.sources]
        candidates = source.covered & graph.ancestors(outcomes | do | given | source.fixed) & ~(outcomes | do | given)
        choices = [pool & candidates for pool in pools]
        if source.fixed or source.differing or source.do:
            # Only a sample, a population or an experiment can call for variables that the treatment affects.
            choices += [other.measured & candidates for other in reader.sources if other is not source]
        for pool in dict.fromkeys(choices):
            if pool and (found := _over_part_of(reader, sought, source, pool)):
                yield found


def reweighting_over(reader: Reader, sought: Sought, over: NodeSet) -> Reweighting | None:
    """The reweighting over exactly this set, if both factors can be read."""
    within = reader.read(sought._replace(given=sought.given | over))
    return within and _weighted(reader, sought, over, within)


def _weighable(reader: Reader, sought: Sought, source: Source) -> NodeSet:
    """The variables whose distribution in the dataset may be the target's."""
    spoiled = reader.graph.descendants(source.differing | source.do)
    if biasing := source.fixed & ~sought.given & ~sought.do:
        spoiled |= connected(reader.under(sought.do), biasing, sought.given | sought.do)
    return source.measured & ~spoiled


def _over_part_of(reader: Reader, sought: Sought, source: Source, pool: NodeSet) -> Reweighting | None:
    outcomes, do, given = sought
    within = reader.read_from(Sought(outcomes, do, given | pool), source)
    if within is None:
        return None
    # Among ancestors, a subset separates only if the whole does. What no test reached plays no part.
    over = pool
    if pool & ~within.touched and (
        nearer := reader.read_from(Sought(outcomes, do, given | pool & within.touched), source)
    ):
        over, within = pool & within.touched, nearer
    for v in members(over):
        fewer = over & ~(1 << v)
        if fewer and (reading := reader.read_from(Sought(outcomes, do, given | fewer), source)):
            over, within = fewer, reading
    return _weighted(reader, sought, over, within) if over else None


def _weighted(reader: Reader, sought: Sought, over: NodeSet, within: Reading) -> Reweighting | None:
    parts = read_weights(reader, sought._replace(outcomes=over))
    return Reweighting(sought, over, within, parts) if parts else None


def read_weights(reader: Reader, weights: Sought) -> tuple[Reading, ...]:
    """P(z | do(x)) read whole, or as the part after treatment given the part before. Empty if it can't be read."""
    if whole := reader.read(weights):
        return (whole,)
    over, do, given = weights
    later = over & reader.graph.descendants(do)
    if later in (0, over):
        return ()
    after = reader.read(Sought(later, do, given | over & ~later))
    before = after and reader.read(Sought(over & ~later, do, given))
    return (after, before) if after and before else ()
