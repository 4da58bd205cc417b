"""The charts of a counterexample: pairs of bars that match for each dataset, and differ for the answer."""

from __future__ import annotations

import json
from math import ceil

import numpy as np

from causal_canvas.views.charts import Values, assignments, measure, number, table
from causal_canvas.views.why.exhibit import Exhibit, WorldComparison
from causal_core.formula.printing import spoken
from causal_core.formula.tree import Term, starred, unstarred
from causal_core.models.checking import data_terms
from causal_core.models.counterexample import Counterexample, counterexample_json
from causal_core.models.estimators import true_effect
from causal_core.tables import Array
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import listed

_MOST_BARS = 24
_MOST_MARKED = 8
_MOST_LABELLED = 4
_PLAIN_GAP = 0.04
_MOST_DATASETS = 8


def exhibit(found: Counterexample, vocabulary: Vocabulary = PLAIN) -> Exhibit:
    told = data_terms(found.part)
    more_patterns = any(term.levels for term in told[_MOST_DATASETS:])
    datasets = tuple(_compare(found, term, vocabulary) for term in told[:_MOST_DATASETS])
    answer = _compare(found, Term.asked(found.part.query), vocabulary)
    file = json.dumps({"counterexample": counterexample_json(found)})
    return Exhibit(found.obstruction, found.part, datasets, answer, _difference(found, vocabulary), file, more_patterns)


def _difference(found: Counterexample, vocabulary: Vocabulary) -> str:
    query = found.part.query
    one, other = (true_effect(model, query) for model in found.models)
    quantity = measure(query.with_names(vocabulary.labelled))
    if abs(one - other) < _PLAIN_GAP:
        levels, values = _cells(found, Term.asked(query))
        widest = np.abs(values[0] - values[1]).argmax()
        quantity, (one, other) = _label(Term.asked(query), levels[widest], vocabulary), values[:, widest]
    roomy = [vocabulary.label(name) for name in query.do if found.models[0].levels[name] > 2]
    levels_used = f" These worlds give {listed(roomy)} three levels." if roomy else ""
    return f"{quantity}: {number(one)} in world A, but {number(other)} in world B.{levels_used}"


def _cells(found: Counterexample, term: Term) -> tuple[list[dict[str, int]], Array]:
    """The levels of each cell, and a row of values for each world."""
    baselines = map(starred, term.do if term.is_counterfactual else ())
    names = tuple(name for name in (*term.do, *baselines, *term.given, *term.outcomes) if name not in dict(term.levels))
    tables = np.array([model.probability(term).along(names) for model in found.models])
    return [dict(zip(names, cell, strict=True)) for cell in np.ndindex(tables.shape[1:])], tables.reshape(2, -1)


def _label(term: Term, levels: dict[str, int], vocabulary: Vocabulary) -> str:
    levels = levels | dict(term.levels)
    outcomes, do, given = (
        assignments((vocabulary.label(n), levels[n]) for n in part) for part in (term.outcomes, term.do, term.given)
    )
    if term.is_counterfactual:
        baseline = assignments((f"{vocabulary.label(name)}*", levels[starred(name)]) for name in term.do)
        return f"{spoken(term, (), (), vocabulary)} at {', '.join(filter(None, (do, baseline, given, outcomes)))}"
    conditions = ", ".join(filter(None, (do and f"do({do})", given)))
    return f"P({outcomes} | {conditions})" if conditions else f"P({outcomes})"


def _compare(found: Counterexample, term: Term, vocabulary: Vocabulary) -> WorldComparison:
    levels, values = _cells(found, term)
    shown = np.sort(np.lexsort((-values[0], -np.abs(values[0] - values[1]).round(9)))[:_MOST_BARS])
    axis = tuple(levels[0]) if len(levels) <= _MOST_MARKED else ()
    marks = [",".join(str(cell[name]) for name in axis) for cell in levels] if axis else []
    bars = _paired_bars(values[:, shown], [_label(term, levels[cell], vocabulary) for cell in shown], marks)
    titles = tuple(vocabulary.label(own := unstarred(name)) + "*" * (own != name) for name in axis)
    return WorldComparison(term, bars, titles, len(levels), len(shown))


def _paired_bars(heights: Array, labels: list[str], marks: list[str]) -> Values:
    top = ceil(heights.max() * 10) / 10
    tips = list(zip(labels, *(map(number, world) for world in heights), strict=True))
    one, other = (
        [(cell + offset, height, *tips[cell]) for cell, height in enumerate(world)]
        for world, offset in zip(heights.tolist(), (-0.19, 0.19), strict=True)
    )
    labelled = (*one, *other) if len(labels) <= _MOST_LABELLED else ()
    return {
        "x": {"start": -0.5, "end": len(labels) - 0.5},
        "y": {"start": -0.3 * top if marks else 0, "end": 1.25 * top},
        "axis": {"bounds": [0, top]},
        "marks": table("x y text", ((cell, -0.18 * top, mark) for cell, mark in enumerate(marks))),
        "ticks": {"ticks": [0, top]},
        "a": table("x top cell a b", one),
        "b": table("x top cell a b", other),
        "figures": table("x y text", ((bar[0], bar[1], number(bar[1], 2)) for bar in labelled)),
    }
