"""The view for a frame in another page: the diagram and its verdict alone."""

from __future__ import annotations

from typing import Any

import htpy as h

from causal_canvas.direction import html_in_order
from causal_canvas.scene import scene
from causal_canvas.views import overlays, paths, verdict
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.gate import gated
from causal_canvas.views.paths.conditioned import judgement
from causal_canvas.views.study.question import in_words
from causal_core.teaching.setting import task_of


class Embedded(ViewState, frozen=True):
    on: bool = False


def frame(context: Context) -> dict[str, Any]:
    """An embed's code carries this too, so that a reader who only looks needs no Python."""
    document, asked = context.document, context.study.has_question
    if task_of(document) or document.problem_set:
        shown, legend = h.div(".card")[h.p["This is an exercise. Open it in the editor to do it."]], None
    else:
        shown = h.div[asked and gated(_answer, context)]
        legend = overlays.legend(context)
    regions: dict[str, h.Node] = {"verdict": shown, "legend": legend}
    return {
        "scene": scene(document, None if legend is None else context.lit),
        **{name: html_in_order(str(h.fragment[region])) for name, region in regions.items()},
    }


def _answer(context: Context) -> h.Node:
    return [in_words(context.document), verdict.card(context, bare=True), paths.conditioned_line(context)]


def is_working(context: Context) -> bool:
    return context.study.has_question and (context.progress.working or judgement(context).working)
