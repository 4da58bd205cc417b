"""The data test the diagram: each independence that it implies, and each thing that two datasets should agree on.

Holm's (1979) procedure keeps the chance of any false alarm under 5%.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import combinations, islice
from typing import TypeAlias

import numpy as np
from msgspec import structs

from causal_core.diagram import Diagram, Link, Names
from causal_core.errors import StudyError
from causal_core.estimation.agreement import agreements
from causal_core.estimation.findings import ALARM_RATE, Checks, Finding
from causal_core.estimation.fitting import MOST_FITTED, some_rows
from causal_core.estimation.independence import p_value
from causal_core.formula.tree import terms
from causal_core.identify.solver import solve
from causal_core.limits import Budget
from causal_core.rows.matching import Weights
from causal_core.rows.samples import CodedSamples, Files, Sample, take_samples
from causal_core.rows.scales import Scale
from causal_core.rows.table import ABSENT, RowsError
from causal_core.separation.implications import describe_independence, implied_independences
from causal_core.separation.independence import Independence
from causal_core.study import Study
from causal_core.words import listed

MOST_CLAIMS = 300
"""For each dataset. Pairs that are near each other in the causal order come first."""
_SEARCH = Budget(seconds=1)
_SOURCE = "\nsource"

_Test: TypeAlias = tuple[Finding, Callable[[], float | None]]


def checking(study: Study, files: Files, dataset_names: Names) -> Iterator[float | Checks]:
    """The share of the tests that are done, and last of all their findings."""
    samples, notes = _usable_samples(study, files)
    tests = [
        test for index in samples.by_dataset for test in _independences(study, samples, index, dataset_names, notes)
    ]
    for pair in combinations(samples.by_dataset, 2):
        tests += _agreements(study, samples, pair, dataset_names)
    findings = []
    for number, (finding, test) in enumerate(tests):
        yield number / len(tests)
        with np.errstate(all="ignore"):
            if (p := test()) is not None:
                findings.append(structs.replace(finding, p=p))
    findings.sort(key=lambda finding: finding.p)
    failed = next((i for i, f in enumerate(findings) if f.p > ALARM_RATE / (len(findings) - i)), len(findings))
    if untested := len(tests) - len(findings):
        notes.append(f"{untested} more had too few rows to test.")
    failures = tuple(_explained(study, findings[:failed]))
    yield Checks(failures, tuple(findings[failed:]), tuple(notes), _formula_stands(study, failures))


def _formula_stands(study: Study, failures: tuple[Finding, ...]) -> bool:
    if not (failures and study.has_question and all(finding.claim and finding.links for finding in failures)):
        return False
    try:
        mended = reduce(_with_link, dict.fromkeys(finding.links[0] for finding in failures), study.diagram)
    except StudyError:
        return False

    def factors(diagram: Diagram) -> set[object]:
        formula = solve(replace(study, diagram=diagram), _SEARCH, counterexample="never", steps=False).formula
        return {(t.data, frozenset(t.outcomes), frozenset(t.given)) for t in terms(formula)} if formula else set()

    return bool(before := factors(study.diagram)) and before == factors(mended)


def _usable_samples(study: Study, files: Files) -> tuple[CodedSamples, list[str]]:
    """A column that can't be used, as for empty cells with no explanation, leaves out only its own tests."""
    needs: dict[int, set[str]] = {index: set() for index in study.datasets if index in files.rows}
    left_out = []
    for name in study.diagram.observed:
        holders = [index for index in needs if name in study.data[index].covered]
        for index in holders:
            trial = {other: {name} for other in holders if other == index or name in needs[other]}
            try:
                take_samples(study, files, trial)
                needs[index].add(name)
            except RowsError:
                left_out.append(f"“{name}” in {files.rows[index].name}")
    notes = [f"Not tested, for want of a usable column: {listed(left_out)}."] if left_out else []
    return take_samples(study, files, {index: names for index, names in needs.items() if names}), notes


def _independences(study: Study, samples: CodedSamples, index: int, names: Names, notes: list[str]) -> Iterator[_Test]:
    diagram, sample, dataset = study.diagram, samples.by_dataset[index], study.data[index]
    if not sample.people or any(name not in sample.codes for name in (*dataset.do, *dataset.given)):
        return
    usable = tuple(name for name in dataset.measured if name in sample.codes)
    dataset = structs.replace(
        dataset, measured=usable, missing={v: r for v, r in dataset.missing.items() if v in usable}
    )
    claims = list(islice(implied_independences(diagram, dataset, every=False), MOST_CLAIMS + 1))
    if len(claims) > MOST_CLAIMS:
        notes.append(f"Only the first {MOST_CLAIMS} implications were tested in {names[index]}.")
    for claim in claims[:MOST_CLAIMS]:
        given = tuple(name for name in claim.given if name not in diagram.indicators)
        words = describe_independence(Independence(claim.left, claim.right, given), diagram, samples.vocabulary)
        needed = (*claim.left, *claim.right, *given, *(v for v, r in dataset.missing.items() if r in claim.given))

        def test(claim: Independence = claim, given: Names = given, needed: Names = needed) -> float | None:
            return p_value(_recording(sample, needed), samples.scales, claim.left[0], claim.right[0], given)

        yield Finding(f"In {names[index]}, {words}", (*claim.left, *claim.right), claim.given, (index,), claim), test


