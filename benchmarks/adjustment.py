"""The first 100 minimal adjustment sets against DAGitty's engine in Node, and the time that highlights take.

`DAGITTY_JS` names the engine's file, which the R package ships as `js/dagitty-alg.js`. Parsing isn't timed on either
side, and each diagram counts with its best round, so Node's compiler has warmed up.
"""

from __future__ import annotations

import json
import os
import random
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.data import Query
from causal_core.diagram import Diagram, Names
from causal_core.document import Document
from causal_core.formats.dagitty import to_dagitty
from causal_core.separation.highlights import highlights
from causal_core.study import Study

_SIZES = (30, 100, 300)
_DIAGRAMS = 7
_SETS = 100
_ROUNDS = 3


def main() -> None:
    print("| Variables | Sets | Causal Canvas | DAGitty | Times as fast: median (least) | Agree | Highlights |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for size in _SIZES:
        documents = list(islice(_documents(size), _DIAGRAMS))
        studies = [document.study for document in documents]
        ours = [_seconds(_first_sets, study) for study in studies]
        lighting = median(_seconds(_light, study) for study in studies)
        comparison = ["absent", "", ""]
        if engine := os.environ.get("DAGITTY_JS"):
            theirs = _dagitty(engine, documents)
            ratios = [result["seconds"] / seconds for result, seconds in zip(theirs, ours, strict=True)]
            agreeing = sum(_agrees(study, result["sets"]) for study, result in zip(studies, theirs, strict=True))
            comparison = [
                _milliseconds(median(result["seconds"] for result in theirs)),
                f"{median(ratios):.1f} ({min(ratios):.1f})",
                f"{agreeing} of {len(studies)}",
            ]
        sets = median(len(_first_sets(study)) for study in studies)
        cells = [str(size), f"{sets:g}", _milliseconds(median(ours)), *comparison, _milliseconds(lighting)]
        print(f"| {' | '.join(cells)} |")


def _documents(size: int) -> Iterator[Document]:
    """Random diagrams with two arrows for each variable, and with enough sets to be worth timing."""
    rng = random.Random(size)
    names = tuple(f"V{i}" for i in range(size))
    while True:
        pairs = {tuple(sorted(rng.sample(range(size), 2))) for _ in range(2 * size)} | {(size - 2, size - 1)}
        diagram = Diagram(names, tuple((names[a], names[b]) for a, b in sorted(pairs)))
        document = Document(diagram, query=Query(names[-1:], names[-2:-1]))
        if len(_first_sets(document.study)) >= min(size, _SETS):
            yield document


def _first_sets(study: Study) -> list[Names]:
    return list(islice(AdjustmentSets(study).minimal(), _SETS))


def _light(study: Study) -> object:
    return highlights(study, study.diagram.variables[::7], 0)


def _seconds(work: Callable[[Study], object], study: Study) -> float:
    times = []
    for _ in range(_ROUNDS):
        fresh = replace(study, diagram=replace(study.diagram))  # A diagram remembers its graph.
        started = process_time()
        work(fresh)
        times.append(process_time() - started)
    return min(times)


def _dagitty(engine: str, documents: list[Document]) -> list[dict[str, Any]]:
    job = json.dumps({"diagrams": [to_dagitty(document) for document in documents], "limit": _SETS, "rounds": _ROUNDS})
    command = ["node", str(Path(__file__).with_suffix(".mjs")), engine]
    results: list[dict[str, Any]] = json.loads(subprocess.check_output(command, input=job, text=True))
    return results


def _agrees(study: Study, theirs: list[list[str]]) -> bool:
    """Two cut lists differ by their order, so then each of DAGitty's sets must be valid and minimal by our test."""
    ours = _first_sets(study)
    if len(ours) < _SETS:
        return set(map(frozenset, ours)) == set(map(frozenset, theirs))
    sets = AdjustmentSets(study)
    return len(theirs) >= _SETS and all(
        sets.judge(tuple(names)).works and not any(sets.judge(tuple({*names} - {name})).works for name in names)
        for names in theirs
    )


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


if __name__ == "__main__":
    main()
