"""Setting an exercise, and what a student is told."""

from dataclasses import replace
from functools import partial

import msgspec
import pytest

from causal_canvas.edits.homework import Commit
from causal_canvas.examples import example
from causal_canvas.views.dialogs import examples
from causal_canvas.views.frame import render
from causal_canvas.views.state import digest
from causal_canvas.views.teaching import by_hand, exercise
from causal_core.annotations import Attempt
from causal_core.formula.printing import to_text
from causal_core.formula.spelling import scopes
from causal_core.formula.tree import terms
from causal_core.teaching.moves import StudentMove
from causal_core.teaching.setting import as_exercise
from causal_core.teaching.worksheet import Worksheet
from tests.support.analyses import AtOnce, html
from tests.support.studies import sketch


@pytest.mark.parametrize(("extra", "tone"), [((), "good"), (("Statin",), "bad"), (("In registry",), "bad")])
def test_adjusting_for_the_treatment_or_an_indicator_is_wrong(extra, tone):
    names = ("Age", "Income", *extra)
    document = Commit(Attempt(names=names)).apply(replace(as_exercise(example("statins"), "block"), conditioned=names))
    assert f'data-mark="{tone}"' in html(partial(exercise.render, task="block"), document)


def test_an_exercise_has_a_neutral_title_unless_one_is_set():
    document = example("not-transportable")
    assert as_exercise(document, "recoverable", "").title == "Exercise"
    assert as_exercise(document, "recoverable", "", " Week 3 ").title == "Week 3"


def test_a_trial_that_measures_nothing_has_its_cost_and_is_told_so():
    document = example("hidden-confounder")
    shopping = {"fingerprint": digest(document.study), "choices": [("randomise", document.query.do[0])]}
    shown = html(partial(exercise.render, task="collect"), document, Shopping=shopping)
    assert "Cost: 5" in shown
    assert "A trial must measure something" in shown


def test_clearing_the_practice_number_keeps_the_topic_and_level():
    choice = {"topic": "transport", "level": 3}
    cleared, typed = (
        html(examples.render, example("statins"), PracticeChoice=choice, PracticeNumber={"seed": seed}).replace(
            "&#34;", ""
        )
        for seed in (None, 7)
    )
    assert "open_practice" not in cleared
    assert "practice:{topic:transport,level:3,seed:7}" in typed


def test_a_hint_and_a_refusal_keep_the_primes_of_the_term_on_show():
    document = sketch("X->M->Y X<->Y")
    moves = []
    while True:
        sheet = Worksheet.after(document.study, moves)
        hint = sheet.hint()
        shown = to_text(hint.step.term, outer=scopes(sheet.formula, ["X", "Y"])[hint.position])
        if "X′" in shown:
            break
        moves.append(hint)
    assert shown in to_text(sheet.formula, outer=["X", "Y"])

    def card(name, moves):
        state = {"fingerprint": digest(document.study), "moves": msgspec.to_builtins(moves), "hinted": True}
        return html(by_hand.render, document, ByHand=state).partition(f'{name}"')[2].partition("</div>")[0]

    assert f'aria-label="{shown}"' in card("stack hint", moves)
    position = next(at for at, term in enumerate(terms(sheet.formula)) if term.outcomes == ("Y",))
    assert "X′" in card("refusal", [*moves, StudentMove(position, "rule_1", "X")])


@pytest.mark.parametrize(("name", "mark"), [("recanting-witness", "'witness'"), ("self-censoring", "'culprit'")])
def test_the_canvas_names_no_culprit_until_the_student_has_answered(name, mark):
    asked = as_exercise(example(name), "recoverable")
    before, after = (render(each, {}, AtOnce())["scene"] for each in (asked, Commit(Attempt()).apply(asked)))
    assert mark not in repr(before)
    assert mark in repr(after)
