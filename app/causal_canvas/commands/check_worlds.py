"""A counterexample, as `causal-canvas check` prints it for people."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from causal_core.document import Document
from causal_core.formula.tree import Term, as_printed
from causal_core.models.counterexample import Counterexample
from causal_core.remarks.counterfactuals import witness_worlds
from causal_core.study import Study


def two_worlds(counterexample: Counterexample, document: Document) -> Iterator[str]:
    """The obstruction, and how the two worlds differ."""
    obstruction = counterexample.obstruction
    if obstruction.diagram.links:
        yield f"\nThe obstruction: {', '.join(map(str, obstruction.diagram.links))}"
    yield "\nTwo worlds fit the diagram and give exactly the same data."
    yield from witness_worlds(document) or _widest_gap(counterexample, document.study)
    yield "Add --json to get both in full."


def _widest_gap(counterexample: Counterexample, study: Study) -> Iterator[str]:
    question = Term.of(counterexample.obstruction)
    first, second = (model.probability(question) for model in counterexample.models)
    one, other = first.values, second.along(first.names)
    cell = np.unravel_index(np.abs(one - other).argmax(), one.shape)
    levels = ", ".join(f"{as_printed(name)} = {level}" for name, level in zip(first.names, cell, strict=True))
    if counterexample.obstruction.query != study.query:
        yield f"In both, the question comes down to {question}."
    yield f"At {levels}, {question} is {one[cell]:.3f} in one and {other[cell]:.3f} in the other."
