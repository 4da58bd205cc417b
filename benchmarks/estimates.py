"""Estimates: NHEFS beside DoWhy's weighting, and a million rows through the command.

Times are CPU seconds. NHEFS comes from the package `causaldata`, and DoWhy is imported if it is there.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import numpy as np

import causal_core

NHEFS = ["sex", "race", "age", "education", "smokeintensity", "smokeyrs", "exercise", "active", "wt71"]


def main() -> None:
    print("| Work | Causal Canvas | Peer |")
    print("| --- | --- | --- |")
    _nhefs()
    for rows, continuous in ((10_000, 9), (1_000_000, 9), (1_000_000, 18)):
        _large(rows, continuous)


def confounded(covariates: Sequence[str], treatment: str, outcome: str) -> dict[str, Any]:
    edges = [[treatment, outcome], *([name, head] for name in covariates for head in (treatment, outcome))]
    return {
        "nodes": [*covariates, treatment, outcome],
        "edges": edges,
        "query": {"outcomes": [outcome], "do": [treatment]},
    }


def _seconds(work: Callable[[], object]) -> float:
    """The least of three runs, so that neither side pays for its imports."""
    times = []
    for _ in range(3):
        started = process_time()
        work()
        times.append(process_time() - started)
    return min(times)


def _nhefs() -> None:
    import causaldata

    frame = causaldata.nhefs_complete.load_pandas().data[[*NHEFS, "qsmk", "wt82_71"]]
    document = causal_core.from_json(confounded(NHEFS, "qsmk", "wt82_71"))
    ours, peer = _seconds(lambda: causal_core.estimate(document, {0: frame})), "DoWhy is absent"
    if find_spec("dowhy"):
        theirs = _seconds(lambda: _dowhy(frame.astype(float)))
        peer = f"DoWhy’s weighting: {theirs:.1f} s, {theirs / ours:.0f} times as long"
    print(f"| NHEFS from a data frame, with its interval | {1000 * ours:.0f} ms | {peer} |")


def _dowhy(frame: Any) -> object:
    from dowhy import CausalModel

    with warnings.catch_warnings(action="ignore"):
        model = CausalModel(frame, "qsmk", "wt82_71", common_causes=NHEFS)
        found = model.estimate_effect(model.identify_effect(), method_name="backdoor.propensity_score_weighting")
        return found.get_confidence_intervals()


def _large(rows: int, continuous: int) -> None:
    rng = np.random.default_rng(0)
    covariates = np.hstack([rng.normal(size=(rows, continuous)), rng.integers(2, size=(rows, 18 - continuous))])
    risk = covariates @ rng.normal(0, 0.2, 18) + np.cos(covariates[:, 0])
    treated = risk + rng.logistic(size=rows) > 0.5
    outcome = treated + risk + rng.logistic(size=rows) > 1
    names = [f"Z{i}" for i in range(18)]
    with TemporaryDirectory() as folder:
        study, table = Path(folder, "study.json"), Path(folder, "rows.csv")
        study.write_text(json.dumps(confounded(names, "X", "Y")))
        cells = np.column_stack([covariates, treated, outcome])
        np.savetxt(table, cells, "%.5g", ",", header=",".join([*names, "X", "Y"]), comments="")
        del cells, covariates
        command = [sys.executable, "-m", "causal_canvas", "estimate", str(study), "--data", f"1={table}", "--json"]
        child = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert child.stdout
        found = json.load(child.stdout)
        usage = os.wait4(child.pid, 0)[2]
        assert found["estimate"] is not None, found
        work = (
            f"{rows:,} rows of 20 columns, {continuous} continuous ({table.stat().st_size / 1e6:.0f} MB), whole process"
        )
    print(f"| {work} | {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB | |")


if __name__ == "__main__":
    main()
