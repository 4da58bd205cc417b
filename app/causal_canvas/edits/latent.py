"""Making a variable latent, and observable again with all that it had."""

from __future__ import annotations

from dataclasses import replace

from msgspec import structs

from causal_canvas.edits.references import Renaming, card_with, dataset_with, each_card, offered, without
from causal_core.annotations import Card
from causal_core.description import BEYOND_REACH, asked_latents
from causal_core.diagram import Diagram
from causal_core.document import Document

_FATE = "was made latent"


def with_latent(document: Document, name: str) -> Document:
    """A latent variable can't be measured or asked about, so it leaves the cards and the question."""
    diagram = replace(document.diagram, latent=(*document.diagram.latent, name))
    observable = _observable(diagram)

    def hidden(card: Card) -> Card:
        if name not in card.covered:
            return card
        whole = card.before_latent if _still_fits(card, document.diagram) else card.dataset
        changed = card_with(card, observable, _populations(diagram), _FATE, document.vocabulary)
        return structs.replace(changed, before_latent=whole)

    return replace(
        document,
        diagram=diagram,
        data=each_card(document, hidden),
        query=document.query.with_names(observable),
        conditioned=without(document.conditioned, name),
    )


def without_latent(document: Document, name: str) -> Document:
    """It returns to the cards that it left, unless they have been edited since."""
    diagram = replace(document.diagram, latent=without(document.diagram.latent, name))

    def restored(card: Card) -> Card:
        whole = card.before_latent
        if whole is None or name not in whole.covered or not _still_fits(card, document.diagram):
            return offered(card, name)
        reason = card.off_because if not whole.enabled and not card.off_because.endswith(_FATE) else ""
        card = structs.replace(card.holding(whole), off_because=reason)
        card = card_with(card, _observable(diagram), _populations(diagram), _FATE, document.vocabulary)
        return structs.replace(card, before_latent=None if card.dataset == whole else whole)

    return replace(document, diagram=diagram, data=each_card(document, restored))


def listing_asked_latents(document: Document) -> Document:
    """The document with its `asked_latents` as ordinary latent variables, outside the question."""
    if not (names := asked_latents(document)):
        return document
    diagram = replace(document.diagram, latent=(*document.diagram.latent, *names))
    listing = replace(document, diagram=diagram, query=document.query.with_names(_observable(diagram)))
    limits = {name: tuple(one for one in document.node(name).limits if one not in BEYOND_REACH) for name in names}
    return listing.with_nodes({name: {"limits": own} for name, own in limits.items()})


def _still_fits(card: Card, diagram: Diagram) -> bool:
    """Whether latent variables are all that the card differs by from what it remembers."""
    whole = card.before_latent
    return whole is not None and dataset_with(whole, _observable(diagram), _populations(diagram)) == card.dataset


def _observable(diagram: Diagram) -> Renaming:
    kept = {*diagram.observed, *diagram.indicators}
    return lambda names: tuple(name for name in names if name in kept)


def _populations(diagram: Diagram) -> dict[str, str]:
    return {population: population for population in diagram.differences}
