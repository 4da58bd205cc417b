"""What to call the method behind a derivation that no named criterion gave, with the reason in a sentence."""

from __future__ import annotations

from causal_core.data import Effect
from causal_core.diagram import Names
from causal_core.formula.tree import Term, terms
from causal_core.identify.narration.shortening import Derivation
from causal_core.identify.search.chains import Chain
from causal_core.identify.search.reduction import Reduction
from causal_core.identify.search.saturation import Saturation
from causal_core.steps import Rule
from causal_core.vocabulary import marked
from causal_core.words import few


def method_and_reason(derivation: Derivation) -> tuple[str, str]:
    proof, finding = derivation.proof, derivation.finding
    if isinstance(finding, Saturation):
        return "Do-calculus search", "No standard recipe applies, but a search through the rules found a formula."
    if proof.uses(Rule.WEIGHTING):
        return "Selection weights", "Selected and unselected data together show how likely each unit is to be selected."
    read = set(terms(derivation.formula))
    if any(term.levels for term in read):
        return (
            "Weighting for missing values",
            "The data show how likely each unit is to be recorded in full, so complete cases are weighted by the "
            "inverse of that chance.",
        )
    if isinstance(finding, Chain) and (named := _of_chain(derivation, read)):
        return named
    if not proof.uses(Rule.DISTRICTS) and len({term.data for term in read}) > 1:
        return (
            "Chaining datasets",
            "Each dataset gives some links of a chain of probabilities that leads to the answer.",
        )
    if not proof.uses(Rule.DISTRICTS) and proof.problem.gaps:
        return _IN_TURN
    return "District algorithm", "The question splits into smaller parts, and the data give each of them."


_IN_TURN = (
    "Recovery in turn",
    "Each variable is worked out given others, among the units for which they are all recorded.",
)


def _of_chain(derivation: Derivation, read: set[Term]) -> tuple[str, str] | None:
    problem = derivation.proof.problem
    goal, graph = problem.goal, problem.calculus.graph
    recording = {graph.set_of(term.selected) & problem.recorded & ~goal.given for term in read}
    indicators = 0
    for each in recording:
        indicators |= each
    covariates = graph.set_of(name for term in read for name in term.outcomes) & ~(goal.outcomes | goal.do)
    later = covariates & graph.descendants(goal.do)
    if later & graph.ancestors(goal.do):
        staying = ", among those still in the study" if indicators else ""
        return (
            "The g-formula",
            f"Each treatment is unconfounded given what came before it, so each step in time is modelled in turn"
            f"{staying}, with the treatments set.",
        )
    if not indicators:
        return None
    if recording == {indicators} and len({term.data for term in read}) == 1:
        return "Complete cases", "Leaving out the units with missing values doesn’t distort this answer."
    deciding = problem.calculus.essence(goal.about(indicators, problem.measured & ~(goal.do | goal.given)))
    if later & (deciding.given | deciding.inputs):
        return (
            "Weighting for drop-out",
            f"Who stays depends on {_named(graph.names_of(later))}, after treatment. Standardising step by step, "
            "as here, is the same as weighting those who stay by the inverse of their chance of staying.",
        )
    partial = sum(covered for gaps in problem.gaps.values() for one, covered in gaps.covers if one & indicators)
    if (deciding.given | deciding.inputs) & partial:
        return _IN_TURN
    return (
        "Missing at random",
        "Within the groups compared, those with recorded values are like the others, and the groups’ shares are taken "
        "from everyone.",
    )


def _named(names: Names) -> str:
    return few(map(marked, names))


def method_of_reduction(reduction: Reduction, query: Term, effect: Effect) -> tuple[str, str]:
    parts, treatment = reduction.parts, _named(query.do)
    if reduction.kind == "subtraction":
        return (
            "Subtraction",
            f"With two levels of {treatment}, the outcome if all were given one level, less the part of those who took "
            "it anyway, leaves that of those who took the other.",
        )
    if any(0 < part.baseline.bit_count() < len(query.do) for part in parts):
        return "Splitting by treatment level", "Each step depends on only one of each treatment’s two levels."
    if query.responding:
        return (
            "Splitting by treatment level",
            f"Each step depends on only one of the treatment’s two levels. Like the outcome, "
            f"{_named(query.responding)} is taken as it would be under the treatment that is set.",
        )
    at_level = any(part.term.do and not part.baseline for part in parts)
    if query.mediators:
        if not any(part.baseline for part in parts):
            return "No indirect path", f"No effect passes through {_named(query.mediators)}, so all of it is direct."
        if len(parts) == 1 or not at_level:
            return (
                "No direct path",
                f"Every causal path runs through {_named(query.mediators)}, so all of it is indirect.",
            )
        return (
            "Mediation formula",
            "The outcome is worked out under one level of the treatment, and averaged over the mediators as they are "
            "under the other.",
        )
    if not any(part.baseline for part in parts):
        return "Same as in everyone", f"Who takes {treatment} says nothing about how they would respond to it."
    if not at_level:
        return "No causal path", "The treatment doesn’t act on the outcome, so setting it changes nothing."
    if len(parts) == 2 and not parts[0].baseline:
        return (
            f"Standardising to the {effect}",
            f"The effect is worked out within groups, and averaged by the groups’ shares among the {effect}.",
        )
    return (
        "Splitting by treatment level",
        "Some steps depend only on the treatment that is set, and the others only on the one that was taken.",
    )