def _agreements(study: Study, samples: CodedSamples, pair: tuple[int, int], names: Names) -> Iterator[_Test]:
    sides = [samples.by_dataset[index] for index in pair]
    one, other = (
        structs.replace(study.data[index], measured=tuple(n for n in study.data[index].measured if n in side.codes))
        for index, side in zip(pair, sides, strict=True)
    )
    for name, given in agreements(study.diagram, one, other):
        if all(needed in side.codes for side in sides for needed in (name, *given)):
            within = f", given {listed(samples.vocabulary.labelled(given))}" if given else ""
            called = samples.vocabulary.label(name)
            words = f"{called} is distributed alike in {names[pair[0]]} and {names[pair[1]]}{within}."
            yield Finding(words, (name,), given, pair), partial(_compared, samples, sides, name, given)


def _compared(samples: CodedSamples, sides: list[Sample], name: str, given: Names) -> float | None:
    sides = [_recording(side, (name, *given)) for side in sides]
    fewest = min(side.weights.people.sum() for side in sides)
    parts = []
    for side in sides:  # Both get the same total weight, or known shares would drown the other's rows.
        scale = fewest / side.weights.weight.sum()
        people = side.weights.people if side.people else side.weights.people * scale
        parts.append((people, side.weights.weight * scale, side.weights.squares * scale**2))
    codes = {key: np.concatenate([side.codes[key] for side in sides]) for key in (name, *given)}
    codes[_SOURCE] = np.repeat(np.arange(2, dtype=np.int32), [*map(len, sides)])
    pooled = Sample("", codes, Weights(*map(np.concatenate, zip(*parts, strict=True))))
    return p_value(pooled, {**samples.scales, _SOURCE: Scale(_SOURCE, "binary", np.arange(2.0))}, name, _SOURCE, given)


def _recording(sample: Sample, names: Names) -> Sample:
    """The rows that record these variables, or as many of them as a model is fitted to."""
    rows = np.arange(len(sample))[some_rows(len(sample), MOST_FITTED)]
    rows = rows[np.logical_and.reduce([sample.codes[name][rows] != ABSENT for name in names])]
    return Sample(sample.name, {n: sample.codes[n][rows] for n in names}, Weights(*(w[rows] for w in sample.weights)))


def _explained(study: Study, failed: list[Finding]) -> Iterator[Finding]:
    """Each failure with the links that would lift its claim. One that lifts more of the failures comes first."""
    diagram = study.diagram
    claims = [finding.claim for finding in failed if finding.claim]
    lifted = {}
    for claim in claims[:30]:
        early, late = sorted((*claim.left, *claim.right), key=diagram.order.index)
        for link in (Link.arrow(early, late), Link.arrow(late, early), Link.arc(early, late)):
            with suppress(StudyError):  # A cycle.
                drawn = _with_link(diagram, link)
                lifted[link] = [other for other in claims if not other.holds(drawn)]
    for finding in failed:
        if finding.claim is None:
            links = list(_differences(study, finding))
        else:
            links = [link for link, lifts in lifted.items() if finding.claim in lifts]
            links.sort(key=lambda link: (-len(lifted[link]), {link.tail, link.head} != set(finding.variables)))
        yield structs.replace(finding, links=tuple(links[:3]))


def _with_link(diagram: Diagram, link: Link) -> Diagram:
    pair = ((link.tail, link.head),)
    return (
        replace(diagram, arcs=diagram.arcs + pair)
        if link.kind == "<->"
        else replace(diagram, arrows=diagram.arrows + pair)
    )


def _differences(study: Study, finding: Finding) -> Iterator[Link]:
    """The variable may work differently in a population, sway who is selected, or share a cause with a treatment."""
    diagram, (name,) = study.diagram, finding.variables
    one, other = (study.data[index] for index in finding.datasets)
    for population in (one.population, other.population):
        if population and one.population != other.population:
            yield Link.arrow(diagram.squares[population], name)
    yield from (Link.arrow(name, indicator) for indicator in sorted(set(one.selected) ^ set(other.selected)))
    for treatment in sorted(set(one.do) ^ set(other.do)):
        yield Link.arc(treatment, name) if treatment in finding.given else Link.arrow(treatment, name)
