"""Short notes beside the verdict, about what the data give though it wasn't asked."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context
from causal_core.answer import Verdict


def aside(kind: str, line: h.Node, account: h.Node) -> h.Element:
    return h.div(".card.aside", {"data-note": kind})[h.p[line], h.details[h.summary["See how"], account]]


def is_unanswered(context: Context) -> bool:
    return context.answer is not None and context.answer.verdict is not Verdict.DERIVABLE
