"""A formula that is too long for the verdict, with room to read it."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.copying import copy_formula
from causal_canvas.views.formula import any_level, typeset
from causal_canvas.views.glossary import explained
from causal_core.formula.tree import Term


def render(context: Context) -> h.Node:
    document, answer = context.document, context.answer and context.answer.best
    if answer is None or answer.formula is None:
        return h.p(".muted")["The question has no formula at present."]
    return [
        h.p[h.strong[explained(answer.method), ". "], explained(answer.reason_in(context.document.vocabulary))],
        h.div(".wide-formula")[
            h.p[typeset(Term.of(document.study), document), " ="],
            h.div[typeset(answer.formula, document, document.query.variables)],
        ],
        any_level(answer.formula, document),
        copy_formula(document, answer.formula, kind=""),
    ]
