"""What an answer hangs on: each absent link whose presence would break its formula."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress, filterfalse

from msgspec import Struct

from causal_core.answer import Answer, Verdict
from causal_core.calculus.crossing import Crossing
from causal_core.calculus.terms import Calculus
from causal_core.diagram import Diagram, Link
from causal_core.formula.tree import Formula, Term, terms
from causal_core.graph import NodeSet, earlier_than, members
from causal_core.identify.replay import replay
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.listing import Pace, last
from causal_core.planning.oracle import verdicts
from causal_core.readable import Readable
from causal_core.study import Study
from causal_core.timeline import Timeline

# Rounding stays far under this, and a bias that has come down a long path stays over it.
_SAME = 1e-13
_SHARE_FOR_LISTING = 0.5
_LINKS_AT_ONCE = 32


class Assumption(Struct, frozen=True):
    """With `link` added, the formula fails. `verdict` is the question's then: derivable means by another formula."""

    link: Link
    verdict: Verdict = Verdict.UNDECIDED


class Assumptions(Readable, Struct, frozen=True):
    """`unexamined` counts the absent links that there was no time for.

    Unless `exact`, the diagram was too wide for arithmetic, and for some links only the derivation is known to fail.
    """

    breaking: tuple[Assumption, ...] = ()
    unexamined: int = 0
    exact: bool = True

    def links(self, verdict: Verdict) -> tuple[Link, ...]:
        return tuple(assumption.link for assumption in self.breaking if assumption.verdict is verdict)

    def __str__(self) -> str:
        lines = [f"{assumption.link}: {assumption.verdict}" for assumption in self.breaking]
        lines += [f"There was no time for {self.unexamined:,} more."] if self.unexamined else []
        return "\n".join(lines) or "No one added link makes the formula wrong."


def assumptions(
    study: Study, answer: Answer, budget: Budget = DEFAULT_BUDGET, timeline: Timeline | None = None
) -> Assumptions:
    return last(doubting_assumptions(study, answer, budget, timeline))


def doubting_assumptions(
    study: Study, answer: Answer, budget: Budget = DEFAULT_BUDGET, timeline: Timeline | None = None
) -> Iterator[Assumptions]:
    """The list as it grows, for a derivable answer. A link counts as undecided until the solver has been through it.

    An arrow that the `timeline` rules out needs no defence, and is left out.
    """
    from causal_core.models.linear import has_linear_form, wrong_with_each  # These bring numpy, as the results don't.
    from causal_core.tables import TooWideError

    if (formula := answer.formula) is None:
        raise ValueError("Only an answer with a formula hangs on anything.")
    deadline, pace = budget.start(), Pace()
    absent = absent_links(study.diagram, _involved(study, formula))
    waiting = deque(sorted(filterfalse(timeline.rules_out, absent) if timeline else absent, key=_remoteness(study)))
    found: dict[Link, Assumption] = {}
    exact, linear = True, has_linear_form(formula, study)
    while waiting and not deadline.passed:
        # A wide diagram has more absent links than there is time for, and those that are found deserve a verdict.
        listing = deadline.within(deadline.remaining * _SHARE_FOR_LISTING)
        fresh: list[Link] = []
        while waiting and not listing.passed:
            links = [waiting.popleft() for _ in range(min(len(waiting), _LINKS_AT_ONCE if linear else 1))]
            try:
                wrong = wrong_with_each(links, formula, study) if linear else [_breaks(links[0], answer, study)]
            except TooWideError:
                wrong, exact = [True], False
            fresh += compress(links, wrong)
            found |= {link: Assumption(link) for link in compress(links, wrong)}
            if pace.due():
                yield Assumptions(tuple(found.values()), len(waiting), exact)
        for link, verdict in verdicts(fresh, lambda link: with_link(study, link), deadline):
            found[link] = Assumption(link, verdict)
            if pace.due():
                yield Assumptions(tuple(found.values()), len(waiting), exact)
    yield Assumptions(tuple(found.values()), len(waiting), exact)


def absent_links(diagram: Diagram, into: NodeSet) -> Iterator[Link]:
    """Each arrow, arc and population difference that could be added with its arrowheads at nodes of `into`."""
    graph = diagram.graph
    for head in members(into):
        name = graph.names[head]
        others = graph.nodes & ~graph.descendants(1 << head)
        yield from (Link.arrow(tail, name) for tail in graph.names_of(others & ~graph.parents[head]))
        earlier = into & earlier_than(1 << head)
        yield from (Link.arc(other, name) for other in graph.names_of(earlier & ~graph.spouses[head]))
        for population, differing in diagram.populations:
            if name not in differing:
                yield Link.arrow(diagram.squares[population], name)


def with_link(study: Study, link: Link) -> Study:
    diagram, ends = study.diagram, (link.tail, link.head)
    if link.kind == "<->":
        diagram = replace(diagram, arcs=(*diagram.arcs, ends))
    elif link.tail in diagram.graph.names_of(diagram.graph.nodes):
        diagram = replace(diagram, arrows=(*diagram.arrows, ends))
    else:
        populations = (
            (population, (*differing, link.head) if diagram.squares[population] == link.tail else differing)
            for population, differing in diagram.populations
        )
        diagram = replace(diagram, populations=tuple(populations))
    return Study(diagram, study.data, study.query)


def _remoteness(study: Study) -> Callable[[Link], tuple[bool, int]]:
    """Links at the treatment and the outcome come first, as in a review. Effects of selection come last."""
    asked, indicators = {*study.query.outcomes, *study.query.do}, set(study.diagram.indicators)
    return lambda link: (
        link.kind == "->" and link.tail in indicators,
        -len(asked.intersection((link.tail, link.head))),
    )


def _involved(study: Study, formula: Formula) -> NodeSet:
    """The causes of all that the formula and the question name. A link into anything else changes neither."""
    graph = study.diagram.graph
    named = (
        name
        for term in (Term.asked(study.query), *terms(formula))
        for name in (*term.outcomes, *term.do, *term.given, *term.selected)
    )
    return graph.ancestors(graph.set_of(named))


def _breaks(link: Link, answer: Answer, study: Study) -> bool:
    """A derivation can fail while its formula stays right, so the formula itself is then tried on a random model."""
    from causal_core.formula.evaluation import evaluate
    from causal_core.models.model import random_model
    from causal_core.tables import distance

    doubted = with_link(study, link)
    if answer.formula is None or replay(doubted, answer):
        return False
    if study.query.extensions and Crossing.of(Calculus(doubted.diagram), study.query).torn:
        return True
    probability = random_model(doubted.diagram, ternary=0 if study.query.binary else 2).probability
    return distance(evaluate(answer.formula, probability), probability(Term.asked(study.query))) > _SAME
