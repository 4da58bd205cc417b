"""Keeping the cards, the question and the details in step with the diagram's nodes."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeAlias

from msgspec import structs

from causal_canvas.edits import DeclinedError
from causal_canvas.edits.side_effects import quoted
from causal_canvas.spotlight import Spotlight
from causal_core.annotations import Card, Choice, LinkDetail, Matching, NodeDetail
from causal_core.data import Dataset
from causal_core.diagram import Diagram, Link, Names, Pair
from causal_core.document import Document
from causal_core.layout.curves import turned
from causal_core.vocabulary import PLAIN, Vocabulary

Renaming: TypeAlias = Callable[[Names], Names]
"""Gives the new names of those that stay."""


def renamed(document: Document, changes: Mapping[str, str | None]) -> Document:
    """The document with some nodes renamed, or deleted if their new name is None, wherever they are mentioned."""
    old = document.diagram

    def names(group: Names) -> Names:
        return tuple(new for name in group if (new := changes.get(name, name)) is not None)

    def pairs(group: tuple[Pair, ...]) -> tuple[Pair, ...]:
        return tuple((ends[0], ends[1]) for ends in map(names, group) if len(ends) == 2)

    populations = {
        population: new
        for population, square in old.squares.items()
        if (new := changes.get(square, population)) is not None
    }
    differences = tuple((new, names(old.differences[population])) for population, new in populations.items())
    diagram = Diagram(
        names(old.variables), pairs(old.arrows), pairs(old.arcs), names(old.latent), names(old.indicators), differences
    )
    # A square's name depends on which names the other nodes have, so it may change though nobody asked for that.
    nodes = {name: new for name in old.order if (new := changes.get(name, name)) is not None}
    nodes |= {old.squares[population]: diagram.squares[new] for population, new in populations.items()}
    groups = {
        group.name: structs.replace(group, name=changes.get(group.name) or group.name, members=members)
        for group in document.groups
        if (members := names(group.members))
    }
    ends = nodes | {name: group.name for name, group in groups.items()}
    links = (
        moved_detail(detail, Link(ends[link.tail], link.kind, ends[link.head]))
        for link, detail in document.link_details.items()
        if link.tail in ends and link.head in ends
    )

    def follow(card: Card) -> Card:
        earlier = card.before_latent and dataset_with(card.before_latent, names, populations)
        changed = card_with(card, names, populations, "was deleted", document.vocabulary)
        return structs.replace(changed, before_latent=earlier, matching=rematched(card))

    def rematched(card: Card) -> Matching | None:
        """A renamed variable keeps its column."""
        if card.matching is None:
            return None
        columns = {name: name for name in changes if name in card.covered} | dict(card.matching.columns)
        kept = ((new, column) for name, column in columns.items() for new in names((name,)) if new != column)
        return structs.replace(card.matching, columns=tuple(kept))

    def carried(detail: NodeDetail) -> NodeDetail:
        if detail.replacing is None:
            return detail
        former, digest = detail.replacing
        return structs.replace(detail, replacing=(nodes[former], digest) if former in nodes else None)

    return replace(
        document,
        diagram=diagram,
        data=each_card(document, follow),
        query=document.query.with_names(names),
        conditioned=names(document.conditioned),
        choice=document.choice and _choice_with(document.choice, names),
        node_details={nodes[name]: carried(detail) for name, detail in document.node_details.items() if name in nodes},
        link_details=dict(links),
        groups=tuple(groups.values()),
    )


def _choice_with(choice: Choice, names: Renaming) -> Choice:
    reads = tuple((card, names(variables)) for card, variables in choice.reads)
    return Choice(None if choice.adjusted is None else names(choice.adjusted), choice.card, reads)


def regrouped(document: Document, members: Mapping[str, Names]) -> Document:
    """The document with other members in its groups. A group that is left with none goes, with its links' bends."""
    groups = tuple(structs.replace(g, members=members[g.name]) for g in document.groups if members[g.name])
    gone = {name for name, left in members.items() if not left}
    links = {link: d for link, d in document.link_details.items() if gone.isdisjoint((link.tail, link.head))}
    return replace(document, groups=groups, link_details=links)


def require_free(document: Document, name: str, own: str | None = None) -> None:
    # Names that differ only in how an accent is encoded would look the same.
    wanted = unicodedata.normalize("NFC", name)
    for other in (*document.diagram.nodes, *document.group):
        if other != own and unicodedata.normalize("NFC", other) == wanted:
            kind = "group" if other in document.group else "node"
            raise DeclinedError(f"There already is a {kind} named “{name}”.", Spotlight(nodes=document.members(other)))


def with_observed(document: Document, diagram: Diagram, name: str) -> Document:
    """The document with `diagram`, which can observe one more variable. Only cards that say so measure it."""
    return replace(document, diagram=diagram, data=each_card(document, lambda card: offered(card, name)))


def offered(card: Card, name: str) -> Card:
    return structs.replace(card, measured=(*card.measured, name)) if card.measures_new else card


def each_card(document: Document, change: Callable[[Card], Card]) -> tuple[Card, ...] | None:
    """The default dataset needs no change, since it is made from the diagram."""
    return document.data and tuple(map(change, document.cards))


def without(group: Names, name: str) -> Names:
    return tuple(other for other in group if other != name)


def moved_detail(detail: LinkDetail, link: Link) -> tuple[Link, LinkDetail]:
    """The key and detail for `link`. An arc is filed with its ends sorted, which may turn its bend around."""
    if link.kind == "<->" and link.tail > link.head:
        return Link.arc(link.tail, link.head), turned_detail(detail)
    return link, detail


def turned_detail(detail: LinkDetail) -> LinkDetail:
    return structs.replace(detail, bend=detail.bend and turned(detail.bend))


def card_with(card: Card, names: Renaming, populations: Mapping[str, str], fate: str, vocabulary: Vocabulary) -> Card:
    """`fate` says what became of the nodes that `names` and `populations` leave out."""
    changed = card.holding(dataset_with(card.dataset, names, populations))
    lost = _essentials_lost(card, names, populations, vocabulary)
    if not lost:
        return changed
    return structs.replace(changed, off_because=f"{quoted(lost[:1])} {fate}")


def dataset_with(dataset: Dataset, names: Renaming, populations: Mapping[str, str]) -> Dataset:
    return structs.replace(
        dataset.with_names(names),
        population=None if dataset.population is None else populations.get(dataset.population),
        enabled=dataset.enabled and not _essentials_lost(dataset, names, populations),
    )


def _essentials_lost(
    dataset: Dataset, names: Renaming, populations: Mapping[str, str], vocabulary: Vocabulary = PLAIN
) -> list[str]:
    """Without its treatment, its strata or its population, a dataset would pass for a survey of the target."""
    lost = [vocabulary.label(name) for name in (*dataset.do, *dataset.given) if not names((name,))]
    return lost if dataset.population is None or dataset.population in populations else [dataset.population, *lost]


def unused_indicators(document: Document, among: Names) -> list[str]:
    """Those of some indicators that no card, question, note or other node has a use for."""
    used = {
        *document.query.selected,
        *(name for card in document.cards for name in (*card.selected, *card.recording())),
    }
    used |= {name for card in document.cards if card.before_latent for name in card.before_latent.recording()}
    used |= {tail for tail, head in document.diagram.arrows if head not in among or head in used}
    return [name for name in among if name not in used and not document.node(name).note]
