"""The one checker of steps. It serves the solver's derivations and those that students make by hand."""

from __future__ import annotations

from msgspec import Struct

from causal_core.criteria.pair_step import is_adjustment
from causal_core.diagram import Diagram
from causal_core.formula.tree import Term, terms
from causal_core.identify.narration.counterfactuals import reduces, subtracts
from causal_core.identify.narration.identities import (
    changes_level,
    follows_by_probability,
    splits_into_districts,
    weights_for_selection,
)
from causal_core.readable import Readable
from causal_core.rules import GRAPHICAL_RULES, needed_independence
from causal_core.separation.independence import Independence
from causal_core.separation.path import Path
from causal_core.steps import Rule, Step, roles
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import listed


class Check(Readable, Struct, frozen=True):
    """A refusal has its `reason`. If the `independence` that the step needs fails, `path` is the open path."""

    accepted: bool
    reason: str = ""
    independence: Independence | None = None
    path: Path | None = None

    def __bool__(self) -> bool:
        return self.accepted

    def reason_in(self, vocabulary: Vocabulary) -> str:
        """With the variables of a failed independence by their labels."""
        return _refusal(self.independence, self.path, vocabulary) if self.independence and self.path else self.reason

    def __str__(self) -> str:
        return "It holds." if self.accepted else self.reason


_WHAT_IT_DOES = {
    Rule.OBSERVATION: "Rule 1 adds observations or drops them, and changes nothing else.",
    Rule.EXCHANGE: "Rule 2 turns actions into observations or observations into actions, and changes nothing else.",
    Rule.ACTION: "Rule 3 adds actions or drops them, and changes nothing else.",
    Rule.TRANSPORT: "A change of population moves the term to another population, and changes nothing else.",
}


def check_step(step: Step, study: Study) -> Check:
    """Whether the step holds in every model of the diagram. A rule may change several variables, in either direction.

    A `SIMPLIFY` step rests on the steps before it, so only `replay` can accept one.
    """
    diagram, term, result = study.diagram, step.term, step.result
    for part in (term, *terms(result)):
        if fault := _malformed(part, diagram) or (part.data is not None and unreadable(part, part.data, study)):
            return Check(False, fault)
    if step.rule is Rule.COUNTERFACTUAL:
        holds = reduces(term, result, diagram)
        return Check(
            holds, "" if holds else "Each factor must depend on only the level of the treatment that it names."
        )
    if step.rule is Rule.SUBTRACTION:
        holds = subtracts(term, result, diagram)
        return Check(holds, "" if holds else "This isn’t the subtraction that gives the effect on the treated.")
    if any(part.is_counterfactual for part in (term, *terms(result))):
        return Check(False, "A term with the treatment at two levels must first be split by level.")
    if name := changes_level(term, result):
        return Check(False, f"{name} must stand at the same level throughout a step.")
    if step.rule in GRAPHICAL_RULES:
        return _check_graphical(step, diagram)
    match step.rule:
        case Rule.READ:
            holds = isinstance(result, Term) and result.data is not None and roles(result) == roles(term)
            reason = "Reading from a dataset leaves the term as it is."
        case Rule.DISTRICTS:
            holds = splits_into_districts(term, result, diagram)
            reason = "Each factor must be whole districts of the outcomes, with all their direct causes set."
        case Rule.WEIGHTING:
            holds = weights_for_selection(term, result, diagram)
            reason = "The weight must be in proportion to the chance of being selected, and the result rescaled."
        case Rule.ADJUSTMENT:
            holds = is_adjustment(step, study)
            reason = "This isn’t the adjustment formula of a set that meets the adjustment criterion."
        case Rule.SIMPLIFY:
            holds, reason = False, "A simplification can be checked only together with the steps before it."
        case _:
            holds = follows_by_probability(term, result)
            reason = "The two sides aren’t equal by the laws of probability alone."
    return Check(holds, "" if holds else reason)


def _check_graphical(step: Step, diagram: Diagram) -> Check:
    needed = needed_independence(step.rule, step.term, step.result, diagram)
    if needed is None:
        return Check(False, _WHAT_IT_DOES[step.rule])
    for claim in dict.fromkeys((needed, step.independence or needed)):
        if path := claim.witness(diagram):
            return Check(False, _refusal(claim, path), claim, path)
    return Check(True, independence=needed)


def _refusal(claim: Independence, path: Path, vocabulary: Vocabulary = PLAIN) -> str:
    return f"This step needs {claim.labelled(vocabulary)}. But the path {path.written(vocabulary.label)} is open."


def _malformed(term: Term, diagram: Diagram) -> str:
    variables, fixed = (*term.outcomes, *term.do, *term.given), dict(term.levels)
    if not term.outcomes:
        return "A probability needs at least one outcome."
    if unknown := set(variables).difference(diagram.order):
        return f"{min(unknown)} isn’t a variable of the diagram."
    if unknown := {*term.selected, *fixed}.difference(diagram.indicators):
        return f"{min(unknown)} isn’t a sampling indicator."
    if len(set(names := (*variables, *term.selected))) < len(names):
        return f"{next(name for name in names if names.count(name) > 1)} appears twice in one term."
    if term.population is not None and term.population not in diagram.differences:
        return f"“{term.population}” isn’t one of the populations."
    return ""


def unreadable(term: Term, data: int, study: Study) -> str:
    """Why the dataset at position `data` doesn't give the term as it stands. Empty if it does."""
    dataset = study.datasets.get(data)
    if dataset is None:
        return "That dataset is missing or switched off."
    if term.population != dataset.population:
        return "That dataset is from another population."
    if set(term.do) != set(dataset.do):
        return f"That dataset randomised {listed(dataset.do) or 'nothing'}, and the term must set exactly that."
    recording = dataset.recording()
    if set(term.selected).difference(recording) != set(dataset.selected):
        if not dataset.selected:
            return "That dataset doesn’t record who is selected."
        return f"That dataset holds only those selected by {listed(dataset.selected)}, and the term must say just that."
    if strata := [name for name in dataset.given if name not in term.given]:
        return f"That dataset was sampled within levels of {listed(strata)}, so the term must be conditional on that."
    if lacking := [name for name in (*term.outcomes, *term.given) if name not in (*dataset.covered, *recording)]:
        return f"That dataset doesn’t measure {listed(lacking, 'or')}."
    for name, indicator in dataset.missing.items():
        beside = name in term.outcomes and indicator in term.outcomes and (indicator, 1) in term.levels
        if name in (*term.outcomes, *term.given) and indicator not in term.selected and not beside:
            return f"That dataset records {name} only where {indicator} = 1, and the term must say so."
    return ""
