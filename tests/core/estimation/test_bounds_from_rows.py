"""Bounds and the Wald ratio from rows whose true effect is known."""

import numpy as np
import pytest

from causal_core import estimate
from causal_core.api.estimates import as_files
from causal_core.estimation.bounds import partial_estimates
from tests.support.studies import sketch

QUESTION = {"outcomes": ["Y"], "do": ["X"]}
TREATED = QUESTION | {"among_treated": True}
INSTRUMENT = sketch("Z->X->Y X<->Y")
DROP_OUT = sketch("A->X->Y->R A->Y X->R", selection={"R": []}, data=[{"measured": [*"AXY"], "missing": {"Y": "R"}}])


def partial(document, table, **choices):
    found = partial_estimates(document.study, as_files(document, {0: table}, **choices), document.dataset_names)
    return {one.method: one for one in found.partial}, found.notes


def test_the_vitamin_a_trial_gives_balke_and_pearls_published_bounds():
    # Sommer and others (1986), as Balke and Pearl (1997) analyse it.
    table = {"Z": [0, 0, 1, 1, 1, 1], "X": [0, 0, 0, 0, 1, 1], "Y": [0, 1, 0, 1, 0, 1]}
    found, _ = partial(INSTRUMENT, table | {"count": [74, 11514, 34, 2385, 12, 9663]})
    bounds = found["Balke and Pearl’s bounds"]
    assert (bounds.low, bounds.high) == pytest.approx((-0.1946, 0.0054), abs=1e-4)
    assert bounds.outer[0] < bounds.low < bounds.high < bounds.outer[1]
    assert found["The Wald ratio"].low == pytest.approx(0.0032, abs=1e-4)


def test_the_outer_limits_hold_an_effect_that_lies_on_a_bound():
    held = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        z, keen, frail = rng.random((3, 300)) < [[0.5], [0.7], [0.4]]
        x = z & keen
        y = np.where(x, 1, ~frail)  # The treatment would save everyone, so the effect is the upper bound.
        low, high = partial(INSTRUMENT, {"Z": z * 1, "X": x * 1, "Y": y})[0]["Balke and Pearl’s bounds"].outer
        held += low <= 0.4 <= high
    assert held >= 95


def test_the_wald_interval_holds_a_constant_effect_with_a_continuous_covariate():
    document, held = sketch("A->Z->X->Y A->Y X<->Y"), 0
    for seed in range(100):
        a, u, *noise = np.random.default_rng(seed).normal(size=(5, 400))
        z = a + noise[0]
        x = z + u + noise[1]
        found, notes = partial(document, {"A": a, "Z": z, "X": x, "Y": 2 * x + 3 * a + 2 * u + noise[2]})
        assert list(found) == ["The Wald ratio"]
        held += found["The Wald ratio"].outer[0] <= 2 <= found["The Wald ratio"].outer[1]
    assert 90 <= held <= 99
    assert "in categories" in notes[0]


def test_the_worst_and_best_cases_allow_for_a_continuous_confounder():
    rng = np.random.default_rng(0)
    a = rng.random(20_000)
    x = rng.random(len(a)) < 0.2 + 0.6 * a
    y = rng.random(len(a)) < 0.1 + 0.2 * x + 0.5 * a
    lost = y & x & (rng.random(len(a)) < 0.4)  # Only the treated are lost, and only with the outcome.
    found, _ = partial(DROP_OUT, {"A": a, "X": x * 1, "Y": np.where(lost, np.nan, y)})
    cases = found["Best and worst cases"]
    assert (cases.low, cases.high) == pytest.approx((0.2 - 0.4 * 0.55, 0.2), abs=0.02)


def test_rows_that_refute_the_instrument_get_manskis_bounds_and_are_told_why():
    table = {"Z": [0, 0, 1, 1], "X": [1, 0, 1, 0], "Y": [0, 0, 1, 1], "count": [90, 10, 90, 10]}
    found, notes = partial(INSTRUMENT, table)
    assert list(found) == ["Manski’s bounds"]
    assert found["Manski’s bounds"].high - found["Manski’s bounds"].low == pytest.approx(1)
    assert "contradict Z being an instrument" in notes[0]
    assert "too weak" in notes[1]


