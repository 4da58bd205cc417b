"""Keeping the cards, the question and the details in step with the diagram's nodes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from msgspec import structs

from causal_core.annotations import Card, LinkDetail
from causal_core.data import Query
from causal_core.diagram import Diagram, Link, Names, Pair
from causal_core.document import Document
from causal_core.layout.curves import turned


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
    links = (
        moved_detail(detail, Link(nodes[link.tail], link.kind, nodes[link.head]))
        for link, detail in document.link_details.items()
        if link.tail in nodes and link.head in nodes
    )
    return replace(
        document,
        diagram=diagram,
        data=each_card(document, lambda card: _card_with(card, names, populations)),
        query=Query(*map(names, structs.astuple(document.query))),
        conditioned=names(document.conditioned),
        node_details={nodes[name]: detail for name, detail in document.node_details.items() if name in nodes},
        link_details=dict(links),
    )


def with_latent(document: Document, name: str) -> Document:
    """A latent variable can't be measured or asked about, so it leaves the cards and the question."""

    def others(group: Names) -> Names:
        return without(group, name)

    diagram = document.diagram
    populations = {population: population for population in diagram.differences}
    return replace(
        document,
        diagram=replace(diagram, latent=(*others(diagram.latent), name)),
        data=each_card(document, lambda card: _card_with(card, others, populations)),
        query=Query(*map(others, structs.astuple(document.query))),
        conditioned=others(document.conditioned),
    )


def with_observed(document: Document, diagram: Diagram, name: str) -> Document:
    """The document with `diagram`, which can observe one more variable. It joins the cards that measured everything."""
    everything = set(document.diagram.observed)

    def joined(card: Card) -> Card:
        return structs.replace(card, measured=(*card.measured, name)) if everything <= set(card.covered) else card

    return replace(document, diagram=diagram, data=each_card(document, joined))


def each_card(document: Document, change: Callable[[Card], Card]) -> tuple[Card, ...] | None:
    """The default dataset needs no change, since it is made from the diagram."""
    return None if document.data is None else tuple(map(change, document.data))


def without(group: Names, name: str) -> Names:
    return tuple(other for other in group if other != name)


def moved_detail(detail: LinkDetail, link: Link) -> tuple[Link, LinkDetail]:
    """The key and detail for `link`. An arc is filed with its ends sorted, which may turn its bend around."""
    if link.kind == "<->" and link.tail > link.head:
        return Link.arc(link.tail, link.head), turned_detail(detail)
    return link, detail


def turned_detail(detail: LinkDetail) -> LinkDetail:
    return structs.replace(detail, bend=detail.bend and turned(detail.bend))


def _card_with(card: Card, names: Callable[[Names], Names], populations: Mapping[str, str]) -> Card:
    do, given = names(card.do), names(card.given)
    # An experiment or stratified sample that lost its variable would pass for a plain survey, so it is switched off.
    intact = len(do) + len(given) == len(card.do) + len(card.given)
    return structs.replace(
        card,
        measured=names(card.measured),
        do=do,
        given=given,
        selected=names(card.selected),
        population=None if card.population is None else populations.get(card.population),
        enabled=card.enabled and intact,
    )
