"""The study file: one JSON object, as `docs/formats.md` describes it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct, structs

from causal_core.annotations import MAX_EXERCISES, Card, Choice, Lesson, LinkDetail, NodeDetail, ProblemSet
from causal_core.data import Query
from causal_core.diagram import Diagram, Link, Names, Pair, require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.near_misses import refuse_near_misses
from causal_core.formats.reading import TOO_DEEP, quote, refusal
from causal_core.groups import Group
from causal_core.limits import MAX_NESTING
from causal_core.study import NO_QUERY
from causal_core.vocabulary import require_symbol

VERSION = 1
_LINE_WIDTH = 100
_NESTING = (dict, list)

_Item = TypeVar("_Item")


class CanvasFields(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The editor's own fields. They sit under one key, so that other tools' top-level fields can't clash."""

    lesson: Lesson | None = None
    nodes: dict[str, NodeDetail] = {}
    links: list[tuple[Link, LinkDetail]] = []
    problem_set: ProblemSet | None = None
    exercises: Annotated[list[dict[str, Any]], Meta(max_length=MAX_EXERCISES)] = []
    groups: tuple[Group, ...] = ()
    choice: Choice | None = None


class StudyFile(Struct, omit_defaults=True, kw_only=True):
    version: Annotated[float, Meta(ge=1)] | None = None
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


_DECISIVE = tuple(
    field for field in StudyFile.__struct_fields__ if field not in ("version", "title", "nodes", "canvas")
)


def parse_study_file(text: str, *, line: int | None = None) -> Document:
    """`line` is where the text stands in a file that has one study a line."""
    try:
        return from_json(json.loads(text, object_pairs_hook=_without_repeated_keys))
    except json.JSONDecodeError as error:
        from causal_core.formats.json_faults import syntax_fault  # Only a mistake pays for this import.

        raise refusal(line or error.lineno, syntax_fault(error), error.colno) from None
    except RecursionError:
        raise refusal(line, TOO_DEEP) from None
    except StudyError as error:
        raise refusal(line, str(error)) from None
    except ValueError:
        raise refusal(line, "The study holds a number with thousands of digits.") from None


def to_study_file(document: Document) -> str:
    """The file's text, with a line for each field and for each item of a long one."""
    return _laid_out(to_json(document), "") + "\n"


def from_json(fields: object) -> Document:
    """The document that a study file's decoded JSON describes.

    >>> from_json({"nodes": ["X", "Y"], "edges": [["X", "Y"]]}).diagram.arrows
    (('X', 'Y'),)
    """
    if not isinstance(fields, dict):
        raise StudyError("A study file must hold one JSON object, with a list of “nodes”.")
    version = fields.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise StudyError(
            f"This study has version {version}, and needs a newer Causal Canvas. This one reads {VERSION}."
        )
    _require_storable(fields)
    refuse_near_misses(fields, StudyFile.__struct_fields__, _DECISIVE)
    try:
        file = msgspec.convert(fields, StudyFile)
    except msgspec.ValidationError as error:
        from causal_core.formats.json_faults import type_fault

        raise StudyError(type_fault(error, fields, StudyFile)) from None
    diagram, canvas = _diagram(file), file.canvas or CanvasFields()
    links = {link.canonical: detail for link, detail in canvas.links}
    ends = (end for link in links for end in (link.tail, link.head))
    require_known(canvas.nodes, set(diagram.nodes), "The “canvas” section")
    require_known(ends, {*diagram.nodes, *(group.name for group in canvas.groups)}, "The “canvas” section")
    for symbol in filter(None, (detail.symbol for detail in canvas.nodes.values())):
        require_symbol(symbol)
    return Document(
        diagram,
        None if file.data is None else tuple(map(_tidy_card, file.data)),
        (file.query or NO_QUERY).with_names(_unique),
        _unique(file.conditioned),
        file.title or "",
        canvas.lesson or Lesson(),
        canvas.nodes,
        links,
        {key: value for key, value in fields.items() if key not in StudyFile.__struct_fields__},
        canvas.problem_set,
        _exercises(canvas),
        canvas.groups,
        canvas.choice,
    )


def to_json(document: Document) -> dict[str, Any]:
    """The study file's object, ready for `json.dumps`."""
    diagram = document.diagram
    causes: dict[str, list[str]] = {indicator: [] for indicator in diagram.indicators}
    for tail, head in diagram.arrows:
        if head in causes:
            causes[head].append(tail)
    lesson = None if document.lesson == Lesson() else document.lesson
    details = dict(document.node_details), list(document.link_details.items())
    canvas = CanvasFields(
        lesson, *details, document.problem_set, [*map(to_json, document.exercises)], document.groups, document.choice
    )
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


def _exercises(canvas: CanvasFields) -> tuple[Document, ...]:
    exercises: list[Document] = []
    for number, fields in enumerate(canvas.exercises, start=1):
        try:
            exercise = from_json(fields)
        except StudyError as error:
            raise StudyError(f"Exercise {number}: {error}") from None
        taken = {earlier.lesson.id for earlier in exercises}
        if exercise.problem_set or not exercise.lesson.task or exercise.lesson.id in {"", *taken}:
            raise StudyError(f"Exercise {number} must be one study, whose lesson has a “task” and an “id” of its own.")
        exercises.append(exercise)
    if canvas.problem_set and (at := canvas.problem_set.at) is not None and at >= len(exercises):
        raise StudyError(f"The problem set is open at exercise {at + 1}, but has only {len(exercises)}.")
    return tuple(exercises)


def _laid_out(value: object, indent: str) -> str:
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if indent and len(flat) <= _LINE_WIDTH:
        return flat
    if isinstance(value, dict):
        items = [f"{json.dumps(key, ensure_ascii=False)}: {_laid_out(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and isinstance(value[0], list | dict):
        items = [_laid_out(item, inner) for item in value]
    else:
        return flat
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"


def _require_storable(fields: dict[str, Any]) -> None:
    """Unknown fields are kept, so they too must be fit to be written out again."""
    values = list(fields.values())
    for _ in range(MAX_NESTING):
        inner: list[Any] = []
        nested = False
        for value in values:
            if type(value) is str:
                continue
            if isinstance(value, _NESTING):
                inner += value.values() if isinstance(value, dict) else value
                nested = True
            elif type(value) is float and not isfinite(value):
                raise StudyError("The study holds NaN or an infinite number, which JSON doesn’t allow.")
        if not nested:
            break
        values = inner
    else:
        raise StudyError(TOO_DEEP)
    try:
        msgspec.json.encode(fields)
    except UnicodeEncodeError as error:
        raise refusal(None, f"The text {quote(error.object)} holds half of a character.") from None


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
    named = (*card.covered, *card.selected)
    if len(set(named)) == len(named):
        return card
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
            raise StudyError(f"The field {quote(key)} appears twice in one object. Merge the two.")
        fields[key] = value
    return fields
