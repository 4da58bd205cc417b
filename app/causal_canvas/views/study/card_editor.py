"""A dataset card while it is being edited."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.datasets import (
    CardRole,
    MeasureAll,
    RemoveDataset,
    RenameDataset,
    SetDatasetPopulation,
    SetSelectedBy,
    ToggleInDataset,
    marked,
)
from causal_canvas.views.chooser import chooser
from causal_canvas.views.html import act, bind, button, dataset_colour, field, tick, toggle
from causal_canvas.views.state import Marking
from causal_core.annotations import Card
from causal_core.document import Document


def render(document: Document, index: int, role: CardRole) -> h.Node:
    card, name, diagram = document.cards[index], document.dataset_names[index], document.diagram
    roles = _roles(card)
    role = role if role in roles else "measured"
    choices = diagram.observed if role in ("measured", "do", "given") else diagram.variables
    return h.div(
        ".card.dataset.editing.stack", dataset_colour(index), {"data-dataset": name, "data-focus": True}, tabindex=-1
    )[
        field("Name", h.input(bind(RenameDataset(index), "name"), value=name, maxlength=200, dir="auto")),
        h.div(".segmented")[
            [toggle(label, key == role, Marking(card=index, role=key)) for key, (label, _) in roles.items()]
        ],
        chooser(roles[role][1], choices, marked(document, card, role), ToggleInDataset(index, role)),
        role == "measured"
        and h.div(".row")[
            button("All", act(MeasureAll(index, True)), kind="link"),
            button("None", act(MeasureAll(index, False)), kind="link"),
        ],
        bool(diagram.indicators) and _selection(document, index),
        bool(diagram.populations) and _population(document, index),
        h.div(".row.spread")[
            button("Remove", act(Marking(), RemoveDataset(index)), kind="link"),
            button("Done", act(Marking()), {"data-keys": "Escape"}, kind="primary"),
        ],
    ]


def _roles(card: Card) -> dict[CardRole, tuple[str, str]]:
    """Each role's label, and the question that its variables answer."""
    roles: dict[CardRole, tuple[str, str]] = {
        "measured": ("Measured", "What was measured?"),
        "do": ("Randomised", "What did the experimenter set?"),
        "given": ("Strata", "Within whose levels was it sampled?"),
    }
    if card.design == "case_control" and card.selected:
        roles["selecting"] = ("Matched", "Besides the outcome, what were controls matched on?")
    elif card.selected:
        roles["selecting"] = ("Who gets in", f"What does “{card.selected[-1]}” depend on?")
    if card.population:
        roles["differing"] = ("Differences", f"What works differently in “{card.population}”?")
    return roles


def _selection(document: Document, index: int) -> h.Node:
    selected = document.cards[index].selected
    return h.fieldset(".field")[
        h.legend["Selected by"],
        [tick(name, name in selected, bind(SetSelectedBy(index, name), "on")) for name in document.diagram.indicators],
    ]


def _population(document: Document, index: int) -> h.Node:
    current = document.cards[index].population
    return field(
        "Population",
        h.select(bind(SetDatasetPopulation(index), "population"))[
            h.option(value="", selected=current is None)["The target population"],
            [h.option(value=name, selected=name == current)[name] for name in document.diagram.differences],
        ],
    )
