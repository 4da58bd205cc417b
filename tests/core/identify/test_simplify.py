from random import Random

import pytest

from causal_core.formula.simplify import simplify
from causal_core.formula.simplify_measures import length
from causal_core.formula.tree import Ratio, Sum, Term, product, summed, terms
from tests.support.exact import assert_equal, assert_readable
from tests.support.studies import sketch
from tests.support.varied import varied_studies

STUDY = sketch("Z->X->M->Y Z->Y").study


def p(outcomes, given=""):
    return Term(tuple(outcomes), given=tuple(given), data=0)


@pytest.mark.parametrize(
    ("formula", "shortest"),
    [
        (p("M", "XZ"), "P(M | X)"),
        (Ratio(p("XY"), p("X")), "P(Y | X)"),
        (Ratio(product([p("Y", "X"), p("Z")]), p("Z")), "P(Y | X)"),
        (Sum(("Z", "M"), product([p("Y", "ZM"), p("M", "X"), p("Z")])), "Σ_{Z} P(Y | Z, X) P(Z)"),
        (Sum(("Z",), product([p("M", "X"), p("Y", "ZM"), p("Z")])), "P(M | X) Σ_{Z} P(Y | Z, M) P(Z)"),
        (Sum(("Y",), p("Y", "X")), "1"),
        (Ratio(product([p("X", "Y"), p("Y")]), Sum(("Y",), product([p("X", "Y"), p("Y")]))), "P(Y | X)"),
    ],
)
def test_textbook_simplifications(formula, shortest):
    assert str(simplify(formula, STUDY)) == shortest


def random_formula(rng, study, depth):
    if depth == 0:
        index, dataset = rng.choice([pair for pair in study.datasets.items() if pair[1].measured])
        names = rng.sample(dataset.measured, rng.randint(1, len(dataset.measured)))
        split = rng.randint(1, min(2, len(names)))
        return Term.read(index, dataset, tuple(names[:split]), names[split:])
    one, other = (random_formula(rng, study, rng.randrange(depth)) for _ in range(2))
    body = rng.choice([product([one, other]), product([one, other, one]), Ratio(one, other)])
    # As in a derivation, a sum is over outcomes that are free in its body.
    free = {name for part in (one, other) if isinstance(part, Term) for name in part.outcomes}
    return summed([name for name in sorted(free) if rng.random() < 0.5], body)


def test_any_formula_keeps_its_value_and_gets_no_longer():
    rng, shortened = Random(0), 0
    for study in varied_studies(0, 500, (3, 4)):
        if any(dataset.measured for dataset in study.datasets.values()):
            formula = random_formula(rng, study, 3)
            shortest = simplify(formula, study)
            assert_readable(study, shortest)
            assert_equal(study, formula, shortest)
            assert length(shortest).factors == len(list(terms(shortest))) <= length(formula).factors
            shortened += length(shortest) < length(formula)
    assert shortened > 200
