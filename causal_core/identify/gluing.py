"""Joint distributions that no dataset has, built one variable at a time from conditionals that datasets do have."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.graph import NodeSet, members
from causal_core.identify.calculus import Prob
from causal_core.identify.kernels import Kernel
from causal_core.identify.problem import Problem
from causal_core.limits import Deadline


def glued(problem: Problem, deadline: Deadline) -> Iterator[Kernel]:
    """Each dataset's joint, extended by the variables whose distribution given it another dataset supplies."""
    for source in dict.fromkeys(problem.sources.values()):
        chunks = [source.outcomes, *_additions(problem, source, problem.measured, deadline)]
        if len(chunks) > 1:
            yield Kernel(source.about(sum(chunks)), tuple(chunks))


def reweighted(problem: Problem, term: Prob, deadline: Deadline) -> Iterator[Kernel]:
    """Joints under the term's own actions and conditions that hold its outcomes, one from each dataset as a start.

    The term is then one sum of products. Adjustment and transport formulas are the simplest of this kind.
    """
    useful = problem.measured & problem.calculus.causes(term.outcomes | term.given | problem.conditions, 0)
    for first in dict.fromkeys(source.outcomes & useful for source in problem.sources.values()):
        if kernel := _grown_to(problem, term, (first, useful), deadline):
            yield kernel


def _grown_to(problem: Problem, term: Prob, stages: tuple[NodeSet, ...], deadline: Deadline) -> Kernel | None:
    chunks, known = [], 0
    for allowed in dict.fromkeys(stages):
        for added in _additions(problem, term.about(known), allowed, deadline):
            chunks.append(added)
            known |= added
            rest = term.outcomes & ~known
            if not rest or problem.reading(problem.calculus.essence(term.about(rest, known))):
                return Kernel(term.about(known | rest), (*chunks, rest))
    return None


def _additions(problem: Problem, joint: Prob, allowed: NodeSet, deadline: Deadline) -> Iterator[NodeSet]:
    """The variables that can join the outcomes, in turn."""
    known, before = joint.outcomes, -1
    while known != before:
        before = known
        for v in members(allowed & ~(known | joint.do | joint.given)):
            if deadline.passed:
                return
            if problem.reading(problem.calculus.essence(joint.about(1 << v, known))):
                known |= 1 << v
                yield 1 << v
