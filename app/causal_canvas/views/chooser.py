"""Choosing variables, from a list or by clicking them on the canvas."""

from __future__ import annotations

from collections.abc import Collection

import htpy as h
from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.html import pick, spot, toggle
from causal_canvas.views.state import ViewState
from causal_core.diagram import Names

_MOST_UNFILTERED = 15


def chooser(
    prompt: str, names: Names, chosen: Collection[str], toggling: Edit | ViewState, *, lit: bool = True
) -> h.Node:
    """`toggling` is sent with a variable as its `name`. If `lit`, the chosen ones stand out on the canvas."""
    marks = Spotlight(tuple(name for name in names if name in chosen), caption=f"{prompt} Click variables.")
    return h.div(".chooser", pick(toggling, "name"), spot(marks, pinned=True) if lit else {})[
        h.p(".muted")[prompt, " Click here or on the canvas." if names else " Draw some variables first."],
        len(names) > _MOST_UNFILTERED
        and h.input(
            {"aria-label": "Find a variable", "placeholder": "Find a variable", "data-filter": True}, type="search"
        ),
        h.div(".chips", {"role": "group", "aria-label": prompt})[
            [toggle(h.bdi[name], name in chosen, structs.replace(toggling, name=name), kind="chip") for name in names]
        ],
    ]
