"""A variable that is neither asked about nor summed over is explained wherever its formula is given."""

import pytest

from causal_canvas.views import verdict
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_core.formats.answer_text import derivation_latex, derivation_text
from causal_core.formula.tree import Term, product
from causal_core.identify.solver import solve
from tests.support.analyses import AtOnce
from tests.support.studies import sketch


@pytest.mark.parametrize(("links", "explained"), [("W->Z->X->Y W<->X W<->Y", True), ("Z->X->Y Z->Y", False)])
def test_the_verdict_and_the_exports_say_that_any_level_will_do(links, explained):
    document = sketch(links)
    answer = solve(document.study)
    derivation = document.query, document.dataset_names, answer.formula, answer.steps
    exports = [export(*derivation) for export in (derivation_text, derivation_latex)]
    for text in (str(verdict.card(Context(document, {}, AtOnce()))), *exports):
        assert ("the same at any level of Z" in text) == explained


def test_a_huge_formula_is_not_typeset():
    formula = product([Term(("Y",), given=("X",), data=0)] * 10_001)
    assert "A formula of 10,001 factors, too long to show" in str(typeset(formula, sketch("X->Y")))
