"""Carrying a plan out in a document."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from causal_core.annotations import Card, Design
from causal_core.data import Dataset
from causal_core.diagram import fresh_name
from causal_core.document import Document


def with_data(document: Document, data: Sequence[Dataset]) -> Document:
    """The document with `data` on its cards, in order. Further datasets get new cards, and further cards go."""
    names = list(document.dataset_names)
    cards = [
        structs.replace(card, name=card.name if document.data else name, **structs.asdict(dataset))
        for card, name, dataset in zip(document.cards, names, data, strict=False)
    ]
    for dataset in data[len(cards) :]:
        stem, design = _described(dataset)
        names.append(fresh_name(stem, names))
        cards.append(Card(**structs.asdict(dataset), name=names[-1], design=design))
    return replace(document, data=tuple(cards))


def _described(dataset: Dataset) -> tuple[str, Design]:
    if dataset.population is not None:
        return "New trial" if dataset.do else "New survey", "elsewhere"
    if dataset.do:
        return "New trial", "volunteer_trial" if dataset.selected else "trial"
    return ("New sample", "survey") if dataset.selected else ("New census", "census")
