"""The odds ratio, where a selected sample still gives it. A case-control study is told so without asking."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import term
from causal_canvas.views.html import section, spot
from causal_canvas.views.why.asides import aside, is_unanswered
from causal_core.criteria.odds_ratio import OddsRatio, biased_samples, is_sampled_by_outcome, odds_ratio
from causal_core.document import Document
from causal_core.words import listed


def note(context: Context) -> h.Node:
    if (found := _found(context)) is None:
        return None
    recovered = " can still be recovered" if is_unanswered(context) else " can be recovered too"
    line: h.Node = [
        h.strong["The ", term("odds ratio"), recovered],
        f", within levels of {listed(found.within)}. " if found.within else ". ",
        "It is causal." if found.causal else "It is an association, and may not be the effect.",
    ]
    return aside("odds-ratio", line, _account(found, context.document))


def render(context: Context) -> h.Node:
    if (found := _found(context)) is None:
        return None
    return section(term("odds ratio", "The odds ratio"), h.div(".card")[_account(found, context.document)])


def _found(context: Context) -> OddsRatio | None:
    study = context.study
    bears = any(is_unanswered(context) or is_sampled_by_outcome(study, position) for position in biased_samples(study))
    return context.analyses.value(odds_ratio, study).value if bears else None


def _account(found: OddsRatio, document: Document) -> h.Element:
    exposure, outcome, within = found.exposure, found.outcome, listed(found.within)
    sample = "the sample" if document.data is None else f"“{document.dataset_names[found.term.data or 0]}”"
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
        h.div(".equation")[typeset(found.formula, document)],
        h.p(".muted")[
            "A prime (′) marks the reference level, such as unexposed. ",
            f"Any one level of {listed(found.helpers)} will do." if found.helpers else None,
        ],
        h.p[meaning],
        h.ul(".claims")[
            [
                h.li(spot(Spotlight.of_independence(claim, document.diagram)), tabindex=0)[
                    f"Conditioning on {listed(claim.right)} leaves it unchanged: ",
                    f"given {listed(claim.given)}, that says nothing about {listed(claim.left)}.",
                ]
                for claim in found.reasons
            ]
        ],
    ]
