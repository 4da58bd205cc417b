"""A dataset card while it is being edited."""

from __future__ import annotations

from typing import Literal, TypeAlias

import htpy as h

from causal_canvas.edits.datasets import (
    CardRole,
    MeasureAll,
    MeasureNew,
    RenameDataset,
    SetDatasetPopulation,
    SetSelectedBy,
    ToggleInDataset,
    marked,
)
from causal_canvas.edits.design import SetFinished
from causal_canvas.edits.usual_designs import RemoveDataset
from causal_canvas.views.chooser import chooser
from causal_canvas.views.html import act, bind, button, dataset_colour, field, tick, toggle
from causal_canvas.views.state import Marking
from causal_canvas.views.study import missing_editor
from causal_core.annotations import Card
from causal_core.document import Document
from causal_core.vocabulary import Vocabulary

_Part: TypeAlias = CardRole | Literal["missing"]


def render(document: Document, index: int, marking: Marking, file: h.Node = None) -> h.Node:
    card, name, diagram = document.cards[index], document.dataset_names[index], document.diagram
    roles = _roles(card, document.vocabulary)
    part: _Part = "missing" if marking.role in ("covered", "recording") else marking.role
    role = part if part in roles else "measured"
    choices = diagram.observed if role in ("measured", "do", "given") else diagram.variables
    return h.div(
        ".card.dataset.editing.stack",
        dataset_colour(index),
        {"data-dataset": name, "data-card": card.id, "data-focus": True},
        tabindex=-1,
    )[
        field("Name", h.input(bind(RenameDataset(card.id), "name"), value=name, maxlength=200, dir="auto")),
        h.div(".segmented")[
            [toggle(label, key == role, Marking(card=card.id, role=key)) for key, (label, _) in roles.items()]
        ],
        missing_editor.render(document, card, marking)
        if role == "missing"
        else chooser(
            roles[role][1], choices, marked(document, card, role), ToggleInDataset(card.id, role), document.vocabulary
        ),
        role == "measured"
        and h.div(".row")[
            button("All", act(MeasureAll(card.id, True)), kind="link"),
            button("None", act(MeasureAll(card.id, False)), kind="link"),
        ],
        role == "measured" and tick("Also what I draw later", card.measures_new, bind(MeasureNew(card.id), "on")),
        _selection(document, card),
        bool(diagram.populations) and _population(document, card),
        tick("Finished: no plan adds to it", card.finished, bind(SetFinished(card.id), "on")),
        file,
        h.div(".row.spread")[
            button("Remove", act(Marking(), RemoveDataset(card.id)), kind="link"),
            button("Done", act(Marking()), {"data-keys": "Escape"}, kind="primary"),
        ],
    ]


def _roles(card: Card, vocabulary: Vocabulary) -> dict[_Part, tuple[str, str]]:
    """Each role's label, and the question that its variables answer."""
    roles: dict[_Part, tuple[str, str]] = {
        "measured": ("Measured", "What was measured?"),
        "do": ("Randomised", "What did the experimenter set?"),
        "given": ("Strata", "Within whose levels was it sampled?"),
        "missing": ("Missing", ""),
    }
    if card.design == "case_control" and card.selected:
        roles["selecting"] = ("Matched", "Besides the outcome, what were controls matched on?")
    elif card.selected:
        roles["selecting"] = ("Who gets in", f"What does “{vocabulary.label(card.selected[-1])}” depend on?")
    if card.population:
        roles["differing"] = ("Differences", f"What works differently in “{card.population}”?")
    return roles


def _selection(document: Document, card: Card) -> h.Node:
    selected, indicators = card.selected, [name for name in document.diagram.indicators if name not in card.recording()]
    return (
        bool(indicators)
        and h.fieldset(".field")[
            h.legend["Selected by"],
            [
                tick(document.vocabulary.label(name), name in selected, bind(SetSelectedBy(card.id, name), "on"))
                for name in indicators
            ],
        ]
    )


def _population(document: Document, card: Card) -> h.Node:
    current = card.population
    return field(
        "Population",
        h.select(bind(SetDatasetPopulation(card.id), "population"))[
            h.option(value="", selected=current is None)["The target population"],
            [h.option(value=name, selected=name == current)[name] for name in document.diagram.differences],
        ],
    )
