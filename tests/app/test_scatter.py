import numpy as np
import pytest

from causal_canvas.views.numbers.estimate_chart import Scatter
from causal_core.estimation.simulation import Repeats


@pytest.mark.parametrize("count", [1, 2, 10, 200])
def test_the_middle_of_the_repeats_lies_between_their_outer_quantiles(count):
    estimates = np.random.default_rng(count).normal(size=count)
    assert Scatter.of(Repeats(estimates)).middle == pytest.approx(np.quantile(estimates, [0.025, 0.975]).tolist())


def test_repeats_that_were_all_declined_have_no_middle():
    assert Scatter.of(Repeats(np.array([]), 200)).middle == ()
