"""Reducing a question with the treatment at two levels to ordinary ones.

Keep some ancestors W of the outcomes, and take them and the outcomes in causal order. By the chain rule the question is

    Σ Π P(v | the kept nodes before v)

in the world where some mechanisms meet x and others x*. If no district ties the two kinds together, each factor depends
on one level only, and so equals an ordinary term at that level (Shpitser and Pearl, 2009; Shpitser, 2013). These terms
go back to the solver, so they may come from any mix of datasets.

With W a back-door set this is Σ P(y | x, w) P(w | x*) for the effect on the treated. With W the mediators and their
confounders it is the mediation formula of Pearl (2001).

A condition that the treatment affects can tie the two kinds together. It then joins the outcomes, and the result is
rescaled (Malinsky, Shpitser and Richardson, 2019).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from causal_core.calculus.crossing import Crossing
from causal_core.calculus.problem import Problem
from causal_core.calculus.terms import Prob
from causal_core.graph import NodeSet, members, neighbours
from causal_core.separation.reach import separated


class Part(NamedTuple):
    """An ordinary term, with the treatments in `baseline` at x*, and any others at x."""

    term: Prob
    baseline: NodeSet = 0


class Reduction(Struct, frozen=True):
    """A "chain" is the product of the `parts`, effects first, summed over all their outcomes but the question's.

    A "rescaled" one keeps the responding conditions too. The parts of a "subtraction" are those of `Subtraction`.
    """

    parts: tuple[Part, ...]
    kind: Literal["chain", "rescaled", "subtraction"] = "chain"


def find_reduction(problem: Problem, crossing: Crossing, derivable: Callable[[Prob], bool]) -> Reduction | None:
    if found := next(_reductions(problem, crossing, _choices(problem, crossing), derivable), None):
        return found
    if crossing.responding and not crossing.responding & problem.calculus.indicators:
        joint = find_reduction(problem, crossing.joint, derivable)
        return joint and Reduction(joint.parts, "rescaled")
    return None


def adjusted_reductions(problem: Problem, crossing: Crossing, derivable: Callable[[Prob], bool]) -> Iterator[Reduction]:
    """Those that keep the treatment's confounders too, so that their parts need no adjusting of their own."""
    calculus, treatments = problem.calculus, crossing.treatments
    back_doors, later = calculus.graph.cut(out_of=treatments), calculus.graph.descendants(treatments)

    def suffices(kept: NodeSet) -> bool:
        effects, held = crossing.diagonal.outcomes | kept & later, crossing.given | kept & ~later
        return separated(back_doors, treatments, effects, held) and not crossing.recanting_district(calculus, kept)

    widest = _measured_ancestors(problem, crossing) & ~(0 if crossing.mediators else later)
    choices = (_pruned(crossing, widest, suffices), widest)
    return _reductions(problem, crossing, ((kept, True) for kept in choices), derivable)


def subtraction(crossing: Crossing) -> Reduction | None:
    """With two levels, P(y | do(x)) = P(y | x) P(x) + P(Y(x) = y | x*) P(x*). None for other questions."""
    seen, treatment, given = crossing.diagonal, crossing.treatments, crossing.given
    if not crossing.binary or crossing.mediators or crossing.responding or treatment.bit_count() > 1:
        return None
    terms = Prob(seen.outcomes, treatment, given), seen, Prob(treatment, 0, given)
    return Reduction(tuple(Part(term) for term in terms), "subtraction")


def _reductions(
    problem: Problem, crossing: Crossing, choices: Iterable[tuple[NodeSet, bool]], derivable: Callable[[Prob], bool]
) -> Iterator[Reduction]:
    tried = set()
    for kept, merged in choices:
        if (parts := tuple(_parts(problem, crossing, kept, merged))[::-1]) not in tried:
            tried.add(parts)
            if all(_is_ordinary(problem, crossing, part) and derivable(part.term) for part in parts):
                yield Reduction(parts)


def _is_ordinary(problem: Problem, crossing: Crossing, part: Part) -> bool:
    """Whether each treatment is met only at the level that the part has it at."""
    if not part.baseline:
        return True
    own, parents = problem.calculus.essence(part.term).mechanisms, problem.calculus.graph.parents
    at_level, at_baseline = (
        neighbours(parents, own & crossing.at_level),
        own | neighbours(parents, own & crossing.at_baseline),
    )
    return not (at_level & part.baseline or at_baseline & crossing.treatments & ~part.baseline)


def _choices(problem: Problem, crossing: Crossing) -> Iterator[tuple[NodeSet, bool]]:
    """Sets to keep: a few with no member to spare, and then all that is measured, with one part for each variable."""
    calculus, widest = problem.calculus, _measured_ancestors(problem, crossing)
    # A district that meets both levels may be screened off by a condition, or meet each in another treatment.
    lenient = crossing.responding or crossing.treatments.bit_count() > 1
    if lenient or not crossing.recanting_district(calculus, 0):
        yield 0, True
    # Among the treated, a back-door set gives the plainest formula.
    earlier = widest if crossing.mediators else widest & ~calculus.graph.descendants(crossing.treatments)
    for pool in dict.fromkeys((earlier, widest, *(widest & source.outcomes for source in problem.sources.values()))):
        if not crossing.recanting_district(calculus, pool):
            for order in (1, -1):
                yield _pruned(crossing, pool, lambda kept: not crossing.recanting_district(calculus, kept), order), True
    if lenient:
        yield earlier, True
    if lenient or not crossing.recanting_district(calculus, widest):
        yield widest, False


def _measured_ancestors(problem: Problem, crossing: Crossing) -> NodeSet:
    goal = crossing.diagonal
    ancestors = problem.calculus.causes(goal.outcomes | goal.given, goal.do)
    return ancestors & problem.measured & ~(goal.outcomes | goal.do | goal.given)


def _pruned(crossing: Crossing, kept: NodeSet, suffices: Callable[[NodeSet], bool], order: int = 1) -> NodeSet:
    """Dropping the earliest first leaves the causes of the outcome, which give the textbook's formula."""
    for v in sorted(members(kept), key=lambda v: (crossing.mediators >> v & 1, order * v)):
        if suffices(kept & ~(1 << v)):
            kept &= ~(1 << v)
    return kept


def _parts(problem: Problem, crossing: Crossing, kept: NodeSet, merged: bool) -> Iterator[Part]:
    """Causes first. All before the treatments' effects is one part, and `merged` joins neighbours of one level."""
    calculus, diagonal = problem.calculus, crossing.diagonal
    kept |= diagonal.outcomes
    later = kept & calculus.graph.descendants(crossing.treatments)
    if not crossing.mediators:
        later &= ~calculus.graph.ancestors(crossing.treatments)

    def mechanisms(block: NodeSet, before: NodeSet) -> NodeSet:
        return calculus.essence(diagonal.about(block, before)).mechanisms

    def part(block: NodeSet, before: NodeSet) -> Part:
        if (own := mechanisms(block, before)) & crossing.at_baseline:
            met = neighbours(calculus.graph.parents, own & crossing.at_level)
            return Part(diagonal.about(block, before), crossing.treatments & ~met or crossing.treatments)
        do = crossing.treatments if block & later or crossing.responding else 0
        return Part(Prob(block, do, crossing.given | before))

    if before := kept & ~later:
        yield part(before, 0)
    block = 0
    for v in members(later):
        together = mechanisms(block | 1 << v, before)
        if block and (not merged or (together & crossing.at_level and together & crossing.at_baseline)):
            yield part(block, before)
            block, before = 0, before | block
        block |= 1 << v
    if block:
        yield part(block, before)
