"""Estimates of effects on the treated and of natural effects, against counterfactuals computed unit by unit."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from causal_core import estimate, solve
from causal_core.formula.contrasts import arms
from tests.support.simulated import CurvedWorld, endless_rows
from tests.support.studies import sketch
from tests.support.units import Units, counterfactual_studies, entangled_studies

TRIAL_AND_SURVEY = [{"measured": ["Y"], "do": ["X"]}, {"measured": ["X", "Y"]}]
MEDIATED = [
    sketch("C->X->M->Y X->Y C->M C->Y"),
    sketch("X->M->Y X->Y X<->Y C->M C->Y", data=[{"measured": [*"CMY"], "do": ["X"]}]),
    sketch("X->M->Y X->Y C->M C->Y", data=[{"measured": [*"CXM"]}, {"measured": ["Y"], "given": [*"CXM"]}]),
    sketch("X->M->Y X->Y M->R", selection={"R": []}, data=[{"measured": [*"XMY"], "missing": {"Y": "R"}}]),
]
CONFOUNDED = [MEDIATED[0], MEDIATED[2], sketch("X->M->Y X<->Y")]
SUBTRACTED = [sketch("X->Y X<->Y", data=TRIAL_AND_SURVEY), sketch("W->Z->X->Y W<->X W<->Y")]
DESIGNS = [
    *((effect, MEDIATED) for effect in ("direct", "indirect", "controlled")),
    *((effect, documents) for effect in ("treated", "untreated") for documents in (CONFOUNDED, SUBTRACTED)),
]


def asking(document, effect, mediators=()):
    return replace(document, query=document.query.asking_for(effect, mediators))


def true_effect(units, query):
    table, ones = units.answer(query), dict.fromkeys((*query.outcomes, *query.given), 1)
    one, other = (float(table.at(arm | ones).values) for arm in arms(query))
    return one - other


def tables_of(study, units):
    return {index: endless_rows(units.model, dataset) for index, dataset in enumerate(study.data) if dataset.measured}


def assert_calibrated(results):
    """Of pairs of an interval, or None, and its truth. A right 95% interval has a median error of 0.34 half-widths."""
    errors = np.array([abs(one.estimate - truth) / (one.high - one.low) * 2 for one, truth in results if one])
    assert len(errors) >= 0.97 * len(results)
    assert np.mean(errors <= 1) >= 0.88
    assert np.median(errors) >= 0.2


def test_endless_rows_give_the_truth_on_random_studies():
    tried = Counter()
    for seed, study in enumerate((*counterfactual_studies(3, 400), *entangled_studies(3, 100))):
        if study.query.outcomes[1:] or len(study.diagram.order) + len(study.diagram.arcs) > 8:
            continue
        if solve(study, counterexample="never", steps=False).best.formula is not None:
            units = Units(study.diagram, seed=seed)
            found = estimate(study, tables_of(study, units))
            assert found.estimate == pytest.approx(true_effect(units, study.query), abs=1e-6), study
            tried[study.query.effect] += 1
    assert min(tried["treated"], tried["direct"]) > 30


@pytest.mark.parametrize(
    ("effect", "documents"), DESIGNS, ids=[kind + " by subtraction" * (own is SUBTRACTED) for kind, own in DESIGNS]
)
def test_intervals_hold_the_truth_nineteen_times_in_twenty(effect, documents):
    rng, results = np.random.default_rng(0), []
    for seed in range(200):
        study = asking(documents[seed % len(documents)], effect, ("M",)).study
        units = Units(study.diagram, seed=seed)
        tables = tables_of(study, units).items()
        found = estimate(
            study, {i: t | {"count": rng.multinomial(4_000, t["count"] / t["count"].sum())} for i, t in tables}
        )
        results.append((found.estimate is not None and found, true_effect(units, study.query)))
    assert_calibrated(results)


@pytest.mark.parametrize("pair", [("treated", "untreated"), ("direct", "indirect")], ids="-".join)
def test_so_they_do_with_curved_mechanisms(pair):
    document = sketch("C1->X->C2->Y C1->C2 C1->Y X->Y")
    world, size = CurvedWorld(document, 1), 200_000

    def units(**settings):
        return world.units(
            size, {n: np.broadcast_to(v, size) for n, v in settings.items()}, rng=np.random.default_rng(0)
        )

    one, zero, treated = units(X=1.0), units(X=0.0), units()["X"] == 1
    crossed = units(X=1.0, C2=zero["C2"])["Y"]
    gaps = {"treated": (one["Y"] - zero["Y"])[treated], "untreated": (one["Y"] - zero["Y"])[~treated]}
    gaps |= {"direct": crossed - zero["Y"], "indirect": one["Y"] - crossed}
    estimates = [estimate(asking(document, pair[0], ("C2",)), world.tables(5_000)) for _ in range(120)]
    for place, effect in enumerate(pair):
        truth = gaps[effect].mean()
        assert_calibrated([(not found.reason and found.comparisons[place].result, truth) for found in estimates])


def mediation(rng, size, shift, response):
    """Rows in which X moves M by `shift` standard deviations, and their own indirect and direct effects."""
    c, noise = rng.normal(size=(2, size))
    x, untreated = (0.5 * c + rng.logistic(size=size) > 0) * 1.0, 0.4 * c + noise
    m = untreated + shift * x
    rows = {"C": c, "X": x, "M": m, "Y": response(x, m) + 0.4 * c + rng.normal(size=size)}
    crossed = response(1, untreated).mean()
    return rows, (response(1, untreated + shift).mean() - crossed, crossed - response(0, untreated).mean())


RESPONSES = {
    "interacting": lambda x, m: 0.5 * x + (0.3 + 0.4 * x) * m,
    "saturating": lambda x, m: 0.5 * x + 1.5 * np.tanh(m / 1.5),
}
INDIRECT = asking(MEDIATED[0], "indirect", ("M",))


@pytest.mark.parametrize(("shift", "size"), [(1, 200), (2, 1_000)])
@pytest.mark.parametrize("response", RESPONSES.values(), ids=RESPONSES)
def test_and_where_the_treatment_moves_a_continuous_mediator_far(response, shift, size):
    rng = np.random.default_rng(0)
    _, truths = mediation(rng, 500_000, shift, response)
    estimates = [estimate(INDIRECT, {0: mediation(rng, size, shift, response)[0]}) for _ in range(100)]
    for place, truth in enumerate(truths):
        assert_calibrated([(not found.reason and found.comparisons[place].result, truth) for found in estimates])


def test_a_score_whose_lowest_level_one_arm_lacks_is_estimated_once_it_is_marked_continuous():
    rows, _ = mediation(np.random.default_rng(0), 500, 2, RESPONSES["interacting"])
    rows["M"] = np.clip(np.round(rows["M"] + 3), 1, 7)
    assert "mark M as continuous" in estimate(INDIRECT, {0: rows}).reason
    assert not estimate(INDIRECT, {0: rows}, kinds={"M": "continuous"}).reason


def test_a_natural_effect_has_no_e_value():
    rows, _ = mediation(np.random.default_rng(0), 500, 1, RESPONSES["interacting"])
    assert [one.sensitivity for one in estimate(INDIRECT, {0: rows}).comparisons] == [None, None]


def test_so_far_that_the_arms_barely_meet_is_declined():
    rows, _ = mediation(np.random.default_rng(0), 2_000, 5, RESPONSES["interacting"])
    assert "too few values of the mediator" in estimate(INDIRECT, {0: rows}).reason


def test_a_treatment_that_brings_the_mediator_to_a_target_says_nothing_of_values_far_from_it():
    """Half of the untreated are within the treated's range, but the rest lie far out, where the response turns."""
    rng = np.random.default_rng(0)
    x, (c, noise, error) = rng.integers(2, size=3_000), rng.normal(size=(3, 3_000))
    m = np.where(x, 1 + 0.3 * noise, noise)
    rows = {"C": c, "X": x, "M": m, "Y": np.abs(m) + error / 2}
    assert "too few values of the mediator" in estimate(INDIRECT, {0: rows}).reason


