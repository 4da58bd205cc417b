"""The Design tab. Only its open part is drawn, so the others compute nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias

import htpy as h

from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.copying import download_report, protocol_button
from causal_canvas.views.design import analysis, applying, assumptions, costs, effects, notes, plans, savings
from causal_canvas.views.html import toggle

Part: TypeAlias = Literal["next", "savings", "assumptions", "effects", "costs", "notes"]


class DesignPart(ViewState, frozen=True):
    part: Part = "next"


def render(context: Context) -> h.Node:
    shown = context.state(DesignPart).part
    answered = context.formula is not None
    parts: dict[Part, tuple[str, Callable[[Context], h.Node]]] = {
        "next": ("Analysis", analysis.render) if answered else ("Plans", plans.render),
        "savings": ("Leave out", savings.render),
        "assumptions": ("Hangs on", assumptions.render),
        "effects": ("Other effects", effects.render),
        "costs": ("Costs, limits", costs.render),
        "notes": ("Notes", notes.render),
    }
    return h.div(".design.stack")[
        h.div(".segmented.design-parts", {"role": "group", "aria-label": "Parts of the design"})[
            [toggle(label, part == shown, DesignPart(part)) for part, (label, _) in parts.items()]
        ],
        applying.undo_banner(context) if shown in ("next", "savings") else None,
        h.div(".stack", id=f"design-{shown}")[parts[shown][1](context)],
        h.div(".design-report.row.spread")[
            protocol_button(),
            download_report(),
        ],
    ]
