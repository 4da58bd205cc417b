"""The estimator on a document's own model."""

import pytest

from causal_core import StudyError, sample_sizes, solve
from causal_core.estimation.simulation import spreads
from causal_core.models.estimators import Estimator, true_effect
from causal_core.models.strengths import structural_model
from tests.support.studies import sketch

DATA = [{"measured": ["Z", "Y"], "do": ["X"], "population": "site"}, {"measured": ["Z"]}]
TRANSPORT = sketch("Z->Y X->Y X<->Y", populations={"site": ["Z"]}, data=DATA)


def repeats(document, sizes):
    model, derived = structural_model(document).compiled, Estimator.of("derived", solve(document).formula)
    return next(spreads(model, document.study, sizes, [derived])), true_effect(model, document.query)


def test_empty_strata_are_filled_in():
    found, truth = repeats(sketch("X->Y " + " ".join(f"Z{i}->X Z{i}->Y" for i in range(5))), [9_202])
    assert found.declined < 0.1 * len(found.estimates)
    assert found.estimates.mean() == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize("size", [3, 12, 25])
def test_a_reason_for_no_estimate_is_capitalised_only_at_its_start(size):
    reason = repeats(sketch("X->Y " + " ".join(f"Z{i}->X Z{i}->Y" for i in range(3))), [size])[0].reason
    assert reason[0].isupper()
    assert " The sample" not in reason.replace(". The", ".")


def test_the_sizes_give_the_width_that_was_asked_for():
    with pytest.raises(StudyError, match="made-up numbers"):
        sample_sizes(TRANSPORT, 0.1)
    document = TRANSPORT.with_links({link: {"strength": 1.5} for link in TRANSPORT.diagram.links})
    document = document.with_nodes({name: {"base_rate": 0.2} for name in "XYZ"})
    found, _ = repeats(document, [*sample_sizes(document, 0.1).values()])
    assert 3.92 * found.estimates.std() == pytest.approx(0.1, rel=0.15)
