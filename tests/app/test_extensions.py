"""A new kind of question, or a new fault of a dataset, is declined by all that isn't listed here as safe."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from causal_core.data import FAMILIAR
from causal_core.study import COUNTERFACTUAL

FORMATS = ("json", "python", "dagitty", "dot", "svg", "tikz")
SAFE = {
    "calls": {
        *("to_json", "share_link", "describe", "tidy", "rename", "delete", "add_design"),
        *("d_separated", "minimal_separators", "moral_graph", "latent_projection", "equivalence_class"),
        *(f"export {to}" for to in FORMATS),
    },
    "commands": {f"convert {to}" for to in FORMATS},
    "page": {"top", "legend", "dialog variables", "dialog examples", "dialog library"},
    "report": {"Diagram"},
}
"""These store the study, edit it or read only its diagram."""
UNAFFECTED = {
    "kind": {"page": {"cards"}, "report": {"Datasets"}},
    "fault": {"page": {"question"}, "report": {"Question"}},
}
SOLVED = {"calls": {"solve", "report"}, "commands": {"check --json", "report"}, "page": {"verdict"}}
"""These follow the solver's stages. The report then declines section by section."""


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    command = [sys.executable, "-m", "tests.support.trial", tmp_path_factory.mktemp("trial") / "study.json"]
    return json.loads(subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("way", SAFE)
@pytest.mark.parametrize("sort", UNAFFECTED)
@pytest.mark.parametrize("added", ["field", "stage"])
def test_only_what_is_safe_answers(trial, added, sort, way):
    safe = SAFE[way] | UNAFFECTED[sort].get(way, set())
    if added == "stage":
        safe |= SOLVED.get(way, set())
        # In words, `check` prints the question, which only a new kind changes.
        safe |= {"check"} if (sort, way) == ("fault", "commands") else set()
    outcomes = trial[added][sort][way]
    assert {name: outcome for name, outcome in outcomes if outcome != "declines"} == dict.fromkeys(safe, "answers")
    assert len(outcomes) > len(safe)


@pytest.mark.parametrize("sort", UNAFFECTED)
def test_the_verdict_follows_the_stages(trial, sort):
    declined, solved = (trial[added][sort]["verdict"] for added in ("field", "stage"))
    assert 'data-verdict="undecided"' in declined
    assert "<button" not in declined
    assert 'data-verdict="impossible"' in solved
    assert "By the trial’s theorem." in solved
    assert "data-adjustment" not in declined + solved


def test_a_new_field_is_checked_and_follows_edits(trial):
    found = trial["values"]
    assert (found["renamed"], found["deleted"], found["unmeasured"]) == (["W"], [], [])
    assert "“Nope”" in found["unknown name"]
    assert "both “mediators” and “trial_kind”" in found["two kinds"]
    assert found["typed over"] == [True, False, False, False]
    assert found["no treatment"] == found["switched off"] == "declines"
    assert found["part"] == []


def test_no_extension_joins_the_lists_that_open_many_gates_at_once():
    assert FAMILIAR == {"missing", *COUNTERFACTUAL} == {"missing", "among_treated", "mediators"}
