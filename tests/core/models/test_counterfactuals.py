import random
from itertools import pairwise, product
from math import prod

import numpy as np
import pytest

from causal_core.formula.tree import Term
from causal_core.models.counterfactuals import paired_outcomes, responses
from causal_core.models.estimators import true_effect
from causal_core.models.structural import StructuralModel, all_levels
from tests.support.studies import random_document, sketch


def random_structure(seed):
    rng = random.Random(seed)
    study = random_document(rng, 3, arrows=0.8, arcs=0.15, plain=True).study
    return StructuralModel(study.diagram, tuple(rng.uniform(-3, 3) for _ in study.diagram.links)), study.query


def kinds_of_unit(model):
    """One unit from each stretch of noise within which no function changes, with the share of units like it."""
    stretches = [
        list(pairwise(sorted({0, 1, *np.ravel(model.chance(node, all_levels(parents)))})))
        for node, parents in model.parents.items()
    ]
    for box in product(*stretches):
        yield dict(zip(model.parents, map(np.mean, box), strict=True)), prod(high - low for low, high in box)


def test_counterfactual_probabilities_add_up_the_units():
    for seed in range(8):
        model, query = random_structure(seed)
        (x,), (y,) = query.do, query.outcomes
        joint = np.zeros((2, 2, 2))
        for noise, share in kinds_of_unit(model):
            joint[model.solve(noise, {})[x], model.solve(noise, {x: 1})[y], model.solve(noise, {x: 0})[y]] += share
        types = joint.sum(0)
        necessity, sufficiency = joint[1, 1, 0] / joint[1, 1].sum(), joint[0, 1, 0] / joint[0, :, 0].sum()
        expected = (types[1, 1], types[1, 0], types[0, 1], types[0, 0], necessity, sufficiency)
        assert responses(model, query) == pytest.approx(expected), seed


def test_the_functions_compile_to_the_same_effect():
    for seed in range(30):
        model, query = random_structure(seed)
        shares = responses(model, query)
        assert shares.caused - shares.prevented == pytest.approx(true_effect(model.compiled, query)), seed


def test_several_treatments_and_outcomes_count_together():
    diagram = sketch("A->M->B->Y A->Y M->Z M<->Y").diagram
    model = StructuralModel(diagram, (1, -2, 3, 1, 2, 2))
    paired = paired_outcomes(model, ("Y", "Z"), {"A": 1, "B": 1}, {"A": 0, "B": 0})
    exact = model.compiled.probability(Term(("Y", "Z"), ("A", "B"))).along(("A", "B", "Y", "Z"))
    assert (paired[1].sum(), paired[:, 1].sum()) == pytest.approx((exact[1, 1, 1, 1], exact[0, 0, 1, 1]))


def test_setting_the_level_that_a_unit_had_changes_nothing():
    model, query = random_structure(1)
    for unit in range(50):
        actual = model.solve(model.noise(unit), {})
        assert model.solve(model.noise(unit), {name: actual[name] for name in query.do}) == actual