def test_a_mean_is_not_bounded_by_the_values_that_happen_to_be_seen():
    found, notes = partial(sketch("X->Y X<->Y"), {"X": [0, 1] * 20, "Y": np.linspace(0, 1, 40)})
    assert not found
    assert "give the least and the most" in notes[0]


@pytest.mark.parametrize("document", [sketch("X->Y X<->Y"), INSTRUMENT], ids=["manski", "instrument"])
@pytest.mark.parametrize(("side", "unseen"), [("low", (20, 70)), ("high", (70, 20))])
def test_a_mean_within_stated_limits_is_bounded_and_the_bounds_are_reached(document, side, unseen):
    rng = np.random.default_rng(0)
    keen, seen = np.tile(rng.random(500) < 0.7, 2), np.tile(rng.uniform(30, 60, 500), 2)
    z = np.repeat([0, 1], 500) if document is INSTRUMENT else np.ones(1000, int)
    x = z * keen
    treated, untreated = np.where(keen, seen + 5, unseen[0]), np.where(keen & z.all(), unseen[1], seen)
    table = {"Z": z, "X": x, "Y": np.where(x, treated, untreated)}
    bounds = next(iter(partial(document, table, limits={"Y": (20, 70)})[0].values()))
    assert getattr(bounds, side) == pytest.approx(np.mean(treated - untreated))
    assert bounds.outer[0] < bounds.low < bounds.high < bounds.outer[1]
    assert "lie outside 40 to 70" in partial(document, table, limits={"Y": (40, 70)})[1][0]


def test_a_mean_with_gaps_is_filled_in_at_its_limits():
    data = [{"measured": ["Y"], "missing": {"Y": "R"}}]
    document = sketch("Y->R", selection={"R": []}, data=data, query={"outcomes": ["Y"]})
    values = np.linspace(12, 18, 60)
    found, _ = partial(document, {"Y": [*values, *[np.nan] * 20], "id": range(80)}, limits={"Y": (10, 30)})
    cases = found["Best and worst cases"]
    assert (cases.low, cases.high) == pytest.approx((0.75 * 15 + 0.25 * 10, 0.75 * 15 + 0.25 * 30))


def test_a_controlled_effect_is_bounded_with_the_mediator_at_one_level():
    document = sketch("X->M->Y X->Y M<->Y", query={"outcomes": ["Y"], "do": ["X", "M"], "held": ["M"]})
    table = {"X": [1, 0, 0], "M": [1, 1, 0], "Y": [1, 0, 1], "count": [50, 40, 10]}
    bounds = partial(document, table)[0]["Manski’s bounds"]
    assert (bounds.low, bounds.high) == pytest.approx((0.5 - 0.6, 1))
    assert "less with X = 0 and M = 1" in bounds.title


def test_each_of_several_datasets_gives_its_bounds_or_is_asked_for():
    document = sketch("X->Y X<->Y", data=[{"measured": [*"XY"]}, {"measured": [*"XY"]}, {"measured": ["Y"]}])
    table = {"X": [0, 1], "Y": [0, 1], "count": [60, 40]}
    both = estimate(document, {0: table, 1: table})
    assert [one.title.rpartition("from ")[2] for one in both.partial] == ["“Dataset 1”", "“Dataset 2”"]
    assert "need the rows of “Dataset 1”" in estimate(document, {2: table}).notes[0]


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (sketch("X->Y X<->Y", data=[{"measured": ["X"]}, {"measured": ["Y"]}]), "none records Y and X together"),
        (sketch("X->Y->S X<->Y", selection={"S": []}), "may be related to Y"),
        (sketch("X->Y X<->Y W", query={"outcomes": ["Y", "W"], "do": ["X"]}), "one outcome at a time"),
        (sketch("X->Y X<->Y", data=[{"measured": ["Y"], "do": ["X"]}], query=TREATED), "came by the treatment as"),
        (sketch("X->W->Y X<->Y X->Y", query=QUESTION | {"mediators": ["W"]}), "unconfounded with W and Y"),
    ],
)
def test_where_there_are_no_bounds_a_sentence_says_why(document, reason):
    found = estimate(document, {0: {name: [0, 1] * 10 for name in "XYW"}})
    assert (found.partial, reason in found.notes[0]) == ((), True)


