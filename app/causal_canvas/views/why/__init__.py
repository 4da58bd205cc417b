"""The Why tab: the proof of the verdict, and the named results that bear on the study."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.html import working
from causal_canvas.views.lazily import lazily
from causal_canvas.views.why import bounds, checklists, instruments, odds_ratio, recoverable, routes

_counterexample = lazily("why.counterexample")


def render(context: Context) -> h.Node:
    if not context.study.has_question:
        return h.p(".muted")["Ask a question, and the reasons for its verdict appear here."]
    answer = context.answer
    if answer is None and context.progress.working:
        return working("The reasons follow the verdict…")
    return h.div(".why")[
        answer is not None and context.formula is not None and routes.render(context, answer.best),
        (answer is None or answer.formula is None) and _counterexample(context),
        bounds.render(context),
        # The named results are about plain questions.
        not context.study.query.extensions
        and [part.render(context) for part in (odds_ratio, checklists, recoverable, instruments)],
    ]
