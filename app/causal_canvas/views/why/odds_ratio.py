"""The odds ratio, where a selected sample still gives it. A case-control study is told so without asking."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import term
from causal_canvas.views.html import section, spot
from causal_core.criteria.odds_ratio import OddsRatio
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.remarks.asides import odds_ratio_of_interest
from causal_core.remarks.missing import rows_of
from causal_core.words import listed


def account(context: Context) -> h.Node:
    found = odds_ratio_of_interest(context.subject)
    return _account(found, context.document) if found else None


def render(context: Context) -> h.Node:
    body = account(context)
    return body and section(term("odds ratio", "The odds ratio"), h.div(".card")[body])


def _account(found: OddsRatio, document: Document) -> h.Element:
    def said(names: Names) -> str:
        return listed(document.vocabulary.shown(names))

    exposure, outcome, within = said((found.exposure,)), said((found.outcome,)), said(found.within)
    sample = rows_of(document, found.term.data or 0)
    if not found.causal:
        meaning = f"It describes how {exposure} and {outcome} go together, which needn’t be the effect of {exposure}."
    elif within:
        meaning = f"It is the causal odds ratio within each level of {within}. The overall one can differ."
    else:
        meaning = f"No back-door path is open, so it is the causal odds ratio of {exposure} on {outcome}."
    return h.div(".stack", {"data-odds-ratio": "causal" if found.causal else "associational"})[
        h.p[
            f"The odds ratio of {exposure} and {outcome}",
            f", within levels of {within}," if within else None,
            f" is the same in {sample} as in the target population:",
        ],
        h.div(".equation")[typeset(found.formula_in(document.vocabulary), document)],
        h.p(".muted")[
            "A prime (′) marks the reference level, such as unexposed. ",
            f"Any one level of {said(found.helpers)} will do." if found.helpers else None,
        ],
        h.p[meaning],
        h.ul(".claims")[
            [
                h.li(spot(Spotlight.of_independence(claim, document)), tabindex=0)[
                    f"Conditioning on {said(claim.right)} leaves it unchanged: ",
                    f"given {said(claim.given)}, that says nothing about {said(claim.left)}.",
                ]
                for claim in found.reasons
            ]
        ],
    ]