@pytest.mark.parametrize(("treatments", "outcomes"), [(2, 2), (3, 2), (2, 3)])
def test_balke_and_pearls_bounds_are_called_sharp_only_for_two_levels(treatments, outcomes):
    z, x, y = np.indices((2, treatments, outcomes)).reshape(3, -1)
    found, _ = partial(INSTRUMENT, {"Z": z, "X": x, "Y": np.array([*"abc"])[y], "count": 20 + 50 * (z == x)})
    assert ("sharp" in found["Balke and Pearl’s bounds"].account) == (treatments == outcomes)


def test_where_only_those_offered_it_are_treated_the_bounds_on_the_treated_close_on_the_wald_ratio():
    table = {"Z": [0, 0, 1, 1, 1, 1], "X": [0, 0, 0, 0, 1, 1], "Y": [0, 1, 0, 1, 0, 1]}
    document = sketch("Z->X->Y X<->Y", query=TREATED)
    found, _ = partial(document, table | {"count": [74, 11514, 34, 2385, 12, 9663]})
    bounds, ratio = found["Balke and Pearl’s bounds"], found["The Wald ratio"]
    assert (bounds.low, bounds.high) == pytest.approx((ratio.low, ratio.low))
    assert bounds.outer[0] < ratio.outer[0] < ratio.outer[1] < bounds.outer[1]
    assert ("on the treated" in bounds.title, "treated" in ratio.title) == (True, False)


@pytest.mark.parametrize(("contrast", "expected"), [(None, (0.3, 0.7)), ("indirect", (-0.1, 0.3))])
def test_a_trial_bounds_a_natural_effect(contrast, expected):
    document = sketch("X->M->Y X->Y M<->Y", query=QUESTION | {"mediators": ["M"], "contrast": contrast})
    x, m, y = np.indices((2, 2, 2)).reshape(3, -1)
    found, _ = partial(document, {"X": x, "M": m, "Y": y, "count": [70, 20, 10, 0, 20, 60, 0, 20]})
    # The risks are 0.2 and 0.8. At least 0.9 + 0.6 − 1 have M = 0 in both arms and Y = 1, and 0.9 + 0.2 − 1 Y = 0.
    bounds = found["Fréchet’s bounds"]
    assert (bounds.low, bounds.high) == pytest.approx(expected)
    assert bounds.outer[0] < bounds.low < bounds.high < bounds.outer[1]


@pytest.mark.parametrize(("contrast", "taken"), [(None, 1), ("untreated", 0)])
def test_best_and_worst_cases_on_the_treated_weight_the_strata_as_the_treated_do(contrast, taken):
    data = [{"measured": [*"AXY"], "missing": {"Y": "R"}}]
    document = sketch("A->X->Y->R A->Y", selection={"R": []}, data=data, query=TREATED | {"contrast": contrast})
    counts = np.array([[[500, 200, 100], [40, 120, 40]], [[100, 80, 20], [200, 100, 300]]])
    a, x, y = np.indices(counts.shape).reshape(3, -1)
    found, _ = partial(document, {"A": a, "X": x, "Y": np.where(y == 2, np.nan, y), "count": counts.ravel()})
    shares, strata = counts / counts.sum(2, keepdims=True), counts[:, taken].sum(1) / counts[:, taken].sum()
    expected = strata @ (shares[:, 1, 1] + shares[:, 0, 0] - 1), strata @ (1 - shares[:, 1, 0] - shares[:, 0, 1])
    assert (found["Best and worst cases"].low, found["Best and worst cases"].high) == pytest.approx(expected)
