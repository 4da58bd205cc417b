"""Joint distributions that no dataset has, built one variable at a time from conditionals that datasets do have.

This is the chain rule, P(a, b) = P(a) P(b | a), with each factor read from any dataset that do-calculus makes it equal
to. The literature has no one name for it; here it is gluing.

Each variable that joins is a condition for the later ones, and can bar them. So several orders are tried.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice, permutations

from causal_core.calculus.problem import Problem
from causal_core.calculus.terms import Prob
from causal_core.graph import NodeSet, members
from causal_core.identify.search.kernels import Kernel
from causal_core.limits import Deadline

_MOST_PAIRS = 12


def glued(problem: Problem, deadline: Deadline) -> list[Kernel]:
    """Parts of each dataset's joint, extended by variables whose distribution given them another dataset supplies."""
    kernels: dict[Prob, Kernel] = {}
    for source, (first, *stages) in _orders(problem):
        chunks = (first, *_additions(problem, source.about(first), stages, deadline))
        if sum(chunks) & ~source.outcomes:
            kernels.setdefault(source.about(sum(chunks)), Kernel(source.about(sum(chunks)), chunks))
    return list(kernels.values())


def reweighted(problem: Problem, term: Prob, deadline: Deadline) -> Iterator[Kernel]:
    """Joints under the term's own actions and conditions that hold its outcomes.

    The term is then one sum of products. Adjustment and transport formulas are the simplest of this kind.
    """
    useful = problem.upstream(term.outcomes | term.given | problem.conditions)
    for stages in dict.fromkeys(tuple(stage & useful for stage in stages) for _, stages in _orders(problem)):
        chunks, known = [], 0
        for added in _additions(problem, term.about(0), stages, deadline):
            chunks.append(added)
            known |= added
            rest = term.outcomes & ~known
            if not rest or problem.gives(term.about(rest, known)):
                yield Kernel(term.about(known | rest), (*chunks, rest))
                break


def _orders(problem: Problem) -> Iterator[tuple[Prob, tuple[NodeSet, ...]]]:
    """A dataset to start from, and the variables to try in turn: all of its own, or those it shares with another."""
    always = (gaps.pattern(0) for gaps in problem.gaps.values())
    sources = list(dict.fromkeys((*always, *problem.sources.values())))
    for source in sources:
        yield source, (source.outcomes, problem.measured)
    overlaps = (
        (source, (shared, other.outcomes, problem.measured))
        for source, other in permutations(sources, 2)
        if (shared := source.outcomes & (other.outcomes | other.do | other.given)) not in (0, source.outcomes)
    )
    yield from islice(overlaps, _MOST_PAIRS)


def _additions(problem: Problem, joint: Prob, stages: Iterable[NodeSet], deadline: Deadline) -> Iterator[NodeSet]:
    """The variables that can join the outcomes, in turn."""
    known, refused = joint.outcomes, 0  # Nothing is worth asking twice until more is known.
    for allowed in dict.fromkeys(stages):
        before = -1
        while known != before:
            before = known
            for v in members(allowed & ~(known | refused | joint.do | joint.given)):
                if deadline.passed:
                    return
                if problem.gives(joint.about(1 << v, known)):
                    known, refused = known | 1 << v, 0
                    yield 1 << v
                else:
                    refused |= 1 << v
