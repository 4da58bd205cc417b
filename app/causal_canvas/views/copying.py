"""Buttons that copy the formula or the derivation, as LaTeX or as plain text."""

from __future__ import annotations

from collections.abc import Sequence

import htpy as h

from causal_canvas.requests.formats import CopyText
from causal_canvas.views.html import act, button
from causal_core.document import Document
from causal_core.formats.answer_text import derivation_latex, derivation_text, formula_latex, formula_text
from causal_core.formula.tree import Formula
from causal_core.steps import Step


def copy_formula(document: Document, formula: Formula, *, kind: str = "link") -> h.Element:
    return _pair("formula", formula_latex(document, formula), formula_text(document, formula), kind)


def copy_derivation(document: Document, formula: Formula, steps: Sequence[Step], *, kind: str = "link") -> h.Element:
    latex, text = derivation_latex(document, formula, steps), derivation_text(document, formula, steps)
    return _pair("derivation", latex, text, kind)


def _pair(subject: str, latex: str, text: str, kind: str) -> h.Element:
    return h.div(".row")[
        button("Copy LaTeX", {"aria-label": f"Copy LaTeX of the {subject}"}, act(CopyText(latex, True)), kind=kind),
        button("Copy text", {"aria-label": f"Copy text of the {subject}"}, act(CopyText(text)), kind=kind),
    ]
