"""What each selected sample says about the outcome with no other data."""

from __future__ import annotations

from collections.abc import Iterator

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import Attributes, section, spot, working
from causal_core.criteria.recovery import is_observational, recoverability, recoverable_about
from causal_core.diagram import Names
from causal_core.formula.tree import Term
from causal_core.listing import End, limited, split
from causal_core.remarks.missing import rows_of
from causal_core.study import Study
from causal_core.words import listed

_MOST = 6


def render(context: Context) -> h.Node:
    study = context.study
    return [
        section(
            f"From {rows_of(context.document, position)} alone",
            h.div(".stack", {"data-recoverable": position})[_body(context, position)],
        )
        for position, dataset in study.complete_cases.datasets.items()
        if is_observational(dataset) and dataset.selected and set(study.query.outcomes) <= set(dataset.measured)
    ]


def _body(context: Context, position: int) -> h.Node:
    study = context.study
    result = context.analyses.stream(_list_recoverable, study, position)
    found, end = split(result.value)

    def lit(outcomes: Names, given: Names = ()) -> Attributes:
        claim = recoverability(study, position, outcomes, given)
        return {**spot(Spotlight.of_independence(claim, context.document)), "tabindex": 0}

    if found:
        unselected = [Term(each.outcomes, given=each.given) for each in found]
        return [
            h.p(".muted")["Selection doesn’t distort these, nor anything worked out from one of them."],
            h.ul(".claims")[[h.li(lit(t.outcomes, t.given))[typeset(t, context.document)] for t in unselected]],
            h.p(".muted")[f"Only the first {len(found)} are listed."] if end and not end.complete else None,
        ]
    if end:
        outcomes = listed(context.document.vocabulary.shown(study.query.outcomes))
        return h.p(".card", lit(study.query.outcomes))[
            f"No measured variables separate {outcomes} from selection. ",
            "So the sample alone doesn’t say how common each outcome is, overall or in any subgroup.",
        ]
    return working() if result.working else h.p(".muted")[result.problem]


def _list_recoverable(study: Study, position: int) -> Iterator[Term | End]:
    return limited(recoverable_about(study, position, study.query.outcomes), _MOST)
