"""Present mode: the diagram in large type, and with it one result at a time."""

from __future__ import annotations

from functools import partial
from itertools import islice

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views import overlays, paths, verdict
from causal_canvas.views.context import Context, View
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import act, button, spot, variable_chips, working
from causal_canvas.views.icons import icon_button
from causal_canvas.views.state import Presenting
from causal_canvas.views.study import cards
from causal_canvas.views.why.derivation import explanation
from causal_core.answer import Verdict
from causal_core.criteria.adjustment_routes import Wishes
from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.tree import free_variables
from causal_core.layout import node_boxes
from causal_core.remarks.bounds import still_known
from causal_core.steps import Rule, Step
from causal_core.study import Study

_MOST_SETS = 5
_TALL, _LEAST_TALL = 0.6, 270


def bar(context: Context) -> h.Node:
    shown, slides = place(context), _slides(context)
    back, onward = Presenting(True, max(shown - 1, 0)), Presenting(True, min(shown + 1, len(slides) - 1))
    return [
        h.span(".heading", dir="auto")[context.document.title],
        h.nav({"aria-label": "Presentation"})[
            h.span(".muted")[f"{shown + 1} of {len(slides)}"],
            icon_button("theme", "Light or dark", act("theme")),
            button("← Back", act(back), {"data-keys": "ArrowLeft PageUp Backspace"}, kind="quiet"),
            button("Reveal →", act(onward), {"data-keys": "ArrowRight PageDown Space"}, kind="primary"),
            button("Exit", act(Presenting()), {"data-keys": "Escape"}, kind="quiet"),
        ],
    ]


def render(context: Context) -> h.Node:
    layout = {"data-beside": _is_tall(context.document)}
    return h.div(".slide.stack", layout, role="status")[_slides(context)[place(context)](context)]


def place(context: Context) -> int:
    """Which slide is showing. The first has only what is given."""
    return max(0, min(context.state(Presenting).shown, len(_slides(context)) - 1))


def _is_tall(document: Document) -> bool:
    """Such a diagram is drawn larger with the slide beside it than under it."""
    points = [box[:2] for box in node_boxes(document).values()] or [(0, 0)]
    width, height = (max(p[axis] for p in points) - min(p[axis] for p in points) for axis in (0, 1))
    return height > max(_TALL * width, _LEAST_TALL)


def _slides(context: Context) -> list[View]:
    query = context.study.query
    slides: list[View] = [_datasets]
    if not context.study.is_familiar:
        return slides
    if context.study.has_question:
        slides += [_paths, _sets, _verdict] if query.do and not query.extensions else [_paths, _verdict]
    if answer := context.answer:
        slides += [partial(_step, number, step) for number, step in enumerate(answer.best.steps, start=1)]
        if answer.verdict == Verdict.IMPOSSIBLE and not answer.binary:
            from causal_canvas.views.teaching import no_slides  # They need numpy.

            slides += no_slides.slides(context)
        slides += [partial(_still_known, found) for found in still_known(context.subject)]
    return slides


def _datasets(context: Context) -> h.Node:
    return [cards.fixed(context.document), h.p(".muted.onward")[h.kbd["→"], " to reveal"]]


def _paths(context: Context) -> h.Node:
    keys, names = overlays.legend(context), context.document.dataset_names
    within = f" in “{names[context.dataset]}”" if context.dataset is not None and len(names) > 1 else ""
    return [h.h2[f"Open paths{within}"], h.div(".row")[keys or "No path is open."], paths.conditioned_line(context)]


def _sets(context: Context) -> h.Node:
    found = context.analyses.value(_first_sets, context.study, context.dataset)
    if found.value is None:
        return working() if found.working else h.p[found.problem]
    vocabulary = context.document.vocabulary
    sets = [
        h.span(".card", spot(Spotlight(names, given=names)), tabindex=0)[
            variable_chips(names, vocabulary) if names else "None is needed"
        ]
        for names in found.value
    ]
    return [h.h2["Sets to adjust for"], h.div(".row")[sets or "No set works with these data."]]


def _verdict(context: Context) -> h.Node:
    return verdict.card(context, bare=True)


def _step(number: int, step: Step, context: Context) -> h.Node:
    document, claim = context.document, step.independence
    result = typeset(step.result, document, free_variables(step.term))
    read = step.rule is Rule.READ  # It leaves the term as it is.
    return h.div(".stack", spot(Spotlight.of_independence(claim, document), pinned=True) if claim else {})[
        h.h2[f"Step {number}. {step.rule.value}"],
        h.div(".equation")[result if read else [typeset(step.term, document), " = ", result]],
        read and h.p(".muted")[explanation(step, document)],
        claim is not None and h.p(".muted")[f"because {claim.labelled(document.vocabulary)}"],
    ]


def _still_known(found: Bounds | Wald, context: Context) -> h.Node:
    found = found.labelled(context.document.vocabulary)
    how, caveat = (found.formula, found.assumption) if isinstance(found, Wald) else (found.idea, found.standing)
    return [h.h2[found.method], h.p[how], h.p(".muted")[caveat]]


def _first_sets(study: Study, dataset: int | None) -> tuple[Names, ...]:
    return tuple(islice(AdjustmentSets(study, Wishes(dataset=dataset)).minimal(), _MOST_SETS))
