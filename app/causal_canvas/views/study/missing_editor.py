"""The part of a card's editor on missing values: which variables have them, and what that depends on."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.missing import ToggleCause, ToggleMissing
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.chooser import chooser
from causal_canvas.views.html import act, button, spot
from causal_canvas.views.state import Marking, MissingRole
from causal_core.annotations import Card
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.words import few


def render(document: Document, card: Card, marking: Marking) -> h.Node:
    """One list at a time takes the clicks on the canvas."""
    used = {name for other in document.cards for name in (*other.selected, *other.recording())}
    spare = [name for name in document.diagram.indicators if name not in used]
    indicators = (*card.recording(), *card.selected, *spare)
    choosing = marking.role != "missing" and marking.indicator in indicators
    return [
        button("Which are sometimes missing?", act(Marking(card=card.id, role="missing")), kind="link")
        if choosing
        else chooser(
            "Which are sometimes missing?", card.measured, card.missing, ToggleMissing(card.id), document.vocabulary
        ),
        [_indicator(document, card, name, marking) for name in indicators],
    ]


def covered_by(card: Card, indicator: str) -> Names:
    return tuple(name for name in card.measured if card.missing.get(name) == indicator)


def _indicator(document: Document, card: Card, name: str, marking: Marking) -> h.Node:
    diagram, covered = document.diagram, covered_by(card, name)
    causes = tuple(tail for tail, head in diagram.arrows if head == name)
    called = document.vocabulary.label(name)
    opened = marking.role if marking.indicator == name else None

    def row(role: MissingRole, label: str, said: str) -> h.Node:
        state = Marking(card=card.id, role="missing" if opened == role else role, indicator=name)
        named = {"aria-label": f"{label}: {called}", "aria-expanded": str(opened == role).lower()}
        return h.button({"type": "button"}, named, act(state))[h.span(".muted")[label], h.bdi[said]]

    candidates = (*diagram.variables, *(other for other in diagram.indicators if other != name))
    return h.div(".recording.stack", {} if opened else spot(Spotlight((name, *covered))), data_indicator=name)[
        h.strong(dir="auto")[called],
        row(
            "covered",
            "Covers",
            few(document.vocabulary.shown(covered)) or ("whole rows" if name in card.selected else "nothing"),
        ),
        opened == "covered"
        and chooser(
            "Which go missing together?", card.measured, covered, ToggleMissing(card.id, name), document.vocabulary
        ),
        row("recording", "Depends on", few(document.vocabulary.shown(causes)) or "chance alone"),
        opened == "recording"
        and chooser(f"What does “{called}” depend on?", candidates, causes, ToggleCause(name), document.vocabulary),
    ]
