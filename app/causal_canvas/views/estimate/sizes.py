"""How many people each dataset needs, for an interval of a width that the user chooses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated

import htpy as h
from msgspec import Meta

from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import bind, field, section
from causal_core.estimation.results import Estimate
from causal_core.estimation.sizes import deviations, sizes_for


class WantedWidth(ViewState, frozen=True):
    width: Annotated[float, Meta(ge=1e-9, le=1e12)] | None = None


def from_pilot(context: Context, pilot: Estimate) -> h.Node:
    if not any((spread := deviations(pilot)).values()):
        return None
    result = pilot.comparisons[0].result
    basis = "These files are taken as a pilot. A small one gives only a rough size."
    if any(support.lacking and support.lacking.guessed for support in pilot.support):
        basis += " The interval will be wider than this for as long as the rows lack some of the people asked about."
    return section("How many people", sizes(context, spread, float(f"{(result.high - result.low) / 2:.1g}"), basis))


def sizes(context: Context, spread: Mapping[int, float], usual_width: float, basis: str) -> h.Node:
    width, names = context.state(WantedWidth).width or usual_width, context.document.dataset_names
    control = h.input(
        bind(WantedWidth(), "width"), type="number", min="1e-9", step="any", required=True, value=f"{width:g}"
    )
    return [
        h.div(".wanted-width")[field("For a 95% interval this wide, from end to end", control)],
        h.table(".shares")[
            h.tbody[
                [
                    h.tr({"data-size": names[index]})[
                        h.th(scope="row")[names[index]], h.td[f"{_rounded(size):,} people"]
                    ]
                    for index, size in sizes_for(width, spread).items()
                ]
            ]
        ],
        h.p(".muted")[basis, len(spread) > 1 and " This split takes the fewest people in all."],
    ]


def _rounded(size: int) -> int:
    """Up, to two figures."""
    unit: int = 10 ** max(len(str(size)) - 2, 0)
    return -(-size // unit) * unit
