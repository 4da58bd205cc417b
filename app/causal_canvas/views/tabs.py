"""The tabs under the verdict. Only the open one is drawn, so the others compute nothing."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.html import act, toggle
from causal_canvas.views.state import OpenTab, Tab

_TABS: dict[Tab, str] = {
    "paths": "Paths",
    "why": "Why",
    "design": "Design",
    "numbers": "Numbers",
    "implications": "Implications",
}


def render(context: Context) -> h.Node:
    shown = context.state(OpenTab).tab
    current = "why" if shown == "by_hand" else shown
    module = f"causal_canvas.views.{shown}"
    return [
        h.div(".tabs", role="tablist")[
            [
                h.button(
                    {"type": "button", "role": "tab", "id": f"tab-{tab}", "aria-selected": str(tab == current).lower()},
                    act(OpenTab(tab)),
                )[label]
                for tab, label in _TABS.items()
            ]
        ],
        h.div(".stack", {"role": "tabpanel", "id": f"panel-{shown}", "aria-labelledby": f"tab-{current}"})[
            current == "why" and context.study.has_question and _ways_to_why(shown),
            find_spec(module) and import_module(module).render(context),
        ],
    ]


def _ways_to_why(shown: Tab) -> h.Node:
    return h.div(".segmented")[
        toggle("Read the proof", shown == "why", OpenTab("why")),
        toggle("Derive it by hand", shown == "by_hand", OpenTab("by_hand")),
    ]
