"""The parts of the report that restate the study: its question, its diagram and its datasets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import htpy as h
from markupsafe import Markup

from causal_canvas.views.formula import typeset
from causal_canvas.views.html import dataset_colour
from causal_canvas.views.study.cards import describe_design
from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formats.svg import to_svg
from causal_core.formula.contrasts import effect_in_words
from causal_core.formula.tree import Term
from causal_core.words import listed

_MOST_LISTED = 10


def question(document: Document) -> h.Node:
    query = document.query.with_names(document.vocabulary.labelled)
    if not query.outcomes:
        return h.p["The study asks no question yet."]
    words = [
        "What is the",
        effect_in_words(query) if query.do else f"distribution of {listed(query.outcomes)}",
        f"within levels of {listed(query.given)}" if query.given else "",
        f"among those selected by {listed(query.selected)}" if query.selected else "in the whole target population",
    ]
    return [h.p(".lead")[" ".join(filter(None, words)), "?"], h.p[typeset(Term.of(document.study), document)]]


def diagram(document: Document) -> h.Node:
    drawn = document.diagram
    if not drawn.nodes:
        return h.p["The diagram is empty."]
    recorded = ", or for a value’s being recorded" if "missing" in document.study.extensions else ""
    key = {
        "An arrow allows a direct effect.": drawn.arrows,
        "A dashed arc allows a hidden common cause.": drawn.arcs,
        "A dashed outline marks a latent variable.": drawn.latent,
        f"A double ring stands for being in a sample{recorded}.": drawn.indicators,
        "A square points at what may work differently in another population.": drawn.populations,
    }
    caption = " ".join(meaning for meaning, present in key.items() if present)
    # The conditioned set is only being tried out, and may not be the one that the formula uses.
    return h.figure[Markup(to_svg(replace(document, conditioned=()))), h.figcaption(".muted")[caption]]


def datasets(document: Document) -> h.Node:
    names, used = document.dataset_names, document.study.datasets
    off = [f"“{name}”" for index, name in enumerate(names) if index not in used]
    rows = [
        (
            h.bdi(".dataset-name", dataset_colour(index))[names[index]],
            describe_design(document.cards[index], document.vocabulary),
            [_measures(dataset.measured, document), _gaps(dataset.with_names(document.vocabulary.labelled))],
        )
        for index, dataset in used.items()
    ]
    return [
        table(("Dataset", "Design", "Measures"), rows) if rows else h.p["No dataset is in use."],
        h.p(".muted")[f"Switched off, and not used here: {listed(off)}."] if off else None,
    ]


def _measures(measured: Names, document: Document) -> str:
    if len(measured) > _MOST_LISTED and len(measured) == len(document.diagram.observed):
        return f"All {len(measured)} variables that can be measured"
    return listed(document.vocabulary.shown(measured)) or "Nothing"


def _gaps(dataset: Dataset) -> h.Node:
    covered = {r: [name for name, own in dataset.missing.items() if own == r] for r in dataset.recording()}
    return [h.p(".muted")[f"{listed(names)}: recorded only where “{r}” is 1."] for r, names in covered.items()]


def table(headings: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Node:
    return h.table[
        h.thead[h.tr[[h.th(scope="col")[heading] for heading in headings]]],
        h.tbody[[h.tr[h.th(scope="row")[first], [h.td[cell] for cell in cells]] for first, *cells in rows]],
    ]
