"""Putting other data on the cards in a click, and taking them off in another."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.design import UseData
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import act, button
from causal_core.data import Dataset


class AppliedData(ViewState, frozen=True):
    """The last change that was applied. It can be taken back for as long as the data are as it left them."""

    edit: UseData | None = None
    text: str = ""


def apply_button(context: Context, data: tuple[Dataset, ...], text: str, *, kind: str = "") -> h.Node:
    edit = UseData(data, context.study.data)
    return button("Apply", act(edit, AppliedData(edit, text)), {"aria-label": f"Apply: {text}"}, kind=kind)


def undo_banner(context: Context) -> h.Node:
    applied = context.state(AppliedData)
    if applied.edit is None or applied.edit.data != context.study.data:
        return None
    back = UseData(applied.edit.replacing, applied.edit.data)
    return h.div(".card.applied.row.spread", role="status")[
        h.span[h.strong["Applied. "], applied.text],
        button("Undo", act(back, AppliedData()), {"aria-label": "Undo this change of data"}),
    ]
