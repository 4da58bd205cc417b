"""The exercise of saying whether the question can be answered."""

from __future__ import annotations

import htpy as h

from causal_canvas.views import why
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import toggle, working
from causal_canvas.views.teaching.tasks import mark
from causal_core.answer import Verdict


class Claim(ViewState, frozen=True):
    fingerprint: str = ""
    answerable: bool = False


def committed(context: Context) -> bool:
    return context.state(Claim).fingerprint == context.fingerprint


def render(context: Context) -> h.Node:
    claimed = context.state(Claim).answerable if committed(context) else None
    choices = {"Yes, they do": True, "No, they don’t": False}
    return [
        h.div(".row")[
            [
                toggle(text, yes == claimed, Claim(context.fingerprint, yes), kind="button")
                for text, yes in choices.items()
            ]
        ],
        claimed is not None and _marked(context, claimed),
    ]


def _marked(context: Context, claimed: bool) -> h.Node:
    answer = context.answer
    if answer is None:
        return working() if context.progress.working else mark(None, h.p[context.progress.problem])
    if answer.verdict == Verdict.UNDECIDED:
        return mark(None, h.p[answer.reason])
    answerable = answer.formula is not None
    return [
        mark(
            claimed == answerable,
            h.p[f"It {'can' if answerable else 'can’t'} be answered. {answer.reason}"],
            answer.formula is not None
            and h.div[typeset(answer.formula, context.document, context.study.query.variables)],
        ),
        why.render(context),
    ]
