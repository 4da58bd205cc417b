"""Overlap: how unevenly each group's rows had to be weighted to stand for the target."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.html import dataset_colour, section
from causal_core.estimation.results import WEIGHT_EDGES, Estimate, Support

_MOST_SHOWN = 6
_BINS = [
    f"under {WEIGHT_EDGES[0]:g}",
    *map("{:g} to {:g}".format, WEIGHT_EDGES, WEIGHT_EDGES[1:]),
    f"over {WEIGHT_EDGES[-1]:g}",
]


def render(context: Context, estimate: Estimate) -> h.Node:
    if not estimate.support:
        return None
    thinnest = sorted(estimate.support, key=lambda support: support.effective)[:_MOST_SHOWN]
    shown = [support for support in estimate.support if support in thinnest]
    return section(
        "Overlap and weights",
        h.p(".muted")[
            "Each group is weighted to resemble the people asked about. Bars to the right are people who count many "
            "times over, because few others are like them.",
            len(shown) < len(estimate.support) and f" These are the thinnest of {len(estimate.support)} groups.",
        ],
        h.ul(".estimates")[[_group(context, support) for support in shown]],
    )


def _group(context: Context, support: Support) -> h.Element:
    name = context.document.dataset_names[support.dataset]
    lacking = support.lacking
    return h.li(".support", {"data-support": support.group}, dataset_colour(support.dataset))[
        h.div[
            h.strong[support.group or name],
            h.p(".muted")[
                support.arm and f"For {support.arm}: ",
                f"{support.people:,} people in {name}, worth {support.effective:,.0f} once weighted. ",
                f"One carries at most {max(support.largest, 0.001):.1%}.",
            ],
            lacking is not None and h.p(".lacking")[f"Lacks {lacking.who}: {lacking.share:.0%} of the target."],
        ],
        _histogram(support),
    ]


def _histogram(support: Support) -> h.Element:
    counts = list(zip(_BINS, support.histogram, strict=True))
    label = "; ".join(f"{count:,} with a weight of {words}" for words, count in counts if count)
    most = max(support.histogram) or 1
    return h.div(".weights", {"aria-label": label, "data-tip": label}, role="img")[
        h.div(".bars")[[h.span(style=f"height: {count and max(100 * count / most, 7):.0f}%") for _, count in counts]],
        h.div(".row.spread")[h.span["×¼"], h.span["×1"], h.span["×8"]],
    ]
