"""Read one probability from one dataset by the three rules and a change of population, with no sum.

Every named criterion is a sum over a few such readings. A route first takes on the dataset's randomisation, then its
population and sampling, and gives up the question's own actions last, because an action only ever blocks paths.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from causal_core.diagram import Names
from causal_core.formula.tree import Term
from causal_core.graph import Graph, NodeSet
from causal_core.separation.independence import Independence
from causal_core.separation.reach import waves
from causal_core.steps import Rule, Step
from causal_core.study import Study


class Sought(NamedTuple):
    """A term on node sets. `given` holds the indicators that it is selected on too."""

    outcomes: NodeSet
    do: NodeSet
    given: NodeSet


class Source(NamedTuple):
    """A dataset on node sets. `fixed` holds its strata and indicators, and `differing` what differs where it is."""

    position: int
    measured: NodeSet
    do: NodeSet
    fixed: NodeSet
    covered: NodeSet
    differing: NodeSet


class Reading(NamedTuple):
    """Each of `moves` is a rule and the term that it leads to. `touched` holds the nodes that the tests reached."""

    sought: Sought
    source: Source
    moves: list[tuple[Rule, Sought]]
    touched: NodeSet


class Reader:
    """Finds routes in one study. `sources` lists its datasets, those that need the fewest assumptions first."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.graph = graph = study.diagram.graph
        self.indicators = graph.set_of(study.diagram.indicators)
        query = study.query
        self.asked = Sought(
            graph.set_of(query.outcomes), graph.set_of(query.do), graph.set_of((*query.given, *query.selected))
        )
        self.sources = sorted(map(self._source, study.datasets), key=self._distance)
        self._cuts = {0: graph}

    def _source(self, position: int) -> Source:
        dataset, set_of = self.study.data[position], self.graph.set_of
        measured, do, strata = set_of(dataset.measured), set_of(dataset.do), set_of(dataset.given)
        differing = 0 if dataset.population is None else set_of(self.study.diagram.differences[dataset.population])
        return Source(position, measured, do, strata | set_of(dataset.selected), measured | do | strata, differing)

    def _distance(self, source: Source) -> tuple[bool, bool, bool]:
        return (
            bool(source.differing),
            source.fixed != self.asked.given & self.indicators,
            bool(source.do & ~self.asked.do),
        )

    def under(self, do: NodeSet) -> Graph:
        """The graph with the links into `do` cut."""
        if (graph := self._cuts.get(do)) is None:
            graph = self._cuts[do] = self.graph.cut(into=do)
        return graph

    def roll(self, outcomes: NodeSet, do: NodeSet, given: NodeSet) -> tuple[NodeSet, NodeSet]:
        """The nodes whose value bears on P(outcomes | do, given), and the nodes whose mechanism does."""
        given |= do
        tails = heads = 0
        for by_tail, by_head in waves(self.under(do), outcomes, given, given):
            tails |= by_tail
            heads |= by_head
        return tails | heads, tails & ~given | heads & given

    def read(self, sought: Sought) -> Reading | None:
        """A route to the first dataset that has one."""
        for source in self.sources:
            if reading := self.read_from(sought, source):
                return reading
        return None

    def read_from(self, sought: Sought, source: Source) -> Reading | None:
        outcomes, do, given = sought
        if outcomes & ~source.measured:
            return None
        moves: list[tuple[Rule, Sought]] = []
        touched = 0

        def move(rule: Rule, new_do: NodeSet, new_given: NodeSet) -> None:
            nonlocal do, given
            if new_do != do or new_given != given:
                do, given = new_do, new_given
                moves.append((rule, Sought(outcomes, do, given)))

        if do & ~source.do:
            move(Rule.ACTION, do & (source.do | self.graph.ancestors(outcomes | given)), given)
        if source.do & ~do:
            touched, mechanisms = self.roll(outcomes, do, given)
            if mechanisms & source.do:
                return None
            move(Rule.EXCHANGE, do | given & source.do, given & ~source.do)
            move(Rule.ACTION, do | source.do, given)
        kept = given & (source.covered | source.fixed)
        wanted = kept | source.fixed & ~do
        if wanted != kept or given != kept or source.differing:
            values, mechanisms = self.roll(outcomes, do, kept)
            if values & (given | wanted) & ~kept or mechanisms & source.differing:
                return None
            touched |= values
            move(Rule.OBSERVATION, do, kept)
            move(Rule.OBSERVATION, do, wanted)
        if self.study.data[source.position].population is not None:
            moves.append((Rule.TRANSPORT, Sought(outcomes, do, given)))
        if surplus := do & ~source.do:
            observed = surplus & source.covered
            values, mechanisms = self.roll(outcomes, source.do, given | observed)
            if mechanisms & surplus:
                return None
            touched |= values
            move(Rule.ACTION, source.do | observed, given)
            move(Rule.EXCHANGE, source.do, given | observed)
        return Reading(sought, source, moves, touched)

    def names(self, nodes: NodeSet) -> Names:
        """The question's variables come first, in its order, as in P(y | x, z)."""
        if not nodes & (nodes - 1):
            return (self.graph.names[nodes.bit_length() - 1],) if nodes else ()
        query, index = self.study.query, self.graph.index
        first = [name for name in (*query.variables, *query.selected) if nodes >> index[name] & 1]
        return (*first, *sorted(self.graph.names_of(nodes & ~self.graph.set_of(first))))

    def term(self, sought: Sought, population: str | None = None) -> Term:
        outcomes, do, given = sought
        names, indicators = self.names, self.indicators
        return Term(names(outcomes), names(do), names(given & ~indicators), names(given & indicators), population)

    def steps(self, reading: Reading) -> Iterator[Step]:
        """The route as steps, the last of which reads the dataset."""
        dataset = self.study.data[reading.source.position]
        before, term = reading.sought, self.term(reading.sought)
        for rule, after in reading.moves:
            result = self.term(after, dataset.population if rule is Rule.TRANSPORT else term.population)
            yield Step(rule, term, result, self.independence(rule, before, after, dataset.population))
            before, term = after, result
        yield Step(Rule.READ, term, Term.read(reading.source.position, dataset, term.outcomes, term.given))

    def independence(self, rule: Rule, before: Sought, after: Sought, population: str | None = None) -> Independence:
        """What the rule needs for the move between two terms."""
        names = self.names
        do, given = before.do & after.do, before.given & after.given
        changed = before.do ^ after.do | before.given ^ after.given
        right = names(changed)
        cut_into, cut_out_of = do, changed if rule is Rule.EXCHANGE else 0
        if rule is Rule.ACTION:
            cut_into |= changed & ~self.graph.ancestors(given, ~do)
        elif rule is Rule.TRANSPORT and population is not None:
            right = (self.study.diagram.squares[population],)
        return Independence(names(before.outcomes), right, names(do | given), names(cut_into), names(cut_out_of))
