"""What an edit did to the cards, in words. It is read off the two documents, so that no edit can forget to say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from causal_core.annotations import Card
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import few, listed


def card_changes(before: Document, after: Document, *, asked: str | None = None) -> list[str]:
    """A sentence for each change to a card that both documents have, but for the one that was `asked` for."""
    if before.data is after.data:
        return []
    old = {card.id: card for card in before.cards}
    vocabulary = Vocabulary(labels=before.vocabulary.labels + after.vocabulary.labels)  # Some may have been deleted.
    changed: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for card in after.cards:
        if card.id in old and card.id != asked and (changes := tuple(_changes(old[card.id], card, vocabulary))):
            changed.setdefault((changes, card.off_because if old[card.id].enabled else ""), []).append(card.name)
    return [_sentence(names, changes, reason) for (changes, reason), names in changed.items()]


def quoted(names: Iterable[str]) -> str:
    return few(f"“{name}”" for name in names)


def _sentence(names: list[str], changes: tuple[str, ...], reason: str) -> str:
    subject = f"Each of {quoted(names)}" if names[1:] else quoted(names)
    return f"{subject} {listed(changes)}{f', because {reason}' if reason else ''}."


def _changes(old: Card, new: Card, vocabulary: Vocabulary) -> Iterator[str]:
    if old.enabled != new.enabled:
        yield "is switched on again" if new.enabled else "is switched off"
    if new.assumed or (old.enabled and new.off_because):
        return  # The default dataset stands for whatever is drawn, and a reason says all that matters.
    for had, has, words, gained, lost in (
        (old.covered, new.covered, vocabulary, "now holds", "no longer holds"),
        (old.selected, new.selected, vocabulary, "is now selected by", "is no longer selected by"),
        (_gaps(old, new), _gaps(new, old), vocabulary, "now has gaps in", "no longer has gaps in"),
        (_source(old), _source(new), PLAIN, "now comes from", "no longer comes from"),
    ):
        if more := [name for name in has if name not in had]:
            yield f"{gained} {quoted(words.labelled(more))}"
        if fewer := [name for name in had if name not in has]:
            yield f"{lost} {quoted(words.labelled(fewer))}"


def _source(card: Card) -> Names:
    return () if card.population is None else (card.population,)


def _gaps(card: Card, other: Card) -> Names:
    """Of a variable that comes or goes, it is enough to say that."""
    return tuple(name for name in card.missing if name in other.covered)
