"""The line under the verdict that judges the conditioned set, in the dataset whose paths are shown."""

from __future__ import annotations

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.edits.roles import SetConditioned
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import act, button, spot, working
from causal_canvas.views.icons import icon
from causal_canvas.views.paths.blocking_sets import choosing, flaw_spotlight, show_paths
from causal_core.diagram import Names
from causal_core.remarks.adjusting import Judgement, detail, halfway_headline, headline, judge, still_to_add
from causal_core.words import few

_LOOKS = {"enough": "yes", "lacking": "unknown", "flawed": "no"}


def judgement(context: Context) -> Result[Judgement | None]:
    return context.analyses.value(judge, context.study.total, context.document.conditioned, context.dataset)


def _offer(context: Context, found: Judgement) -> h.Node:
    """A set that is being tried out doesn't displace one that was chosen, unless the user says so."""
    choice, adjustment = context.document.choice, found.here
    if choice is None or adjustment.formula is None or not adjustment.variables:
        return None
    if set(choice.adjusted or ()) == set(adjustment.variables):
        return None
    return [" ", button("Use this set", act(choosing(context, adjustment)), kind="link")]


def _rest_of_the_answer(context: Context, names: Names) -> h.Node:
    label = f"Add {few(context.document.vocabulary.shown(names))}, as the answer does"
    return [" ", button(label, act(SetConditioned((*context.document.conditioned, *names))), kind="link")]


def conditioned_line(context: Context, *, under_the_answer: bool = False) -> h.Node:
    """Kept apart from the verdict, so that a green verdict is never read as approval of the conditioned set."""
    document = context.document
    if document.query.extensions or not context.study.is_familiar or not (document.query.do or document.conditioned):
        return None
    result = judgement(context)
    if (found := result.value) is None:
        waiting = working("Checking the adjustment…") if result.working else h.p(".muted")[result.problem]
        return h.div(".conditioned-line", {"data-adjustment": "working"})[waiting]
    flaw, said = found.here.flaw, (found, context.study, document.dataset_names)
    shown = flaw_spotlight(flaw, document.vocabulary) if flaw else Spotlight(found.here.variables)
    pointing = {**spot(shown), "tabindex": 0} if shown.nodes else {}
    rest = still_to_add(found, context.subject) if under_the_answer else ()
    return h.div(".conditioned-line", {"data-adjustment": found.state, "data-halfway": bool(rest)}, pointing)[
        icon("info" if rest else _LOOKS[found.state]),
        h.p[
            h.strong[halfway_headline(found, document.vocabulary) if rest else headline(*said, document.vocabulary)],
            " ",
            h.span(".muted")[explained(detail(*said, document.vocabulary))],
            [" ", show_paths(context, found.elsewhere.dataset)] if found.elsewhere else None,
            _rest_of_the_answer(context, rest) if rest else _offer(context, found),
        ],
    ]
