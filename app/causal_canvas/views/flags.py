"""Warnings about a study with no data, and S-nodes that are drawn but can't be doing what the user meant."""

from __future__ import annotations

from collections.abc import Iterator

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.html import Attributes, spot
from causal_canvas.views.icons import icon
from causal_core.document import Document
from causal_core.study import Study


def render(document: Document) -> h.Node:
    study = document.study
    if study.has_question and not study.datasets:
        lack = "Every dataset is switched off. Switch one on" if study.data else "There is no dataset. Add one"
        return _flag(f"{lack}, under “Data you have”.")
    return [_flag(text, spot(Spotlight((node,)))) for node, text in idle_s_nodes(study)]


def _flag(text: str, *attributes: Attributes) -> h.Node:
    return h.p(".card.warn.flag", *attributes)[icon("warning"), h.span[text]]


def idle_s_nodes(study: Study) -> Iterator[tuple[str, str]]:
    """Each such node, with what is wrong."""
    diagram, datasets = study.diagram, study.datasets.values()
    used = {*study.query.selected, *(name for dataset in datasets for name in dataset.selected)}
    linked = {end for pair in (*diagram.arrows, *diagram.arcs) for end in pair}
    for name in diagram.indicators:
        if name not in used:
            yield name, f"No dataset is selected by “{name}”, so it biases nothing. Tick it on a card if it should."
        elif name not in linked:
            yield name, f"Nothing points at “{name}”, so it selects at random. Draw arrows from what decides it."
    for population, differing in diagram.populations:
        square = diagram.squares[population]
        if not differing:
            yield square, f"“{population}” has no difference, so it counts as the target. Draw arrows to what differs."
        elif all(dataset.population != population for dataset in datasets):
            yield square, f"No dataset comes from “{population}”, so it changes nothing. Choose it on a card."
