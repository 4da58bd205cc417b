"""The one gate before each region, tab, dialog and section of the report. A view declines what it doesn't name."""

from __future__ import annotations

from dataclasses import dataclass

import htpy as h

from causal_canvas.views.context import Context, View
from causal_core.errors import NotCoveredError


@dataclass(frozen=True)
class Covering:
    """A view that knows these of a study's `extensions` too. A bare one knows only those that are `FAMILIAR`."""

    view: View
    extensions: tuple[str, ...]

    def __call__(self, context: Context) -> h.Node:
        return self.view(context)


def gated(view: View, context: Context) -> h.Node:
    """What the view draws, or else a sentence on what it, or an analysis under it, doesn't cover."""
    try:
        context.study.require_familiar(*(view.extensions if isinstance(view, Covering) else ()))
        return view(context)
    except NotCoveredError as error:
        return h.p(".muted")[str(error)]