def test_an_interval_widens_with_the_distance_that_a_curve_is_carried():
    rng, results = np.random.default_rng(0), []
    for _ in range(60):
        x, (c, noise, error) = rng.integers(2, size=3_000), rng.normal(size=(3, 3_000))
        m = np.where(x, 1 + 0.6 * noise, noise)
        found = estimate(
            asking(MEDIATED[0], "direct", ("M",)), {0: {"C": c, "X": x, "M": m, "Y": np.abs(m) / 2 + error}}
        )
        results += [] if found.reason else [found.low <= 0 <= found.high]
    assert len(results) > 45
    assert np.mean(results) > 0.88


def test_the_front_door_is_declined_where_the_arms_share_no_value_of_the_mediator():
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=2_000)
    m = 1.2 * x + rng.random(2_000)
    rows = {"X": x, "M": m, "Y": m + rng.normal(size=2_000)}
    assert "too few values of the mediator" in estimate(CONFOUNDED[2], {0: rows}).reason


def test_a_mediator_doesnt_excuse_values_at_which_the_outcome_is_never_recorded():
    rows, _ = mediation(np.random.default_rng(0), 3_000, 0.3, RESPONSES["interacting"])
    rows["Y"] = np.where(rows["M"] < 1.2, rows["Y"], np.nan)
    data = [{"measured": [*rows], "missing": {"Y": "R"}}]
    document = asking(sketch("C->X->M->Y C->M C->Y X->Y", selection={"R": ["M"]}, data=data), "direct", ("M",))
    assert all(words in estimate(document, {0: rows}).reason for words in ("nobody with M of 1", "Collect such people"))


