"""Bounds and the Wald ratio from the rows, where there is no estimate."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.files import SetOutcomeLimit
from causal_canvas.views.html import bind, section
from causal_core.annotations import Coding
from causal_core.document import Document
from causal_core.estimation.partial_results import PartialEstimate
from causal_core.estimation.results import Estimate


def render(estimate: Estimate, document: Document) -> h.Node:
    if estimate.comparisons:
        return None
    notes = [h.p(".muted")[note] for note in estimate.notes]
    if not (estimate.partial or estimate.ranged):
        return notes
    limits = estimate.ranged and _limits(estimate.ranged, document)
    return section("What can still be known", notes, limits, map(_card, estimate.partial))


def _limits(name: str, document: Document) -> h.Node:
    coding, label = document.node(name).coding or Coding(), document.vocabulary.label(name)

    def box(edit: SetOutcomeLimit, value: float | None) -> h.Node:
        described = {"id": f"outcome-{edit.side}", "aria-label": f"The {edit.side} that {label} could be"}
        shown = "" if value is None else f"{value:.12g}"
        return h.input(bind(edit, "to"), described, type="number", step="any", required=True, value=shown)

    least, most = box(SetOutcomeLimit(name, "least"), coding.least), box(SetOutcomeLimit(name, "most"), coding.most)
    return h.div(".levels")[h.bdi[label], h.div(".row")[h.span(".muted")["from"], least, h.span(".muted")["to"], most]]


def _card(found: PartialEstimate) -> h.Node:
    return h.div(".card.result.stack", {"data-partial": found.method})[
        h.p(".muted")[found.title],
        h.p(".headline")[h.strong[found.finding], h.span[found.method]],
        h.p[found.sampling],
        h.p(".muted")[found.account],
    ]
