"""The dataset cards, and the menu that adds one."""

from __future__ import annotations

from itertools import accumulate

import htpy as h
from markupsafe import Markup

from causal_canvas.attachments import Attached, names_files
from causal_canvas.edits.datasets import CardRole, SwitchDataset
from causal_canvas.edits.missing import KeepBaseline, lost_to_follow_up
from causal_canvas.edits.usual_designs import DESIGNS, AddDataset, lacking_for, new_id
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.files import file_line
from causal_canvas.views.html import (
    act,
    button,
    chips,
    dataset_colour,
    listed,
    remembered,
    section,
    spot,
    variable_chips,
)
from causal_canvas.views.icons import icon
from causal_canvas.views.state import Marking, OpenTab
from causal_canvas.views.study import card_editor
from causal_core.annotations import Card
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.vocabulary import Vocabulary
from causal_core.words import few

_CHIP_ROOM, _CHIP_PADDING = 100, 6
"""In characters."""
_ADD_DATASET = Markup(button("+ Add dataset", act(Marking(adding=True)), kind="link"))
_ADD_FILE = Markup(button("+ Add a file, for an estimate", act(OpenTab("estimate")), kind="link"))


def render(document: Document, marking: Marking, attached: Attached | None = None) -> h.Node:
    attached = attached or {}
    return section(
        "Data you have",
        [
            card_editor.render(document, index, marking, file_line(document, index, attached, editing=True))
            if card.id == marking.card
            else _card(document, index, file_line(document, index, attached))
            for index, card in enumerate(document.cards)
        ],
        _unmeasured(document),
        _designs(document) if marking.adding else _ADD_DATASET,
        not marking.adding and _estimate_offer(document),
    )


def _estimate_offer(document: Document) -> h.Node:
    """The Estimate tab shows only once a card names a file."""
    if not (document.study.has_question and document.study.datasets) or names_files(document):
        return None
    return _ADD_FILE


def fixed(document: Document) -> h.Node:
    """The cards where they can't be edited."""
    return section("Data you have", [_card(document, index, editable=False) for index in document.study.datasets])


def describe_design(card: Card, vocabulary: Vocabulary) -> str:
    card = card.with_names(vocabulary.labelled)
    how = f"{listed(card.do)} randomised" if card.do else "Observational"
    parts = [
        card.given and f"sampled within levels of {listed(card.given)}",
        card.selected and f"selected by {listed(f'“{name}”' for name in card.selected)}",
        card.population and f"in “{card.population}”",
    ]
    return ", ".join((how, *([part for part in parts if part] or ["whole population"])))


def _card(document: Document, index: int, file: h.Node = None, *, editable: bool = True) -> h.Node:
    card, diagram = document.cards[index], document.diagram
    squares = (diagram.squares[card.population],) if card.population else ()
    offers = editable and card.enabled and bool(lost_to_follow_up(card, document))
    return _drawn_card(
        card, index, squares, diagram.observed, document.vocabulary, editable, offers, Markup(file or "")
    )


@remembered
def _drawn_card(
    card: Card,
    index: int,
    squares: Names,
    observed: Names,
    vocabulary: Vocabulary,
    editable: bool,
    offers: bool,
    file: Markup,
) -> h.Node:
    name = card.name
    lit = spot(Spotlight((*card.covered, *card.selected, *card.recording(), *squares), caption=name))
    state = {"role": "switch", "aria-checked": str(card.enabled).lower(), "aria-label": f"Use {name}"}
    head = [
        h.button(".name", {"aria-label": f"Edit {name}"}, act(Marking(card=card.id)))[h.bdi[name], icon("edit")],
        h.button(".switch", state, act(SwitchDataset(card.id, not card.enabled)))["on" if card.enabled else "off"],
    ]
    classes = {"class": "card dataset stack" + ("" if card.enabled else " off"), "data-dataset": name}
    return h.div(classes, {"data-card": editable and card.id}, dataset_colour(index), lit)[
        h.div(".row.spread")[head if editable else h.strong[name]],
        h.p(".muted")[describe_design(card, vocabulary), card.finished and "; finished"],
        not card.enabled and card.off_because and h.p(".muted")[f"Off, because {card.off_because}."],
        _measured(card, observed, vocabulary),
        bool(card.missing) and h.p(".muted.gaps")[f"Sometimes missing: {few(vocabulary.shown(card.missing))}."],
        offers and _baseline_offer(card),
        file,
    ]


def _baseline_offer(card: Card) -> h.Node:
    return h.div(".offer")[
        h.p(".muted")["This card drops those who left altogether. Most cohorts know their baseline."],
        button("Keep their baseline", act(KeepBaseline(card.id)), kind="link"),
    ]


def _measured(card: Card, observed: Names, vocabulary: Vocabulary) -> h.Node:
    if not card.measured:
        return h.p(".muted")["Nothing is measured yet."]
    measured = vocabulary.shown(card.measured)
    if len(shown := _fitting(measured)) >= len(measured) - 1:
        return variable_chips(card.measured, vocabulary)
    covered = set(card.covered)
    lacking = vocabulary.shown(name for name in observed if name not in covered)
    if not lacking:
        return chips([f"All {len(covered)} variables"])
    if _fitting(lacking) == lacking:
        return h.p(".muted")["All but ", chips(lacking)]
    return chips([*shown, f"and {len(measured) - len(shown)} more"])


def _unmeasured(document: Document) -> h.Node:
    """A variable that is drawn after the cards were made is on none of them."""
    held = {name for dataset in document.study.datasets.values() for name in dataset.covered}
    lacking = [name for name in document.diagram.observed if name not in held]
    if not held or not lacking:
        return None
    lit = spot(Spotlight(tuple(lacking), caption="In no dataset"))
    return h.p(".muted.unmeasured", lit)[f"In no dataset: {few(document.vocabulary.shown(lacking))}."]


def _fitting(names: Names) -> Names:
    """The first names, as many as make a few rows of chips."""
    widths = accumulate(len(name) + _CHIP_PADDING for name in names)
    return names[: max(1, sum(width <= _CHIP_ROOM for width in widths))]


def _designs(document: Document) -> h.Node:
    options = []
    for design, usual in DESIGNS.items():
        # The new card opens on what the design had to guess.
        key = new_id(design, document)
        guessed: CardRole = "selecting" if usual.indicator else "differing" if design == "elsewhere" else "measured"
        editing = Marking(card=key, role="missing" if usual.drops_out else guessed)
        lacking = lacking_for(design, document)
        options.append(
            h.button(act(AddDataset(design, key), editing), disabled=bool(lacking))[
                h.strong[usual.name], h.span(".muted")[lacking or usual.description]
            ]
        )
    return h.div(
        ".card.stack.designs", {"role": "group", "aria-label": "Kinds of study", "data-focus": True}, tabindex=-1
    )[options, button("Cancel", act(Marking()), {"data-keys": "Escape"}, kind="quiet")]
