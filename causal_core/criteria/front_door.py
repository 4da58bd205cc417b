"""The front-door criterion: the effect of X on mediators, times the mediators' effect on Y adjusted for X."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from causal_core.criteria.reading import Reader, Reading, Sought
from causal_core.criteria.reweighting import Reweighting, reweighting_over
from causal_core.formula.tree import product, summed
from causal_core.graph import Graph, NodeSet, members
from causal_core.separation.reach import connected, separated
from causal_core.steps import Rule, Step


class FrontDoor(NamedTuple):
    mediators: NodeSet
    first: Reading
    second: Reweighting

    def steps(self, reader: Reader) -> Iterator[Step]:
        outcomes, do, given = reader.asked
        observing = Sought(outcomes, do, given | self.mediators)
        setting = Sought(outcomes, do | self.mediators, given)
        body = product((reader.term(self.first.sought), reader.term(observing)))
        yield Step(Rule.TOTAL_PROBABILITY, reader.term(reader.asked), summed(reader.names(self.mediators), body))
        yield from reader.steps(self.first)
        for rule, before, after in ((Rule.EXCHANGE, observing, setting), (Rule.ACTION, setting, self.second.sought)):
            yield Step(rule, reader.term(before), reader.term(after), reader.independence(rule, before, after))
        yield from self.second.steps(reader)


def front_doors(reader: Reader) -> Iterator[FrontDoor]:
    """A front door for each set of variables that is measured beside the outcome and holds one."""
    outcomes = reader.asked.outcomes
    for pool in dict.fromkeys(source.covered for source in reader.sources if not outcomes & ~source.measured):
        mediators = front_door_set(reader.graph, reader.asked, pool)
        if mediators and (door := front_door_through(reader, mediators)):
            yield door


def front_door_through(reader: Reader, mediators: NodeSet) -> FrontDoor | None:
    """The derivation through these mediators, if the rules allow it and the datasets hold its factors."""
    outcomes, do, given = reader.asked
    if reader.roll(outcomes, do, given | mediators)[1] & mediators or reader.roll(outcomes, mediators, given)[1] & do:
        return None
    first = reader.read(Sought(mediators, do, given))
    second = first and reweighting_over(reader, Sought(outcomes, mediators, given), do)
    return FrontDoor(mediators, first, second) if first and second else None


def front_door_set(graph: Graph, asked: Sought, pool: NodeSet) -> NodeSet:
    """A set within `pool` that meets the criterion and has no member to spare, or the empty set if there is none.

    Candidates with an open back door are struck off until none has one. Each set that meets the criterion lies within
    what is left, so one exists only if that intercepts every causal path.
    """
    outcomes, do, given = asked
    mediators = pool & graph.ancestors(outcomes) & ~(outcomes | do | given)
    if not _intercepts(graph, asked, mediators):
        return 0
    mediators &= ~connected(graph.cut(out_of=do), do, given)
    while _intercepts(graph, asked, mediators):
        confounded = mediators & connected(graph.cut(out_of=mediators), outcomes, do | given)
        if not confounded:
            return _minimal(graph, asked, mediators)
        mediators &= ~confounded
    return 0


def _intercepts(graph: Graph, asked: Sought, mediators: NodeSet) -> bool:
    return not graph.descendants(asked.do, ~mediators) & asked.outcomes


def _minimal(graph: Graph, asked: Sought, mediators: NodeSet) -> NodeSet:
    outcomes, do, given = asked

    def suffices(fewer: NodeSet) -> bool:
        return _intercepts(graph, asked, fewer) and separated(graph.cut(out_of=fewer), fewer, outcomes, do | given)

    nearest = mediators & connected(graph, outcomes, mediators | do | given)
    if nearest != mediators and suffices(nearest):
        mediators = nearest
    size = None
    while size != (size := mediators.bit_count()):
        for v in members(mediators):
            if suffices(mediators & ~(1 << v)):
                mediators &= ~(1 << v)
    return mediators
