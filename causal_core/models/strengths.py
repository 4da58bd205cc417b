"""Default strengths: seeded, and chosen so that the diagram's biases show."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

from causal_core.data import Dataset, Query
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.models.estimators import adjusted, exact_value, naive, true_effect
from causal_core.study import Study

if TYPE_CHECKING:
    from causal_core.models.structural import StructuralModel

VISIBLE = 0.05
_NO_BIAS = 1e-9
_CANDIDATES = 24
_WORTH_A_MINUS = 0.1
_MOST_LINKS_TO_TUNE = 40
_MILDER = 0.35
"""With more links than are tuned, full strengths compound until some people are never treated or never seen."""
_MOST_VARIABLES_TO_ADJUST = 8


def structural_model(document: Document) -> StructuralModel:
    """The model behind a document: the strengths that the user has set, and defaults for the rest."""
    return with_defaults(document.diagram, document.query, chosen_strengths(document))


def chosen_strengths(document: Document) -> tuple[float | None, ...]:
    """That of each link and then, if the user has set any, each node's base rate."""
    rates = tuple(document.node(name).base_rate for name in document.diagram.order)
    return (*(document.link(link).strength for link in document.diagram.links), *(rates if any(rates) else ()))


def with_defaults(diagram: Diagram, query: Query, chosen: tuple[float | None, ...]) -> StructuralModel:
    from causal_core.models.structural import StructuralModel  # It brings numpy, which a page's drawing does without.

    pairs = zip(chosen[: len(diagram.links)], default_strengths(diagram, _plain(query)), strict=True)
    rates = tuple((name, rate) for name, rate in zip(diagram.order, chosen[len(diagram.links) :], strict=False) if rate)
    return StructuralModel(diagram, tuple(default if own is None else own for own, default in pairs), rates)


def _plain(query: Query) -> Query:
    """The kind of effect plays no part, so that direct and indirect effects add up to the total one."""
    return Query(query.outcomes, query.compared or query.do, query.given, query.selected)


@lru_cache(maxsize=64)
def default_strengths(diagram: Diagram, query: Query) -> tuple[float, ...]:
    """The first seeded candidate in which every bias is visible, or else the one in which most is.

    Datasets and the conditioned set play no part, so that changing them never moves the truth.
    """
    from causal_core.models.structural import StructuralModel
    from causal_core.tables import TooWideError

    best, best_score = _candidate(diagram, 0), -1.0
    if len(diagram.links) > _MOST_LINKS_TO_TUNE:
        return tuple(max(0.1, round(_MILDER * strength, 1)) for strength in best)
    if not query.outcomes:
        return best
    for seed in range(_CANDIDATES):
        strengths = _candidate(diagram, seed)
        try:
            score = _visibility(StructuralModel(diagram, strengths), query)
        except TooWideError:
            break
        if score > best_score + (_WORTH_A_MINUS if min(strengths, default=0) < 0 else 0):
            best, best_score = strengths, score
        if best_score == 1:
            break
    return best


def _candidate(diagram: Diagram, seed: int) -> tuple[float, ...]:
    """Early candidates are all positive, which is the easiest to read. A node with many causes gets weaker ones."""
    crowd = Counter(link.head for link in diagram.links)
    strengths = []
    place = {name: number for number, name in enumerate(diagram.nodes)}  # So that a rename changes nothing.
    for link in diagram.links:
        rng = Random(f"{seed} {link.kind} {sorted((place[link.tail], place[link.head]))}")
        size = rng.uniform(2, 3.2) if seed == 0 else rng.uniform(1.2, 4.8)
        sign = -1 if seed >= _CANDIDATES // 3 and rng.random() < 0.3 else 1
        strengths.append(round(sign * size * min(1, 3 / max(1, crowd[link.head])) ** 0.5, 1))
    return tuple(strengths)


def _visibility(model: StructuralModel, query: Query) -> float:
    """From 0 to 1: how well the effect shows, and the bias of each design and of adjusting for each variable."""
    diagram = model.diagram
    others = tuple(name for name in diagram.observed if name not in query.do)
    samples = [(diagram.indicators, None)] if diagram.indicators else []
    sources = [((), None), *samples, *(((), population) for population in diagram.differences)]
    data = [Dataset(diagram.observed, (), (), *source) for source in sources]
    data += [Dataset(others, query.do, (), *source) for source in sources[1:] if query.do]
    study = Study(diagram, tuple(data), query)
    mistakes = [naive(study, index) for index in range(len(data))]
    adjustable = [name for name in others if name not in query.variables]
    singles = [adjusted(study, 0, (name,)) for name in adjustable if len(adjustable) <= _MOST_VARIABLES_TO_ADJUST]
    truth = true_effect(model.compiled, query)
    gaps = [truth, *(exact_value(estimator, model.compiled, study) - truth for estimator in (*mistakes, *singles))]
    weights = [3] * (1 + len(mistakes)) + [1] * len(singles)
    shown = [1 if abs(gap) < _NO_BIAS else min(1, abs(gap) / VISIBLE) for gap in gaps]
    if truth < -_NO_BIAS:
        shown[0] = 0  # A treatment that raises its outcome is the easiest to read.
    return sum(weight * share for weight, share in zip(weights, shown, strict=True)) / sum(weights)
