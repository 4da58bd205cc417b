"""The tabs under the verdict. Only the open one is drawn, so the others compute nothing."""

from __future__ import annotations

import htpy as h

from causal_canvas.attachments import names_files
from causal_canvas.views import paths, why
from causal_canvas.views.context import Context, View
from causal_canvas.views.gate import gated
from causal_canvas.views.html import act, remembered, toggle
from causal_canvas.views.lazily import lazily
from causal_canvas.views.state import OpenTab, Tab
from causal_canvas.views.teaching import by_hand

_TABS: dict[Tab, str] = {
    "estimate": "Estimate",
    "paths": "Paths",
    "why": "Why",
    "design": "Design",
    "numbers": "Numbers",
    "implications": "Implications",
}
_VIEWS: dict[Tab, View] = {
    "estimate": lazily("estimate"),
    "paths": paths.render,
    "why": why.render,
    "by_hand": by_hand.render,
    "design": lazily("design"),
    "numbers": lazily("numbers"),
    "implications": lazily("implications"),
}


def render(context: Context) -> h.Node:
    shown, has_files = context.state(OpenTab).tab, names_files(context.document)
    current = "why" if shown == "by_hand" else shown
    may_derive = shown == "by_hand" or not context.study.query.extensions
    return [
        _tab_list(current, has_files or current == "estimate"),
        h.div(".stack", {"role": "tabpanel", "id": f"panel-{shown}", "aria-labelledby": f"tab-{current}"})[
            current == "why" and context.study.has_question and may_derive and _ways_to_why(shown),
            gated(_VIEWS[shown], context),
        ],
    ]


@remembered
def _tab_list(current: Tab, with_estimate: bool) -> h.Node:
    return h.div(class_=["tabs", {"with-estimate": with_estimate}], role="tablist")[
        [
            h.button(
                {"type": "button", "role": "tab", "id": f"tab-{tab}", "aria-selected": str(tab == current).lower()},
                act(OpenTab(tab)),
            )[label]
            for tab, label in _TABS.items()
            if with_estimate or tab != "estimate"
        ]
    ]


@remembered
def _ways_to_why(shown: Tab) -> h.Node:
    return h.div(".segmented")[
        toggle("Read the proof", shown == "why", OpenTab("why")),
        toggle("Derive it by hand", shown == "by_hand", OpenTab("by_hand")),
    ]
