"""The cases in which "impossible" is proved without a counterexample.

Each theorem names the extensions of a study (`Study.extensions`) that its proof covers, and says nothing of a study
that has any other. A question about two levels of the treatment holds an ordinary one, where the two are equal. That is
the problem's goal, so what rules out the goal rules out the question.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from causal_core.answer import Answer, Verdict
from causal_core.calculus.problem import AMONG_TREATED, MEDIATORS, MISSING, Problem
from causal_core.calculus.terms import Prob
from causal_core.diagram import Names
from causal_core.graph import NodeSet, first_node
from causal_core.identify.search.districts import Districts
from causal_core.limits import Deadline
from causal_core.vocabulary import marked
from causal_core.words import few

RECANTING_DISTRICT = "Recanting district"


def impossibility(problem: Problem, deadline: Deadline) -> Answer | None:
    """The answer, if a theorem shows that no formula exists."""
    for theorem in THEOREMS:
        if problem.extensions <= theorem.covers and (reason := theorem.reason(problem, deadline)):
            return Answer.worded(Verdict.IMPOSSIBLE, theorem.name, reason)
    return None


def _unrecorded(problem: Problem, _: Deadline) -> str | None:
    """Relabelling the levels of a variable that no dataset records changes the answer, and none of the data.

    An outcome that is only ever set or sampled on may be a coin with any bias, and no dataset would show it.
    """
    calculus = problem.calculus
    essence, recorded = calculus.essence(problem.goal), 0
    for source in problem.sources.values():
        recorded |= source.outcomes | source.do | source.given
    if unmeasured := essence.outcomes & ~problem.measured:
        reason = f"No dataset measures {_named(problem, unmeasured)}, so the data say nothing about the outcome."
        if fixed := unmeasured & problem.fixed_by_design:
            reason = (
                f"The datasets only fix {_named(problem, fixed)} by design, so none shows how common each level is."
            )
    elif unrecorded := (essence.given | essence.inputs) & ~recorded & ~calculus.indicators:
        reason = f"The answer depends on {_named(problem, unrecorded)}, which no relevant dataset records."
    else:
        return None
    return reason


def _selection_theorem(problem: Problem, _: Deadline) -> str | None:
    """Theorem 1 of Bareinboim, Tian and Pearl (2014)."""
    goal, calculus = problem.goal, problem.calculus
    if goal.do or goal.given & calculus.indicators or len(problem.sources) != 1:
        return None
    (source,) = problem.sources.values()
    if source.do or source.given & ~calculus.indicators:
        return None
    if calculus.essence(goal.about(goal.outcomes, source.given)) == calculus.essence(goal):
        return None
    within = f", even within levels of {_named(problem, goal.given)}" if goal.given else ""
    return (
        f"Who is in the sample is related to {_named(problem, goal.outcomes)}{within}, "
        "and there are no other data that could correct for that."
    )


def _completeness(problem: Problem, deadline: Deadline) -> str | None:
    """The district algorithm finds every formula when each dataset is complete.

    Where it fails on observational data, the district (c-component) that nothing supplies gives a hedge (Shpitser and
    Pearl, 2006). `kernels.narrowed` makes that test.

    Other data are no better than complete ones, in the special models where selection, and whether a value
    is recorded, are tosses of coins. So if the algorithm fails on those, the question is impossible too.
    """
    calculus, goal = problem.calculus, problem.goal
    coins = problem.named & calculus.indicators
    variables = problem.named & ~coins
    if coins:
        calculus = calculus.without(coins)
    complete = {
        index: Prob(variables & ~source.do, source.do, 0, source.population)
        for index, source in problem.sources.items()
    }
    question = Prob(goal.outcomes, goal.do, goal.given & ~coins)
    completed = Problem(calculus, question, complete)
    district = Districts(completed, deadline).unsupplied(question)
    if district is None:
        return None
    partial = any(source.given or variables & ~(source.outcomes | source.do) for source in problem.sources.values())
    reason = _why_unsupplied(completed, district)
    if problem.gaps and len(problem.sources) == 1 and not problem.conditions:
        reason += " It would not help if no value were missing."
    elif partial:
        reason += " It would not help if these datasets were unselected, and each measured what the others do."
    return reason


def _recanting_witness(problem: Problem, _: Deadline) -> str | None:
    """The answer then depends on how one unit's responses to x and x* go together (Avin, Shpitser and Pearl, 2005)."""
    crossing = problem.crossing
    if crossing is None or not crossing.witnesses:
        return None
    graph = problem.calculus.graph
    (witness,) = graph.names_of(first_node(crossing.witnesses))
    treatments, mediators = (
        tuple(map(marked, graph.names_of(nodes))) for nodes in (crossing.treatments, crossing.mediators)
    )
    latent = witness in problem.calculus.diagram.latent
    return " ".join(witness_words(marked(witness), treatments, mediators, latent=latent))


