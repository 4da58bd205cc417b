import random
from collections import Counter

import pytest

from causal_canvas.examples import example
from causal_core.document import Document
from tests.support.beginner import Beginner

STARTS = (None, "statins", "case-control", "age-differs", "napkin")


@pytest.mark.parametrize("seed", range(len(STARTS)))
def test_no_order_of_clicks_and_mistakes_breaks_a_view(seed):
    document, used = example(STARTS[seed]) if STARTS[seed] else Document(), Counter()
    beginner = Beginner(random.Random(seed), document, used, skipped=("download_report",))
    for _ in range(100):
        beginner.step()
    assert len(used) >= 10
