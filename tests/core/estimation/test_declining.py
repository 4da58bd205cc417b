"""Where the rows can't support a number, the reason takes its place."""

import numpy as np
import pytest

from causal_core import estimate
from tests.support.studies import sketch

ADJUSTED = sketch("Age->X->Y Age->Y Sex->X Sex->Y")
TRANSPORT = sketch(
    "Age->Y X->Y",
    populations={"site": ["Age"]},
    data=[
        {"name": "Trial", "measured": ["Age", "Y"], "do": ["X"], "population": "site"},
        {"name": "Registry", "measured": ["Age"]},
    ],
)


def cohort(size=3_000):
    rng = np.random.default_rng(0)
    age, sex, x = rng.uniform(20, 90, size).round(), rng.integers(2, size=size), rng.integers(2, size=size)
    return {"Age": age, "Sex": sex, "X": x, "Y": x + age / 20 + rng.normal(size=size)}


def test_a_trial_of_the_young_says_nothing_of_the_old():
    table = cohort()
    trial = {name: column[table["Age"] < 65] for name, column in table.items()}
    found = estimate(TRANSPORT, {"Trial": trial, "Registry": table})
    assert found.estimate is None
    assert "Trial has next to nobody with Age of 65 or more" in found.reason


def test_a_few_people_beyond_the_trial_are_noted():
    table = cohort()
    trial = {name: column[table["Age"] < 89] for name, column in table.items()}
    found = estimate(TRANSPORT, {"Trial": trial, "Registry": table})
    assert found.low < 1 < found.high
    assert "Age of 89 or more" in found.notes[0]


def test_more_rows_dont_make_a_guess_sure():
    table = cohort(50_000)
    table["Y"] = table["Y"] + 2 * table["X"] * (old := table["Age"] >= 88)
    found = estimate(TRANSPORT, {"Trial": {name: column[~old] for name, column in table.items()}, "Registry": table})
    assert found.low < 1 + 2 * old.mean() < found.high


@pytest.mark.parametrize("grouped", [False, True])
def test_a_combination_that_is_never_treated_is_named(grouped):
    table = cohort()
    table["X"] = table["X"] * ~((table["Age"] >= 60) & (table["Sex"] == 1))
    found = estimate(ADJUSTED, {0: table | {"Age": table["Age"] >= 60} if grouped else table})
    assert found.estimate is None
    assert all(words in found.reason for words in ("rows with X = 1", "Sex = 1", "Age = 1" if grouped else "Age of 6"))


def test_sparse_strata_are_no_reason_to_decline():
    rng = np.random.default_rng(0)
    covariates = rng.random((12, 2_000)) < 0.3
    x = covariates[:4].sum(0) - 1 + rng.logistic(size=2_000) > 0
    table = {f"Z{i}": z for i, z in enumerate(covariates)} | {
        "X": x,
        "Y": x + covariates.sum(0) + rng.normal(size=2_000),
    }
    found = estimate(sketch("X->Y " + " ".join(f"Z{i}->X Z{i}->Y" for i in range(12))), {0: table})
    assert found.low < 1 < found.high < found.low + 0.3


@pytest.mark.parametrize(
    ("document", "tables", "reason"),
    [
        (sketch("X->Y X<->Y"), {0: cohort()}, "No formula"),
        (TRANSPORT, {"Trial": cohort()}, "also needs rows for “Registry”"),
        (ADJUSTED, {0: cohort() | {"X": np.ones(3_000)}}, "Everybody has X = 1"),
        (ADJUSTED, {0: cohort() | {"X": np.arange(3_000) < 3}}, "only 3 people with X = 1"),
    ],
)
def test_reasons(document, tables, reason):
    found = estimate(document, tables)
    assert found.estimate is None
    assert reason in found.reason


def test_an_arm_with_no_events_has_the_rule_of_three():
    found = estimate(sketch("X->Y"), {0: {"X": [1, 1, 0, 0], "Y": [1, 0, 1, 0], "count": [0, 100, 10, 90]}})
    comparison = found.comparisons[0]
    assert comparison.arms[0].mean.high == pytest.approx(0.03, abs=0.002)
    assert comparison.ratio is None


def test_no_path_means_exactly_no_effect():
    found = estimate(sketch("Age->X Age->Y"), {0: cohort()})
    assert (found.estimate, found.low, found.high) == (0, 0, 0)
    assert "diagram alone" in found.notes[0]


def test_a_formula_that_would_fill_the_memory_is_declined(monkeypatch):
    monkeypatch.setattr("causal_core.estimation.tape.MOST_NUMBERS", 1_000)
    assert "too large to estimate" in estimate(ADJUSTED, {0: cohort()}).reason
