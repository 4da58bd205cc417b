"""Edits that say which of a dataset's values are sometimes missing, and what that depends on."""

from __future__ import annotations

from causal_canvas.edits import Edit
from causal_canvas.edits.datasets import CardEdit
from causal_canvas.edits.follow_up import FOLLOWED_UP, after_baseline
from causal_canvas.edits.links import with_links, without_links
from causal_canvas.edits.nodes import add_indicator
from causal_canvas.edits.references import renamed, unused_indicators, without
from causal_canvas.edits.side_effects import quoted
from causal_core.annotations import Card
from causal_core.diagram import Link, fresh_name, is_numbered, require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.limits import MAX_NAME_LENGTH


class ToggleMissing(CardEdit, frozen=True):
    """With no `indicator`, a variable that becomes sometimes missing gets one of its own.

    An indicator that selected the card's rows, and now covers a variable, no longer selects them.
    """

    indicator: str = ""
    name: str = ""

    def apply(self, document: Document) -> Document:
        card, name, indicator = self.card(document), self.name, self.indicator
        if name not in card.measured:
            label = document.vocabulary.label(name)
            raise StudyError(f"Only a measured variable can be missing, and “{label}” isn’t one of “{card.name}”.")
        former = card.missing.get(name)
        missing = {other: recording for other, recording in card.missing.items() if other != name}
        if not former and not indicator:
            indicator = new_indicator(document, name)
            document = add_indicator(document, indicator, beside=name)
            document = document.with_nodes({indicator: {"label": indicator_label(document, name)}})
        if indicator not in ("", former):
            missing[name] = indicator
        document = self.change(document, missing=missing, selected=without(card.selected, indicator))
        if former and is_own_indicator(former, name):
            return renamed(document, dict.fromkeys(unused_indicators(document, (former,))))
        return document

    def side_effects(self, before: Document, after: Document) -> list[str]:
        card = self.card(before)
        if self.indicator in card.selected:
            indicator, name = before.vocabulary.labelled((self.indicator, self.name))
            return [f"“{card.name}” now keeps the rows that “{indicator}” left out, without “{name}”."]
        gone = before.vocabulary.labelled(n for n in before.diagram.indicators if n not in after.diagram.indicators)
        return [f"{quoted(gone)} covered nothing else, and is deleted."] if gone else []


class ToggleCause(Edit, frozen=True):
    """Draws or deletes the arrow from `name` into an indicator."""

    indicator: str
    name: str = ""

    def apply(self, document: Document) -> Document:
        require_known([self.indicator], document.diagram.indicators, "The arrow", "an indicator")
        link = Link.arrow(self.name, self.indicator)
        return (without_links if link in document.diagram.links else with_links)(document, [link])


class KeepBaseline(CardEdit, frozen=True):
    """Turns a cohort that lost whole rows into one that has the baseline of those who left."""

    def apply(self, document: Document) -> Document:
        card = self.card(document)
        if not (missing := lost_to_follow_up(card, document)):
            return document
        selected = tuple(name for name in card.selected if name not in missing.values())
        return self.change(document, missing=missing, selected=selected)


def lost_to_follow_up(card: Card, document: Document) -> dict[str, str]:
    """For a cohort that loses whole rows, the `missing` that would keep the baseline. Otherwise nothing."""
    if card.design != "cohort" or card.missing or not card.selected:
        return {}
    stock = [name for name in card.selected if is_numbered(name, FOLLOWED_UP)]
    later = after_baseline(document, card.do)
    return {name: (stock or card.selected)[-1] for name in card.measured if name in later}


def new_indicator(document: Document, variable: str) -> str:
    """The name of the indicator that the variable would get."""
    return fresh_name(_own_indicator(variable), document.diagram.nodes)


def indicator_label(document: Document, variable: str) -> str:
    """A variable's own indicator is called after its label, if it has one."""
    label = document.node(variable).label
    return label and _own_indicator(label)


def is_own_indicator(indicator: str, variable: str) -> bool:
    """Whether it still has the name that it got when the variable was marked as sometimes missing."""
    return is_numbered(indicator, _own_indicator(variable))


def _own_indicator(name: str) -> str:
    return f"{name[: MAX_NAME_LENGTH - 20]} recorded"
