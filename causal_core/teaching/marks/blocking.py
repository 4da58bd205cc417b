"""Marking a set to adjust for."""

from __future__ import annotations

from causal_core.annotations import Attempt
from causal_core.criteria.adjustment import Adjustment, judge_adjustment
from causal_core.criteria.adjustment_flaws import Flaw
from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.separation.highlights import described_dataset
from causal_core.study import Study
from causal_core.teaching.marks.values import ExerciseProblem, Mark
from causal_core.vocabulary import Vocabulary
from causal_core.words import listed


def mark_set(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    study, names, vocabulary = problem.study, attempt.names, problem.vocabulary
    if not attempt.yes:
        return _mark_none(study, vocabulary)
    mistakes = (f"Adjusted for {listed(sorted(names)) or 'nothing'}",)
    # `judge_adjustment` passes over what the data are conditioned on anyway.
    unfit = dict.fromkeys(study.query.do, "the treatment")
    unfit |= dict.fromkeys(study.diagram.indicators, "a sampling indicator")
    if name := next((name for name in names if name in unfit), None):
        reason = f"{vocabulary.label(name)} is {unfit[name]}, so it can’t be adjusted for."
        return Mark(False, reason, mistakes, nodes=(name,))
    adjustment = judge_adjustment(study, names, described_dataset(study))
    if adjustment.flaw:
        return _showing(False, adjustment.flaw, vocabulary, mistakes)
    if adjustment.formula is None:
        return Mark(
            False, _lack(adjustment, vocabulary), mistakes, nodes=adjustment.unmeasured or adjustment.reweighted
        )
    return Mark(True, "That blocks every biasing path, and leaves the causal ones open.", formula=adjustment.formula)


def _lack(adjustment: Adjustment, vocabulary: Vocabulary) -> str:
    unmeasured, weighted = map(vocabulary.labelled, (adjustment.unmeasured, adjustment.reweighted))
    if adjustment.unmeasured:
        return f"That would block the paths, but the data don’t hold {listed(unmeasured)} with the rest."
    if adjustment.lacks_weights:
        return f"That would block the paths, but no dataset gives {listed(weighted)} without bias."
    return "No dataset holds both the treatment and the outcome."


def _mark_none(study: Study, vocabulary: Vocabulary) -> Mark:
    sets = AdjustmentSets(study)
    if (example := next(sets.minimal(), None)) is not None:
        names = listed(vocabulary.labelled(example))
        reason = f"Adjusting for {names} works." if example else "No adjustment is needed at all."
        return Mark(False, reason, ("Said that no set works",), nodes=example)
    if flaw := sets.flaw(described_dataset(study)):
        return _showing(True, flaw, vocabulary)
    return Mark(True, "Every set that blocks the paths needs data that you don’t have.")


def _showing(right: bool, flaw: Flaw, vocabulary: Vocabulary, mistakes: tuple[str, ...] = ()) -> Mark:
    nodes, links = (flaw.path.nodes, flaw.path.links) if flaw.path else ((), ())
    reason = vocabulary.worded(flaw.wording)
    return Mark(right, reason, mistakes, nodes=tuple(dict.fromkeys((*nodes, *flaw.blamed))), links=links)
