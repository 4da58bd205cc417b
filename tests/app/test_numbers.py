import csv
import io
import random
from dataclasses import replace
from html import unescape
from itertools import combinations

import htpy as h
import numpy as np
import pytest

from causal_canvas.edits import Edit
from causal_canvas.edits.numbers import (
    ResetStrengths,
    SetBaseRate,
    SetOddsRatio,
    SetSampleSize,
    SetStrength,
    UseDefaultStrengths,
)
from causal_canvas.examples import example, example_files
from causal_canvas.messages import decode
from causal_canvas.requests.numbers import DownloadSample
from causal_canvas.views import numbers
from causal_canvas.views.context import Context
from causal_canvas.views.numbers.estimate_chart import estimates
from causal_canvas.views.why import counterexample
from causal_core.diagram import Link
from causal_core.errors import StudyError
from causal_core.formats.study_file import from_json, to_json
from causal_core.identify.solver import solve
from causal_core.models.estimators import Estimator
from causal_core.models.strengths import chosen_strengths
from tests.support.analyses import AtOnce
from tests.support.studies import random_document, sketch

PARTS = ("estimates", "strengths", "sampling", "units")


def shown(document, part, **state):
    context = Context(document, {"NumbersPart": {"part": part}, "TwoWorlds": {"shown": True}, **state}, AtOnce())
    return str(h.div[(counterexample if part == "why" else numbers).render(context)])


@pytest.mark.parametrize("name", [name for name in example_files() if solve(example(name).study).formula])
def test_the_derived_estimate_is_the_truth_and_its_samples_converge(name, monkeypatch):
    document = example(name)
    study, errors = document.study, []
    derived = (Estimator.of("derived", solve(study).formula),)
    wide = len(study.diagram.observed) > 14  # Then rows are drawn one by one, and 100,000 is the limit.
    if wide:  # Such repeats go on for as long as there is time, so their number would depend on the machine.
        monkeypatch.setattr("causal_core.estimation.simulation.REPEATS", 10)
    for size in (5_000, 100_000) if wide else (100_000, 10_000_000):
        found = estimates(study, chosen_strengths(document), derived, (size,) * len(study.data))
        assert found.rows[0].value == pytest.approx(found.truth, abs=1e-10)
        assert found.rows[0].spread.declined == 0
        errors.append(np.sqrt(np.mean(np.subtract(found.rows[0].spread.estimates, found.truth) ** 2)))
    assert errors[1] <= (min(0.015, errors[0] / 2) if wide else min(0.002, errors[0] / 5))


def test_every_part_draws_for_random_studies():
    for seed in range(12):
        rng = random.Random(seed)
        document = random_document(rng, 4)
        document = replace(document, conditioned=tuple(rng.sample(document.diagram.order, 2)))
        assert all("Truth" in shown(document, part) for part in PARTS[:3]), seed
        assert "This unit has" in shown(document, "units"), seed
        refuted = "data-counterexample" in shown(document, "why")
        assert refuted == (solve(document.study).verdict == "impossible"), seed


def test_a_diagram_that_is_too_wide_says_so():
    names = ["X", *(f"V{i}" for i in range(25)), "Y"]
    document = sketch(" ".join(f"{tail}->{head}" for tail, head in combinations(names, 2)))
    assert all("too wide for exact values" in shown(document, part) for part in PARTS)
    assert "This unit has" in shown(document, "units")


def test_a_sample_that_is_too_small_says_why():
    page = shown(SetSampleSize("main", 10).apply(sketch("Z->X->Y Z->Y")), "sampling")
    assert "repeats gave no estimate" in page
    assert "The sample has only" in page


def test_a_size_waits_for_the_users_own_numbers():
    document = sketch("X->Y")
    for edit in (SetBaseRate("X", 50), SetBaseRate("Y", 20), SetOddsRatio(Link.arrow("X", "Y"), 4)):
        assert "data-size" not in shown(document, "sampling")
        document = edit.apply(document)
    # Risks of 0.2 and 0.5 in two equal arms: n = 2 (0.16 + 0.25) (3.92 / 0.1)² = 1,260.
    assert "1,300 people" in shown(document, "sampling", WantedWidth={"width": 0.1})
    assert "Truth 0.300" in shown(document, "estimates")


def test_names_stay_text():
    name = "<img src=x onerror=alert(1)>$$a$$"
    file = {"nodes": [name, "Y"], "edges": [[name, "Y"]], "bidirected": [[name, "Y"]]}
    document = from_json(file | {"query": {"outcomes": ["Y"], "do": [name]}})
    for part in (*PARTS, "why"):
        page = shown(document, part)
        assert "<img" not in page
        assert name in unescape(page)


def test_strengths_and_sizes_are_saved_with_the_study():
    edited = SetSampleSize("main", 50).apply(SetStrength(Link.arc("Y", "X"), -1.5).apply(sketch("X->Y X<->Y")))
    saved = from_json(to_json(edited))
    assert (chosen_strengths(saved), saved.cards[0].size) == ((None, -1.5), 50)
    assert chosen_strengths(ResetStrengths().apply(saved)) == (None, None)


def test_resetting_gives_an_example_its_own_strengths_back():
    edited = simpson = example("simpson")
    for strength in (0, 2):
        for link in simpson.diagram.links:
            edited = from_json(to_json(SetStrength(link, strength).apply(edited)))
    assert ResetStrengths().apply(edited) == simpson == ResetStrengths().apply(simpson)


def test_the_strengths_that_a_study_came_with_can_be_set_aside_and_brought_back():
    simpson = example("simpson")
    assert "Use the default strengths" in shown(simpson, "strengths")
    plain = from_json(to_json(UseDefaultStrengths().apply(simpson)))
    assert set(chosen_strengths(plain)) == {None}
    assert "Reset all strengths" in shown(plain, "strengths")
    assert ResetStrengths().apply(plain) == simpson


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "set_strength", "link": ["X", "->", "Y"], "strength": 6},
        {"kind": "set_strength", "link": ["Y", "->", "X"], "strength": 1},
        {"kind": "set_sample_size", "index": 0, "size": 0},
        {"kind": "set_sample_size", "index": 1, "size": 10},
    ],
)
def test_a_bad_setting_is_declined(fields):
    with pytest.raises(StudyError):
        decode(Edit, fields).apply(sketch("X->Y"))


def test_a_csv_has_the_datasets_size_and_names_that_no_spreadsheet_runs():
    names = ["=1+1", " @SUM(A1)", "-2", "+3", 'say "a, b"', "年齢"]
    file = DownloadSample(0).respond(from_json({"nodes": names, "data": [{"measured": names, "size": 30}]}))
    header, *rows = csv.reader(io.StringIO(file.text.removeprefix("\ufeff")))
    assert header == ["'=1+1", "' @SUM(A1)", "'-2", "'+3", 'say "a, b"', "年齢"]
    assert len(rows) == 30
    assert {cell for row in rows for cell in row} == {"0", "1"}


def test_a_csv_that_is_cut_says_so():
    file = DownloadSample(0).respond(SetSampleSize("main", 10_000_000).apply(sketch("A->B->C->D->E->F->X->Y")))
    assert file.text.count("\n") == 250_001
    assert "250,000 of the 10,000,000 rows" in file.notice
