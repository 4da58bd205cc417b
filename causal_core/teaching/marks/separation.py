"""Marking what a student says about d-separation."""

from __future__ import annotations

from causal_core.annotations import Attempt
from causal_core.separation.reasons import ExplainedPath
from causal_core.separation.separators import d_separation
from causal_core.teaching.marks.values import ExerciseProblem, Mark
from causal_core.teaching.setting import offered_paths
from causal_core.vocabulary import Vocabulary


def mark_independence(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    claim = problem.claim
    found = d_separation(problem.study.diagram, claim.left, claim.right, claim.given).witness
    right = attempt.yes == (found is None)
    mistakes = () if right else (f"Said that they are {'' if attempt.yes else 'not '}independent",)
    if found is None:
        return Mark(right, "They are independent: every path between them is blocked.", mistakes)
    reason = f"They needn’t be independent, because of the path {_explained(found, problem.vocabulary)}"
    return Mark(right, reason, mistakes, nodes=found.path.nodes, links=found.path.links)


def _explained(found: ExplainedPath, vocabulary: Vocabulary) -> str:
    return f"{found.path.written(vocabulary.label)}. {vocabulary.worded(found.wording)}"


def mark_paths(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    paths = offered_paths(problem.study.diagram, problem.claim)
    wrong = [found for found in paths if found.is_open != (str(found.path) in attempt.names)]
    if not wrong:
        return Mark(True, "Those are the open paths." if attempt.names else "Every path is blocked.")
    mistakes = tuple(f"Took {found.path} for {'blocked' if found.is_open else 'open'}" for found in wrong)
    first = wrong[0].path
    reason = f"{len(paths) - len(wrong)} of {len(paths)} are right."
    details = tuple(_explained(found, problem.vocabulary) for found in wrong)
    return Mark(False, reason, mistakes, details, nodes=first.nodes, links=first.links)
