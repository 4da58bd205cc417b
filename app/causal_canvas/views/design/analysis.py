"""Analysis: the formula as steps that a statistician can follow. The report shows them too."""

from __future__ import annotations

import htpy as h

from causal_canvas.views.context import Context
from causal_canvas.views.design import plans
from causal_canvas.views.glossary import term
from causal_canvas.views.html import listed, section
from causal_core.document import Document
from causal_core.formula.tree import Formula
from causal_core.planning.recipe import recipe


def render(context: Context) -> h.Node:
    if context.answer is None or context.formula is None:
        return None
    return [instructions(context.formula, context.document), context.answer.formula is None and plans.render(context)]


def instructions(formula: Formula, document: Document) -> h.Node:
    how = recipe(formula, document.study, document.dataset_names, document.vocabulary)
    models = [h.li[model] for model in how.weight_models]
    return [
        section(
            "How to analyse the data",
            bool(how.covariates) and h.p[f"The covariates are {listed(document.vocabulary.shown(how.covariates))}."],
            h.ol(".recipe")[[h.li[step] for step in how.steps]],
        ),
        section("Or weight instead", models and h.ol(".recipe")[models], h.p[how.weighting]) if how.weighting else None,
        section([term("strata", "Strata"), " that must not be empty"], h.ul(".recipe")[[h.li[s] for s in how.strata]])
        if how.strata
        else None,
    ]
