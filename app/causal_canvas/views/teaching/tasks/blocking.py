"""The exercise of finding a set to adjust for."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.homework import Commit
from causal_canvas.edits.question import ToggleRole
from causal_canvas.views.chooser import chooser
from causal_canvas.views.context import Context
from causal_canvas.views.html import act, button, listed
from causal_canvas.views.teaching.tasks import feedback, latest
from causal_core.annotations import Attempt


def committed(context: Context) -> Attempt | None:
    """The answer lapses when the student changes the conditioned set."""
    attempt = latest(context)
    return attempt if attempt and attempt.names == context.document.conditioned else None


def render(context: Context) -> h.Node:
    document, chosen, attempt = context.document, context.document.conditioned, committed(context)
    others = (name for name in document.diagram.observed if name not in document.query.variables)
    check = f"Adjust for {listed(document.vocabulary.labelled(chosen))}" if chosen else "No adjustment is needed"
    return [
        chooser(
            "Your set.",
            tuple(dict.fromkeys((*others, *chosen))),
            chosen,
            ToggleRole("conditioned"),
            context.document.vocabulary,
            lit=False,
        ),
        h.div(".row")[
            button(check, act(Commit(Attempt(names=chosen))), kind="primary"),
            button("No set works", act(Commit(Attempt(yes=False, names=chosen)))),
        ],
        attempt is not None and feedback(context, attempt),
    ]
