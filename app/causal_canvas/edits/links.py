"""Edits that draw, reverse and bend arrows and arcs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from typing import Annotated

from msgspec import Meta, structs

from causal_canvas.direction import in_order
from causal_canvas.edits import DeclinedError, Edit
from causal_canvas.edits.references import moved_detail, turned_detail
from causal_canvas.spotlight import Spotlight
from causal_core.annotations import LinkDetail, Point
from causal_core.diagram import Diagram, Link, require_known
from causal_core.document import Document
from causal_core.errors import CycleError, StudyError
from causal_core.timeline import BackInTimeError

_TURNING = ("bend", "note", "strength", "reset_to")
"""The details that go with an arrow when it is reversed."""


class Connect(Edit, frozen=True):
    """Draws an arrow or arc. An arrow from a population's square says that its head differs there.

    A link to or from a group is one to or from each of its members.
    """

    link: Link

    def apply(self, document: Document) -> Document:
        return with_links(document, [self.link])


class Reverse(Edit, frozen=True):
    """All turn at once, since one at a time might pass through a cycle."""

    links: tuple[Link, ...]

    def apply(self, document: Document) -> Document:
        links = [own for link in self.links for own in standing_for(document, _drawn(document, link))]
        if any(link.kind != "->" for link in links):
            raise StudyError("An arc points both ways, so it can’t be reversed.")
        details = {Link.arrow(link.head, link.tail): turned_detail(document.link(link)) for link in links}
        document = with_links(without_links(document, links), details)
        return document.with_links(
            {link: {field: getattr(detail, field) for field in _TURNING} for link, detail in details.items()}
        )


class Bend(Edit, frozen=True):
    """`bend` is as in `LinkDetail`: empty for a straight link, and None to leave it to the product."""

    link: Link
    bend: Annotated[tuple[Point, ...], Meta(max_length=1_000)] | None

    def apply(self, document: Document) -> Document:
        _, detail = moved_detail(LinkDetail(self.bend), self.link)
        return document.with_links({_drawn(document, self.link): {"bend": detail.bend}})


def with_links(document: Document, links: Iterable[Link]) -> Document:
    """The document with these links too. One that would close a cycle is declined, and the cycle is shown."""
    diagram = document.diagram
    populations = {square: population for population, square in diagram.squares.items()}
    arrows, arcs, differences = list(diagram.arrows), list(diagram.arcs), dict(diagram.differences)
    drawn, known = set(diagram.links), set(diagram.nodes)
    for link in (own for stated in links for own in _for_each_member(document, stated)):
        tail, kind, head = link
        require_known((tail, head), known, f"The link {link}")
        if kind == "--":
            raise StudyError("A link must be an arrow or a bidirected arc.")
        if head in populations or (tail in populations and kind != "->"):
            square = head if head in populations else tail
            label = document.vocabulary.label(square)
            message = f"“{label}” is a population. Its arrows only point out, at the variables that differ there."
            raise DeclinedError(message, Spotlight(nodes=(square,)))
        if link.canonical in drawn:
            continue
        drawn.add(link.canonical)
        if tail in populations:
            differences[populations[tail]] += (head,)
        else:
            (arrows if kind == "->" else arcs).append((tail, head))
    try:
        changed = replace(diagram, arrows=tuple(arrows), arcs=tuple(arcs), populations=tuple(differences.items()))
    except CycleError as error:
        raise _declined_cycle(error, document) from None
    try:
        return replace(document, diagram=changed, link_details=details_for(document, changed))
    except BackInTimeError as error:
        raise declined_for_time(error, document, "That arrow wasn’t drawn.") from None


def standing_for(document: Document, link: Link) -> list[Link]:
    """The diagram's links behind one that is drawn, which may end at a folded group."""
    return document.folding.links.get(link.canonical, [link])


def declined_for_time(error: BackInTimeError, document: Document, outcome: str) -> DeclinedError:
    path = tuple(Link.arrow(*pair) for pair in pairwise(error.path))
    ghosts = tuple(link for link in path if link not in document.diagram.links)
    spotlight = Spotlight(error.path, path, ghosts=ghosts, caption="This would go back in time")
    labelled = BackInTimeError(document.vocabulary.labelled(error.path), error.start, error.end)
    return DeclinedError(in_order(f"{outcome} {labelled}"), spotlight)


def without_links(document: Document, links: Iterable[Link]) -> Document:
    diagram, gone = document.diagram, {link.canonical for link in links}
    differences = (
        (population, tuple(name for name in names if Link.arrow(diagram.squares[population], name) not in gone))
        for population, names in diagram.populations
    )
    changed = replace(
        diagram,
        arrows=tuple(pair for pair in diagram.arrows if Link.arrow(*pair) not in gone),
        arcs=tuple(pair for pair in diagram.arcs if Link.arc(*pair) not in gone),
        populations=tuple(differences),
    )
    return replace(document, diagram=changed, link_details=details_for(document, changed))


def details_for(document: Document, diagram: Diagram) -> dict[Link, LinkDetail]:
    """The links' details once `diagram` is drawn. A reason for a link's absence is none for its presence."""
    before, after = set(document.diagram.links), set(diagram.links)
    details = dict(document.link_details)
    for link in details.keys() & after - before:
        details[link] = structs.replace(details[link], note="", why_absent=details[link].note)
    for link in details.keys() & before - after:
        details[link] = LinkDetail(note=details[link].why_absent)
    return {link: detail for link, detail in details.items() if detail != LinkDetail()}


def _for_each_member(document: Document, link: Link) -> Iterator[Link]:
    pairs = product(document.members(link.tail), document.members(link.head))
    return (Link(tail, link.kind, head) for tail, head in pairs)


def _drawn(document: Document, link: Link) -> Link:
    if link.canonical not in document.folding.links and link.canonical not in document.diagram.links:
        raise StudyError(f"The diagram has no link {document.vocabulary.link(link)}.")
    return link.canonical


def _declined_cycle(error: CycleError, document: Document) -> DeclinedError:
    cycle = [Link.arrow(*pair) for pair in pairwise(error.cycle)]
    drawn = set(document.diagram.links)
    ghosts = tuple(link for link in cycle if link not in drawn)
    spotlight = Spotlight(error.cycle[:-1], tuple(cycle), ghosts=ghosts, caption="This arrow would close a cycle")
    labelled = CycleError(document.vocabulary.labelled(error.cycle))
    return DeclinedError(in_order(f"That arrow wasn’t drawn. {labelled}"), spotlight)
