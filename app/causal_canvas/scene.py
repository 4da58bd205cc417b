"""What the canvas draws, as JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, cast
from weakref import finalize

from causal_canvas.edits.roles import Role, holders
from causal_canvas.scene_groups import folded_marks, folded_node
from causal_core.annotations import Point
from causal_core.calculus.crossing import witnesses
from causal_core.description import coverage, describe
from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.layout import Box, link_bends, node_boxes, node_lines, placed
from causal_core.layout.grouping import group_frames
from causal_core.remarks.missing import mechanisms
from causal_core.separation.mediation import causal_sides
from causal_core.words import listed

if TYPE_CHECKING:
    from causal_core.separation.highlights import Highlights

_MOST_CAPTIONED, _CAPTION_CHARACTERS = 3, 24
_CULPRITS = {"censors": "affects its own recording", "colludes": "colludes", "linked": "tied to its own recording"}


class Gap(TypedDict):
    """What marks a variable that is sometimes missing, or its indicator. Both have the same `tag`."""

    tag: str
    meaning: str
    caption: list[str]
    culprit: NotRequired[bool]


class SceneNode(TypedDict):
    """`x` and `y` are the centre. `population` numbers a square, and only a folded group has `members`."""

    name: str
    kind: Literal["variable", "indicator", "square", "group"]
    x: float
    y: float
    width: float
    height: float
    radius: float
    lines: tuple[str, ...]
    roles: list[Role]
    population: NotRequired[int]
    gap: NotRequired[Gap]
    witness: NotRequired[bool]
    note: NotRequired[str]
    label: NotRequired[str]
    symbol: NotRequired[str]
    time: NotRequired[int]
    members: NotRequired[Names]
    some: NotRequired[list[tuple[Role, int]]]


class SceneLink(TypedDict):
    link: Link
    bend: tuple[Point, ...]
    path: NotRequired[str]
    side: NotRequired[str]
    cut: NotRequired[bool]
    bent: NotRequired[bool]
    swapped: NotRequired[bool]
    share: NotRequired[tuple[int, int]]
    meaning: NotRequired[str]
    note: NotRequired[str]


class OpenGroup(TypedDict):
    """It is `framed` unless a frame would take in other nodes too."""

    name: str
    members: Names
    framed: bool


class Scene(TypedDict):
    nodes: list[SceneNode]
    links: list[SceneLink]
    description: str
    groups: NotRequired[list[OpenGroup]]


_latest: dict[int, tuple[Highlights | None, Scene]] = {}
"""Each living document's last scene, by the document's identity. One edit is drawn again as each result arrives."""


def scene(document: Document, highlights: Highlights | None) -> Scene:
    """With no `highlights`, as in an exercise, no path is lit."""
    key = id(document)
    if key not in _latest:
        finalize(document, _latest.pop, key, None)
    if key not in _latest or _latest[key][0] is not highlights:
        _latest[key] = highlights, _drawn(document, highlights)
    return _latest[key][1]


def _drawn(document: Document, highlights: Highlights | None) -> Scene:
    document = placed(document)
    frames, boxes = group_frames(document), node_boxes(document)
    return {
        "groups": [
            OpenGroup(name=g.name, members=g.members, framed=g.name in frames) for g in document.groups if not g.folded
        ],
        "nodes": _nodes(document, boxes, telling=highlights is not None),
        "links": _links(document, boxes, highlights),
        "description": " ".join(describe(document)),
    }


def _nodes(document: Document, boxes: Mapping[str, Box], *, telling: bool) -> list[SceneNode]:
    """Unless `telling`, nothing is marked that would give an answer away."""
    diagram = document.diagram
    nodes: dict[str, dict[str, Any]] = {name: {"name": name, "kind": "variable", "roles": []} for name in diagram.nodes}
    for name in diagram.indicators:
        nodes[name]["kind"] = "indicator"
    for number, square in enumerate(diagram.squares.values()):
        nodes[square] |= {"kind": "square", "population": number}
    for role, names in holders(document).items():
        for name in names:
            nodes[name]["roles"].append(role)
    for name, detail in document.node_details.items():
        if detail.note or detail.label or detail.symbol:
            said = {"note": detail.note, "label": detail.label, "symbol": document.vocabulary.symbol_of.get(name)}
            nodes[name] |= _stated(said)
    for name, time in document.timeline.times:
        nodes[name]["time"] = time
    for name, gap in _gaps(document, telling).items():
        nodes[name]["gap"] = gap
    for name in witnesses(diagram, document.query) if telling else ():
        nodes[name]["witness"] = True
    for name, members in document.folding.folded.items():
        nodes[name] = folded_node(name, [nodes[member] for member in members])
    drawn = [nodes[name] | box._asdict() | {"lines": node_lines(document, name)} for name, box in boxes.items()]
    return cast("list[SceneNode]", drawn)


def _gaps(document: Document, telling: bool) -> dict[str, Gap]:
    covering = coverage(document.study)
    tags = {indicator: str(number) if len(covering) > 1 else "" for number, indicator in enumerate(covering, start=1)}
    gaps = {}
    for indicator, names in covering.items():
        shown = map(document.label, names)
        named = [name if len(name) <= _CAPTION_CHARACTERS else f"{name[: _CAPTION_CHARACTERS - 1]}…" for name in shown]
        caption = ["covers", *named] if len(names) <= _MOST_CAPTIONED else [f"covers {len(names)} variables"]
        caption = [" ".join(caption)] if len(names) == 1 else caption
        gaps[indicator] = Gap(tag=tags[indicator], meaning=f"is 1 where {listed(names)} can be seen", caption=caption)
        for name in names:
            own = [other for other in covering if name in covering[other]]
            meaning = f"sometimes missing, as {listed(own, 'or')} decides"
            gaps[name] = Gap(tag=tags[indicator] if len(own) == 1 else "+", meaning=meaning, caption=[])
    for culprit in (
        culprit for found in (mechanisms(document).values() if telling else ()) for culprit in found.culprits
    ):
        said, tag = _CULPRITS[culprit.how], gaps[culprit.variable]["tag"]
        gaps[culprit.variable] = Gap(tag=tag, meaning=f"sometimes missing, and {said}", caption=[said], culprit=True)
    return gaps


def _links(document: Document, boxes: Mapping[str, Box], highlights: Highlights | None) -> list[SceneLink]:
    kinds, cut = (highlights.kinds, set(highlights.cut)) if highlights else ({}, set())
    # The page names an arc as the study file does, whichever end sorts first.
    swapped = {Link.arc(one, other) for one, other in document.diagram.arcs if one > other}
    sides = causal_sides(document.diagram, document.query)

    def lit(link: Link) -> dict[str, Any]:
        return {"path": kinds.get(link), "side": kinds.get(link) == "causal" and sides.get(link), "cut": link in cut}

    links = {link: {"link": tuple(link), "bend": bend} for link, bend in link_bends(document, boxes).items()}
    for link, own in document.folding.links.items():
        if own != [link]:
            links[link] |= _stated(folded_marks(document, link, [*map(lit, own)]))
        elif link in kinds or link in cut:
            links[link] |= _stated(lit(link))
    for link in links.keys() & {*document.link_details, *swapped}:
        detail = document.link(link)
        links[link] |= _stated({"bent": detail.bend is not None, "swapped": link in swapped, "note": detail.note})
    return cast("list[SceneLink]", list(links.values()))


def _stated(marks: Mapping[str, Any]) -> dict[str, Any]:
    return {key: mark for key, mark in marks.items() if mark}
