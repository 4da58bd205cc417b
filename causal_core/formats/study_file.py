"""The study file: one JSON object, as `docs/study-file.md` describes it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, structs

from causal_core.annotations import Card, Lesson, LinkDetail, NodeDetail
from causal_core.data import Query
from causal_core.diagram import Diagram, Link, Names, Pair, require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.study import NO_QUERY

VERSION = 1

_Item = TypeVar("_Item")


class CanvasFields(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The editor's own fields. They sit under one key, so that other tools' top-level fields can't clash."""

    lesson: Lesson | None = None
    nodes: dict[str, NodeDetail] = {}
    links: list[tuple[Link, LinkDetail]] = []


class StudyFile(Struct, omit_defaults=True, kw_only=True):
    version: Annotated[int, Meta(ge=1)] | None = None
    title: str | None = None
    nodes: Names
    latent: Names = ()
    edges: tuple[Pair, ...] = ()
    bidirected: tuple[Pair, ...] = ()
    selection: dict[str, Names] = {}
    populations: dict[str, Names] = {}
    data: tuple[Card, ...] | None = None
    query: Query | None = None
    conditioned: Names = ()
    canvas: CanvasFields | None = None


def parse_study_file(text: str) -> Document:
    try:
        fields = json.loads(text, object_pairs_hook=_without_repeated_keys)
    except json.JSONDecodeError as error:
        raise StudyError(f"This isn't valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    return from_json(fields)


def from_json(fields: object) -> Document:
    """The document that a study file's decoded JSON describes."""
    if not isinstance(fields, dict):
        raise StudyError("A study file must hold one JSON object, with a list of “nodes”.")
    version = fields.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise StudyError(
            f"This study has version {version}, and needs a newer Causal Canvas. This one reads {VERSION}."
        )
    try:
        file = msgspec.convert(fields, StudyFile)
    except msgspec.ValidationError as error:
        raise StudyError(f"This isn't a valid study: {error}.") from None
    diagram, canvas = _diagram(file), file.canvas or CanvasFields()
    links = {Link.arc(k.tail, k.head) if k.kind == "<->" else k: detail for k, detail in canvas.links}
    annotated = [*canvas.nodes, *(end for link in links for end in (link.tail, link.head))]
    require_known(annotated, set(diagram.nodes), "The “canvas” section")
    return Document(
        diagram,
        None if file.data is None else tuple(map(_tidy_card, file.data)),
        Query(*map(_unique, structs.astuple(file.query or NO_QUERY))),
        _unique(file.conditioned),
        file.title or "",
        canvas.lesson or Lesson(),
        canvas.nodes,
        links,
        {key: value for key, value in fields.items() if key not in StudyFile.__struct_fields__},
    )


def to_json(document: Document) -> dict[str, Any]:
    """The study file's object, ready for `json.dumps`."""
    diagram = document.diagram
    causes: dict[str, list[str]] = {indicator: [] for indicator in diagram.indicators}
    for tail, head in diagram.arrows:
        if head in causes:
            causes[head].append(tail)
    lesson = None if document.lesson == Lesson() else document.lesson
    canvas = CanvasFields(lesson, dict(document.node_details), list(document.link_details.items()))
    file = StudyFile(
        version=VERSION,
        title=document.title or None,
        nodes=diagram.variables,
        latent=diagram.latent,
        edges=tuple(arrow for arrow in diagram.arrows if arrow[1] not in causes),
        bidirected=diagram.arcs,
        selection={indicator: tuple(parents) for indicator, parents in causes.items()},
        populations=dict(diagram.populations),
        data=document.data,
        query=None if document.query == NO_QUERY else document.query,
        conditioned=document.conditioned,
        canvas=None if canvas == CanvasFields() else canvas,
    )
    return {**msgspec.json.decode(msgspec.json.encode(file)), **document.extra}


def _diagram(file: StudyFile) -> Diagram:
    selecting = [(cause, indicator) for indicator, causes in file.selection.items() for cause in causes]
    arcs: dict[frozenset[str], Pair] = {}
    for arc in file.bidirected:
        arcs.setdefault(frozenset(arc), arc)
    return Diagram(
        file.nodes,
        _unique((*file.edges, *selecting)),
        tuple(arcs.values()),
        _unique(file.latent),
        tuple(file.selection),
        tuple((population, _unique(differing)) for population, differing in file.populations.items()),
    )


def _tidy_card(card: Card) -> Card:
    # A randomised or stratifying variable is known anyway, so listing it as measured too says nothing new.
    fixed = {*card.do, *card.given}
    measured = _unique(name for name in card.measured if name not in fixed)
    return structs.replace(
        card, measured=measured, do=_unique(card.do), given=_unique(card.given), selected=_unique(card.selected)
    )


def _unique(items: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys(items))


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> Mapping[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise StudyError(f"The field “{key}” appears twice in one object. Merge the two.")
        fields[key] = value
    return fields
