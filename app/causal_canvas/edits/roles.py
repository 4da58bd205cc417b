"""Edits that give a node its part in the question, or condition on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, TypeAlias, get_args

from msgspec import structs

from causal_canvas.edits import DeclinedError, Edit
from causal_canvas.edits.latent import listing_asked_latents, with_latent, without_latent
from causal_canvas.edits.references import without
from causal_canvas.spotlight import Spotlight
from causal_core.annotations import AskedRole
from causal_core.data import Effect, Query
from causal_core.description import asked_latents, asking_of_latents
from causal_core.diagram import Names, require_known
from causal_core.document import Document

Role: TypeAlias = Literal["treatment", "outcome", "mediator", "held", "given", "selected", "conditioned", "latent"]
"""`given` is “within levels of”, and `selected` asks about those whom an indicator selects only."""

_QUERY_FIELDS = {
    "treatment": "do",
    "outcome": "outcomes",
    "mediator": "mediators",
    "held": "held",
    "given": "given",
    "selected": "selected",
}
_MAY_BE_LATENT = ("treatment", "outcome")
_ONLY = {
    "treatment": "Only a variable can be a treatment",
    "outcome": "Only a variable can be an outcome",
    "mediator": "Only a variable can be a mediator",
    "held": "Only a variable can be held fixed",
    "given": "Only a variable has levels to ask within",
    "selected": "Only a sampling indicator selects people",
    "conditioned": "Only a variable or a sampling indicator can be conditioned on",
    "latent": "Only a variable can be latent",
}


class SetConditioned(Edit, frozen=True):
    names: Names

    def apply(self, document: Document) -> Document:
        return replace(document, conditioned=tuple(dict.fromkeys(self.names)))


class SetRole(Edit, frozen=True):
    """A variable has one part in the question at most, and only the treatment or the outcome can be latent."""

    name: str
    role: Role
    on: bool = True

    def apply(self, document: Document) -> Document:
        name, role, diagram = self.name, self.role, document.diagram
        require_known([name], diagram.nodes, "The change of role")
        if self.on == (name in holders(document)[role]):
            return document
        if name not in {"selected": diagram.indicators, "conditioned": diagram.order}.get(role, diagram.variables):
            message = f"{_ONLY[role]}, and “{document.vocabulary.label(name)}” isn’t one."
            raise DeclinedError(message, Spotlight(nodes=(name,)))
        if role == "conditioned":
            if self.on and document.lesson.claim:
                raise DeclinedError("The exercise says what is given.", Spotlight(given=document.lesson.claim.given))
            others = without(document.conditioned, name)
            return replace(document, conditioned=(*others, name) if self.on else others)
        if role == "latent":
            return _hidden(document, name) if self.on else _shown_again(document, name)
        document = _no_longer_awaited(document, role)
        query = _asking(document.query, name, role, self.on)
        if name not in holders(document)["latent"]:
            return replace(document, query=query)
        document = listing_asked_latents(document)
        if role not in _MAY_BE_LATENT:
            document = without_latent(document, name).with_nodes({name: {"before_latent": ()}})
        return asking_of_latents(document, query)


def _with_part(document: Document, name: str, role: str, on: bool) -> Document:
    return replace(document, query=_asking(document.query, name, role, on))


def _asking(query: Query, name: str, role: str, on: bool) -> Query:
    query = query.with_names(lambda names: without(names, name))
    if not on:
        return query
    if role in ("mediator", "held"):
        effect: Effect = "controlled" if role == "held" else "indirect" if query.contrast == "indirect" else "direct"
        return query.asking_for(effect, (*query.mediators, *query.held, name))
    field = _QUERY_FIELDS[role]
    query = structs.replace(query, **{field: (*getattr(query, field), name)})
    return structs.replace(query, do=(*query.compared, *query.held))


def _hidden(document: Document, name: str) -> Document:
    had = tuple(role for role in get_args(AskedRole) if role not in _MAY_BE_LATENT and name in holders(document)[role])
    query = document.query
    if name in (*query.compared, *query.outcomes):
        document = replace(document, data=document.cards)
    else:
        query = _asking(query, name, "given", False)
    hidden = with_latent(listing_asked_latents(document), name).with_nodes({name: {"before_latent": had}})
    return asking_of_latents(hidden, query)


def _shown_again(document: Document, name: str) -> Document:
    had = document.node(name).before_latent
    shown = without_latent(listing_asked_latents(document), name).with_nodes({name: {"before_latent": ()}})
    document = asking_of_latents(shown, document.query)
    for role in had:
        if role == "conditioned":
            document = SetRole(name, role).apply(document)
        else:
            document = _with_part(document, name, role, True)
    return document


def _no_longer_awaited(document: Document, role: Role) -> Document:
    """Once the user has changed a part of the question, no latent variable returns to it."""
    waiting = {name: detail.before_latent for name, detail in document.node_details.items()}
    changes = {name: {"before_latent": without(had, role)} for name, had in waiting.items() if role in had}
    return document.with_nodes(changes) if changes else document


def holders(document: Document) -> dict[str, Names]:
    """The nodes that have each role."""
    asked = {role: getattr(document.query, field) for role, field in _QUERY_FIELDS.items()}
    latent = (*document.diagram.latent, *asked_latents(document))
    return asked | {"treatment": document.query.compared, "conditioned": document.conditioned, "latent": latent}
