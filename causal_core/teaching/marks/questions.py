"""Marking what a student says about the study's question: its verdict, the data that it needs, and its formula."""

from __future__ import annotations

from causal_core.annotations import Attempt
from causal_core.answer import Verdict
from causal_core.identify.solver import solve
from causal_core.teaching.marks.values import ExerciseProblem, Mark
from causal_core.teaching.shopping import Choices, chosen, purchase
from causal_core.teaching.worksheet import Worksheet, decoded_moves
from causal_core.words import capitalised, listed


def mark_verdict(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    answer = solve(problem.study)
    why = answer.reason_in(problem.vocabulary)
    if answer.verdict == Verdict.UNDECIDED or answer.if_binary:
        return Mark(None, why)
    answerable = answer.formula is not None
    right, reason = attempt.yes == answerable, f"It {'can' if answerable else 'can’t'} be answered. {why}"
    mistakes = () if right else (f"Said that it {'can' if attempt.yes else 'can’t'} be answered",)
    return Mark(right, reason, mistakes, formula=answer.formula)


def mark_plan(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    bought = purchase(problem.study, attempt.choices, problem.costs, problem.vocabulary)
    mistakes = (_plan_in_short(attempt.choices),)
    if bought.faults:
        return Mark(False, bought.faults[0], mistakes)
    answer = solve(bought.study)
    if answer.formula is not None:
        return Mark(True, "With these data the question can be answered.", formula=answer.formula)
    if answer.verdict == Verdict.UNDECIDED or answer.if_binary:
        return Mark(None, answer.reason_in(problem.vocabulary))
    return Mark(False, "Even with these data, the question can’t be answered.", mistakes)


def _plan_in_short(choices: Choices) -> str:
    randomised = sorted(chosen(choices, "randomise"))
    measured = sorted({name for slot, name in choices if slot != "randomise"})
    trial = f"randomised {listed(randomised)}, and " if randomised else ""
    return capitalised(f"{trial}measured {listed(measured) or 'nothing more'}")


def mark_derivation(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    moves = decoded_moves(attempt.moves)
    sheet = Worksheet.after(problem.study, moves)
    if sheet.finished:
        hinted = any(move.step for move in moves)
        return Mark(True, "Every term can be read from a dataset.", formula=sheet.marked(sheet.formula), hinted=hinted)
    if line := sheet.refused:
        return Mark(False, line.check.reason_in(problem.vocabulary), (f"Took {line.step.term} for {line.step.result}",))
    return Mark(False, "The derivation isn’t finished.", ("Left the derivation unfinished",))