def test_nor_is_what_follows_one_treatment_and_confounds_the_next_a_mediator():
    rng = np.random.default_rng(0)
    x, (hidden, noise, error) = rng.integers(2, size=3_000), rng.normal(size=(3, 3_000))
    rows = {"X": x, "L": hidden + x / 2, "Z": (hidden < 1) & (noise > 0), "Y": hidden + error}
    document = sketch("X->L->Y X->Y X->Z->Y L<->Z", query={"outcomes": ["Y"], "do": ["X", "Z"]})
    assert "Collect such people" in estimate(document, {0: rows}).reason


def test_a_mediator_doesnt_excuse_people_who_are_never_treated():
    rows, _ = mediation(np.random.default_rng(0), 3_000, 2, RESPONSES["interacting"])
    kept = (rows["X"] == 0) | (rows["C"] < 1)
    reason = estimate(asking(INDIRECT, "direct", ("M",)), {0: {name: own[kept] for name, own in rows.items()}}).reason
    assert all(words in reason for words in ("rows with X = 1", "nobody with C of 1", "Collect such people"))


def test_the_front_door_is_estimated_through_a_mediator_that_moves_far():
    rng, results = np.random.default_rng(0), []
    for hidden, noise, error in rng.normal(size=(100, 3, 1_000)):
        x = hidden + rng.logistic(size=1_000) > 0
        found = estimate(CONFOUNDED[2], {0: {"X": x, "M": 2 * x + noise, "Y": x + noise / 2 + hidden + error}})
        results.append((not found.reason and found, 1))
    assert_calibrated(results)


@pytest.mark.parametrize("effect", ["treated", "untreated"])
@pytest.mark.parametrize(
    "document",
    [
        sketch("X->Y X<->Y", data=TRIAL_AND_SURVEY),
        sketch("W->Z->X->Y W<->X W<->Y"),
        sketch(
            "A->X->Y A->Y X<->Y",
            data=[{"measured": [*"AY"], "do": ["X"]}, {"measured": [*"AXY"]}],
            query={"outcomes": ["Y"], "do": ["X"], "given": ["A"]},
        ),
    ],
    ids=["trial", "napkin", "subgroups"],
)
def test_a_binary_treatment_is_estimated_by_subtraction(document, effect):
    study, units = asking(document, effect).study, Units(document.diagram)
    found = estimate(study, tables_of(study, units))
    assert (found.method, found.estimate) == ("Subtraction", pytest.approx(true_effect(units, study.query), abs=1e-6))


def test_subtraction_is_declined_with_three_levels_or_without_the_trials_rows():
    study = asking(sketch("X->Y X<->Y", data=TRIAL_AND_SURVEY), "treated").study
    tables = tables_of(study, Units(study.diagram, ternary=("X",)))
    assert "more than two levels" in estimate(study, tables).reason
    assert "needs rows" in estimate(study, {1: tables[1]}).reason


def test_rows_that_are_weighted_for_several_arms_name_each():
    study = asking(sketch("C->X->Y C->Y"), "treated").study
    support = estimate(study, tables_of(study, Units(study.diagram, seed=0))).support
    reweighted = {(part.group, part.arm) for part in support if part.effective < 0.999 * part.people}
    assert reweighted == {("X = 0", "X = 0, among those with X = 1"), ("X = 1", "X = 1, among those with X = 0")}
