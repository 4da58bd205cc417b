"""A script: draws every view as the site does, with the analyses in another process. Prints what was imported."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from types import SimpleNamespace
from typing import get_args

from causal_canvas.analyses import OnTheSpot
from causal_canvas.conversation.reporting import report
from causal_canvas.conversation.tab import Tab  # noqa: F401
from causal_canvas.edits import Edit
from causal_canvas.examples import example
from causal_canvas.messages import decode
from causal_canvas.views import design, numbers, state
from causal_canvas.views.context import Context
from causal_canvas.views.frame import render
from causal_canvas.views.implications import derived_graphs

# Between them they have rows, bounds, a theorem's "no", a counterexample, missing values and a mediator.
EXAMPLES = ("simpson", "instrument", "self-censoring", "missing-at-random", "mediation")
PARTS = {
    "design": ("DesignPart", "part", design.Part),
    "numbers": ("NumbersPart", "part", numbers.Part),
    "implications": ("DerivedGraph", "kind", derived_graphs.Kind),
}


class Apart(OnTheSpot):
    def __init__(self, helper):
        super().__init__()
        self._helper = helper

    def value(self, function, *arguments, **_):
        return self._once((function, arguments), lambda: self._helper.submit(function, *arguments).result())

    def stream(self, function, *arguments, **_):
        return self._once((function, arguments), lambda: self._helper.submit(_all, function, arguments).result())


def _all(function, arguments):
    return tuple(function(*arguments))


def views(document):
    for tab in get_args(state.Tab):
        yield {"OpenTab": {"tab": tab}, "TwoWorlds": {"shown": True}, "TextPane": {"shown": True}}
    for tab, (name, field, parts) in PARTS.items():
        yield from ({"OpenTab": {"tab": tab}, name: {field: part}} for part in get_args(parts))
    yield from ({"OpenDialog": {"dialog": name, "about": document.cards[0].id}} for name in get_args(state.Dialog))
    yield from ({"Presenting": {"on": True, "shown": slide}} for slide in range(8))


if __name__ == "__main__":
    sys.modules["causal_canvas.views.charts.layouts"] = SimpleNamespace(layout_item=str)  # The site has them ready.
    with ProcessPoolExecutor(1, get_context("spawn")) as helper:
        analyses = Apart(helper)
        for document in map(example, EXAMPLES):
            document = decode(Edit, {"kind": "tidy"}).apply(document)
            for view in views(document):
                render(document, view, analyses)
            report(Context(document, {"FurtherSections": {"hangs_on": True, "savings": True}}, analyses))
    print(*sys.modules)