def witness_words(witness: str, treatments: Names, mediators: Names, *, latent: bool) -> tuple[str, str]:
    """Why it stands in the way, and what to ask instead."""
    if not mediators:
        return (
            f"{witness} is affected by one of {few(treatments)}, and affects both another and the outcome. So it would "
            "be needed as it was and as it would have been, at once. No study, not even an experiment, can show that.",
            "Ask for the total effect, or for the effect on the treated of one treatment.",
        )
    return (
        f"{witness} carries the effect of {few(treatments)} both through {few(mediators)} and around "
        f"{'them' if mediators[1:] else 'it'}, so it would have to answer to two levels of the "
        "treatment at once. No study, not even an experiment, can show that.",
        f"{'Ask' if latent else f'Count {witness} among the mediators, or ask'} for the controlled direct effect.",
    )


def _recanting_district(problem: Problem, _: Deadline) -> str | None:
    """A district that meets both levels has no formula (Shpitser and Pearl, 2009; Shpitser, 2013).

    Among the treated, the proof needs a treatment with three levels.
    """
    crossing, calculus = problem.crossing, problem.calculus
    if crossing is None or crossing.binary or crossing.given or crossing.treatments.bit_count() > 1:
        return None
    if coins := problem.named & calculus.indicators:
        calculus = calculus.without(coins)
        crossing = crossing.on(calculus.graph)
    district = crossing.recanting_district(calculus, problem.named & ~coins)
    if not district:
        return None
    one, other = (_named(problem, district & side) for side in (crossing.at_baseline, crossing.at_level))
    if unrecorded := district & crossing.mediators & ~problem.named:
        return f"No dataset records {_named(problem, unrecorded)}, so the indirect paths can’t be told from the direct."
    if crossing.mediators:
        return (
            f"Causes that no dataset records tie {one}, on the indirect paths, to {other}, on the direct ones. "
            "Randomising the treatment doesn’t remove them, and randomising the mediator too answers another question."
        )
    return (
        f"Causes that no dataset records tie {one} to {other}, which it affects directly. So those who take the "
        "treatment may respond unlike the others, and an experiment doesn’t show who would have taken it."
    )


class Theorem(NamedTuple):
    """`reason` gives it in a sentence where the theorem applies."""

    name: str
    reason: Callable[[Problem, Deadline], str | None]
    covers: frozenset[str] = frozenset()


_ANY_STUDY = frozenset({MISSING, AMONG_TREATED, MEDIATORS})

THEOREMS = (
    Theorem("Recanting witness", _recanting_witness, _ANY_STUDY),
    Theorem("Unrecorded variable", _unrecorded, _ANY_STUDY),
    Theorem("Selection theorem", _selection_theorem, frozenset({AMONG_TREATED})),
    Theorem("Completeness of the district algorithm", _completeness, _ANY_STUDY),
    Theorem(RECANTING_DISTRICT, _recanting_district, _ANY_STUDY),
)


def _why_unsupplied(problem: Problem, district: Prob) -> str:
    calculus = problem.calculus
    mechanisms, causes = calculus.essence(district).mechanisms, district.do
    obstacles: dict[str, None] = {}
    for source in problem.sources.values():
        if overridden := mechanisms & source.do:
            obstacles[f"an experiment that sets {_named(problem, overridden)} hides how it arises naturally"] = None
        elif mechanisms & calculus.differing[source.population]:
            obstacles[f"this may work differently in “{source.population}”"] = None
        else:
            obstacles["common causes that it doesn’t record could produce the same pattern"] = None
    outcomes, several = _named(problem, district.outcomes), district.outcomes.bit_count() > 1
    if causes:
        needed = f"how {outcomes} {'respond' if several else 'responds'} to {_named(problem, causes)}"
    else:
        needed = f"how {outcomes} {'are' if several else 'is'} distributed"
    return f"The answer depends on {needed}, and no dataset shows that: {'; '.join(obstacles)}."


def _named(problem: Problem, nodes: NodeSet) -> str:
    return few(map(marked, problem.calculus.graph.names_of(nodes)))
