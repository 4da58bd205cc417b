"""Repeated studies of a chosen size: how widely each estimator scatters, and how many people it takes."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.numbers import SetSampleSize
from causal_canvas.requests.numbers import DownloadSample
from causal_canvas.views.charts import number
from causal_canvas.views.context import Context
from causal_canvas.views.html import act, bind, button, section
from causal_canvas.views.numbers import sizes
from causal_canvas.views.numbers.bias import heading, live_chart
from causal_canvas.views.numbers.estimate_chart import ChartedEstimate, Scatter
from causal_core.annotations import MAX_SAMPLE_SIZE
from causal_core.models.estimators import REPEATS


def render(context: Context) -> h.Node:
    figure, found = live_chart(context, sampled=True)
    return [
        figure,
        section("Size of each dataset", [_size(context, index) for index in context.study.datasets]),
        section(
            f"Over {REPEATS} repeats",
            h.p(".muted")[
                "Each dot is one repeat of the whole study, estimated as your own files would be. ",
                "More data narrows a wrong answer without moving it.",
            ],
            found is not None and h.ul(".estimates")[[_entry(row) for row in found.rows]],
        ),
        sizes.render(context),
    ]


def _size(context: Context, index: int) -> h.Element:
    name = context.document.dataset_names[index]
    return h.div(".sample-size")[
        h.span(dir="auto")[name],
        h.input(
            bind(SetSampleSize(context.document.cards[index].id, 1), "size"),
            {"aria-label": f"Size of {name}"},
            type="number",
            min=1,
            max=MAX_SAMPLE_SIZE,
            required=True,
            value=context.document.cards[index].size,
        ),
        button("CSV", act(DownloadSample(index)), {"aria-label": f"Download a simulated {name} as CSV"}),
    ]


def _entry(row: ChartedEstimate) -> h.Element:
    spread = row.spread
    if spread is None:
        finding = "too many strata to simulate"
    elif spread.estimates:
        low, high = spread.middle
        finding = f"95% between {number(low)} and {number(high)}"
    else:
        finding = "no estimate"
    return h.li({"data-estimate": row.estimator.kind})[
        heading(row, h.span(".muted")[finding]), spread is not None and _declined(spread)
    ]


def _declined(spread: Scatter) -> h.Node:
    total = len(spread.estimates) + spread.declined
    return [
        total < REPEATS and h.p(".muted")[f"From {total} repeats, as each takes a while to fit."],
        spread.declined > 0
        and h.p(".card.warn", {"data-declined": True})[
            f"{spread.declined} of {total} repeats gave no estimate. The commonest reason: {spread.reason}",
            len(spread.estimates) > 0 and " The dots show only the others.",
        ],
    ]
