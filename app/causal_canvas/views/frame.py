"""One drawing of the whole editor: the canvas's scene, and the HTML of each region around it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import htpy as h

from causal_canvas.analyses import Analyses
from causal_canvas.scene import scene
from causal_canvas.views import cards, dialogs, lesson, overlays, question, tabs, top_bar, verdict
from causal_canvas.views.context import Context
from causal_canvas.views.state import Marking, TextPane
from causal_core.document import Document


def render(document: Document, view_state: Mapping[str, Any], analyses: Analyses) -> dict[str, Any]:
    """`scene` and `page` are data. Every other key names a region of `static/shell/layout.js`."""
    context = Context(document, view_state, analyses)
    marking = context.state(Marking)
    regions: dict[str, h.Node] = {
        "top": top_bar.render(document.title, context.state(TextPane).shown, False),
        "lesson": lesson.render(document.lesson),
        "question": question.render(document, marking.question),
        "cards": cards.render(document, marking),
        "strip": overlays.strip(context),
        "legend": [overlays.legend(context), overlays.guidance(context)],
        "text": dialogs.text_pane(context),
        "verdict": verdict.render(context),
        "tabs": tabs.render(context),
        "dialog": dialogs.render(context),
    }
    page = {"title": document.title, "mode": "edit", "locked": False, "announcement": verdict.announcement(context)}
    return {
        "scene": scene(document, context.highlights),
        "page": page,
        **{name: str(h.fragment[node]) for name, node in regions.items()},
    }
