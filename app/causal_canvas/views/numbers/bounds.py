"""Bounds and the Wald ratio in the made-up model, beside its truth."""

from __future__ import annotations

from typing import NamedTuple

import htpy as h

from causal_canvas.views.charts import number
from causal_canvas.views.context import Context
from causal_canvas.views.html import section, working
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.models.strengths import chosen_strengths, with_defaults
from causal_core.remarks.bounds import still_known
from causal_core.study import Study


class _Span(NamedTuple):
    low: float
    high: float


class _Values(NamedTuple):
    truth: float
    spans: tuple[_Span | None, ...]


def render(context: Context) -> h.Node:
    if not (ways := still_known(context.subject)):
        return None
    found = context.analyses.value(_values, context.study, chosen_strengths(context.document), ways)
    if found.value is None:
        return working() if found.working else None
    truth, spans = found.value
    entries = [
        _entry(way.labelled(context.document.vocabulary), span, truth)
        for way, span in zip(ways, spans, strict=True)
        if span
    ]
    return section("What can still be known", h.ul(".estimates")[entries])


def _entry(way: Bounds | Wald, span: _Span, truth: float) -> h.Node:
    if isinstance(way, Wald):
        finding, account = number(span.low), way.assumption
    else:
        finding, account = f"{number(span.low)} to {number(span.high)}", way.standing
    return h.li({"data-partial": way.method})[
        h.div(".row.spread")[h.strong[way.method], h.span(".finding")[finding]],
        _scale(span, truth, least=-1 if way.query.do else 0),
        h.p(".muted")[account],
    ]


def _scale(span: _Span, truth: float, least: int) -> h.Node:
    """All that the answer could be before any data, with the span and the truth on it."""

    def place(value: float) -> str:
        return f"{min(max((value - least) / (1 - least), 0), 1):.1%}"

    style = f"--low: {place(span.low)}; --high: {place(span.high)}; --truth: {place(truth)}"
    return h.div(".range", {"role": "img", "aria-label": f"The truth is {number(truth)}"}, style=style)[
        h.span[number(least, 0)], h.span(".track")[h.span(".truth")["truth"]], h.span["1"]
    ]


def _values(study: Study, chosen: tuple[float | None, ...], ways: tuple[Bounds | Wald, ...]) -> _Values:
    from causal_core.models.bounds import exact_ranges, exact_wald
    from causal_core.models.counterfactuals import true_answer

    structural = with_defaults(study.diagram, study.query, chosen)
    model = structural.compiled

    def span(way: Bounds | Wald) -> _Span | None:
        if isinstance(way, Bounds):
            return _Span(*map(float, exact_ranges(way, model, study).result))
        return None if (ratio := exact_wald(way, model, study)) is None else _Span(ratio, ratio)

    return _Values(true_answer(structural, study.query), tuple(map(span, ways)))
