"""Estimates of effects on the treated and of natural effects, against counterfactuals computed unit by unit."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from causal_core import Verdict, estimate, solve
from causal_core.formula.contrasts import arms
from tests.support.simulated import CurvedWorld, endless_rows
from tests.support.studies import sketch
from tests.support.units import Units, counterfactual_studies

TRIAL_AND_SURVEY = [{"measured": ["Y"], "do": ["X"]}, {"measured": ["X", "Y"]}]


def asking(document, effect, mediators=()):
    return replace(document, query=document.query.asking_for(effect, mediators))


def true_effect(units, query):
    table, ones = units.answer(query), dict.fromkeys((*query.outcomes, *query.given), 1)
    one, other = (float(table.at(arm | ones).values) for arm in arms(query))
    return one - other


def tables_of(study, units):
    return {index: endless_rows(units.model, dataset) for index, dataset in enumerate(study.data) if dataset.measured}


def test_intervals_hold_the_truth_nineteen_times_in_twenty_on_random_studies():
    rng, held, tried = np.random.default_rng(0), Counter(), Counter()
    for seed, study in enumerate(counterfactual_studies(3, 500)):
        if study.query.outcomes[1:] or len(study.diagram.order) + len(study.diagram.arcs) > 8:
            continue
        answer = solve(study, counterexample="never", steps=False)
        if answer.formula is None and answer.if_binary is not Verdict.DERIVABLE:
            continue
        units = Units(study.diagram, seed=seed)
        truth, tables = true_effect(units, study.query), tables_of(study, units)
        assert estimate(study, tables).estimate == pytest.approx(truth, abs=1e-6), study
        for _ in range(10 if abs(truth) > 1e-9 else 0):
            drawn = {i: t | {"count": rng.multinomial(4_000, t["count"] / t["count"].sum())} for i, t in tables.items()}
            found = estimate(study, drawn)
            tried[study.query.effect] += 1
            held[study.query.effect] += found.estimate is not None and found.low <= truth <= found.high
    for effect in ("treated", "direct"):
        assert tried[effect] >= 150
        assert 0.91 <= held[effect] / tried[effect] <= 0.99


@pytest.mark.parametrize("effect", ["treated", "untreated", "direct", "indirect"])
def test_errors_match_the_intervals_with_curved_mechanisms(effect):
    document = sketch("C1->X->C2->Y C1->C2 C1->Y X->Y")
    world, size = CurvedWorld(document, 1), 200_000

    def units(**settings):
        return world.units(
            size, {n: np.broadcast_to(v, size) for n, v in settings.items()}, rng=np.random.default_rng(0)
        )

    one, zero, treated = units(X=1.0), units(X=0.0), units()["X"] == 1
    crossed = units(X=1.0, C2=zero["C2"])["Y"]
    gaps = {"treated": (one["Y"] - zero["Y"])[treated], "untreated": (one["Y"] - zero["Y"])[~treated]}
    truth = (gaps | {"direct": crossed - zero["Y"], "indirect": one["Y"] - crossed})[effect].mean()
    results = [estimate(asking(document, effect, ("C2",)), world.tables(2_000)) for _ in range(20)]
    errors = [(found.estimate - truth) / (found.high - found.low) * 3.92 for found in results]
    assert 0.6 < np.sqrt(np.mean(np.square(errors))) < 1.4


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
