"""Editing the whole study as plain lines, while keeping all that the lines don't show."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.links import details_for
from causal_canvas.edits.references import renamed
from causal_canvas.edits.text_renames import is_bare, renames, successions
from causal_core.annotations import Card, LinkDetail, NodeDetail
from causal_core.data import Query
from causal_core.description import BEYOND_REACH, asked_latents
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.files import cleaned
from causal_core.formats.lines import require_writable
from causal_core.formats.readers.detect import is_foreign, read_typed
from causal_core.formats.reading import Reading
from causal_core.groups import Group
from causal_core.layout import placed
from causal_core.words import few

_WRITTEN = {"label": "", "symbol": "", "time": None}
"""The details of a node that plain lines show, and their values where they show none."""
MAX_TYPED_CHARACTERS = 50_000
"""The text is read again at each pause in the typing."""


class SetText(Edit, frozen=True):
    """Text that can't be read yet changes nothing. Nor does text that would lose work, until that is `confirmed`.

    It is `overtaken` if the study has had edits that couldn't be carried into it.
    """

    text: str
    confirmed: bool = False
    overtaken: bool = False

    def apply(self, document: Document) -> Document:
        try:
            revision = revise(document, self.text, overtaken=self.overtaken)
        except StudyError:
            return document  # The text view shows the cause beside the text.
        return document if revision.losses and not self.confirmed else placed(revision.document)

    def side_effects(self, before: Document, after: Document) -> list[str]:
        """The text spells out the cards, but not the notes and costs that a rename carries along."""
        changed = renames(before, after.diagram, successions(before, after.diagram))
        laden = {old: new for old, new in changed.items() if not is_bare(old, before)}
        return [f"“{old}” is now “{new}”, and keeps its notes and settings." for old, new in laden.items()]


class Revision(NamedTuple):
    """`losses` names what would go that retyping the text wouldn't bring back."""

    document: Document
    losses: list[str]
    notices: tuple[str, ...]


def revise(document: Document, text: str, *, overtaken: bool = False) -> Revision:
    require_writable(document)
    typed, notices = _read(text)
    old, foreign = _with_names_of(typed, document), is_foreign(text)
    nodes = set(typed.diagram.nodes)
    cards, dropped = _cards(typed, old)
    link_details, annotated = _link_details(typed, old)
    groups = _groups(typed, old, foreign)
    names = {group.name for group in groups}
    ends = nodes | names
    bends = {
        link: d
        for link, d in old.link_details.items()
        if {link.tail, link.head} <= ends and not names.isdisjoint(link[::2])
    }
    detailed = (*old.node_details, *asked_latents(typed))
    revised = replace(
        typed,
        data=cards,
        title=typed.title or (old.title if foreign else ""),
        lesson=old.lesson,
        extra=old.extra,
        node_details={name: _node_detail(name, typed, old, foreign) for name in detailed if name in nodes},
        link_details={**link_details, **typed.link_details, **bends},
        groups=groups,
    ).with_nodes({name: _stated(detail) for name, detail in typed.node_details.items()})
    claims = successions(old, typed.diagram)
    revised = revised.with_nodes({n: {"replacing": c if c[0] in nodes else None} for n, c in claims.items()})
    gone = [name for name in old.diagram.nodes if name not in nodes]
    # A single bare node comes and goes with every name that is typed. Other tools' text may have no way to say it.
    if len(gone) == 1 and is_bare(gone[0], old) and (not foreign or gone[0] in old.diagram.variables):
        gone = []
    losses = [*gone, *(f"the details of {link}" for link in annotated), *dropped]
    losses += _parts_of_question_lost(typed, old) if foreign else []
    return Revision(revised, losses + ["the edits that you made outside the text meanwhile"] * overtaken, notices)


@lru_cache(maxsize=64)
def _read(text: str) -> Reading:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise StudyError(f"The text view holds {MAX_TYPED_CHARACTERS:,} characters. Paste more onto the canvas.")
    return read_typed(cleaned(text))


def _with_names_of(typed: Document, document: Document) -> Document:
    changed = renames(document, typed.diagram, successions(document, typed.diagram))
    if forerunners := [name for name in changed.values() if name in document.diagram.nodes]:
        document = renamed(document, dict.fromkeys(forerunners))
    return renamed(document, changed) if changed else document


def _link_details(typed: Document, old: Document) -> tuple[dict[Link, LinkDetail], list[Link]]:
    """The details that stay, and the links that would take a note or a strength with them."""
    nodes, links = set(typed.diagram.nodes), set(typed.diagram.links)
    cut = {link: old.link(link) for link in old.diagram.links if link not in links and {link.tail, link.head} <= nodes}
    # A line that is being retyped is no link for a while, so its bend waits for it.
    bent = {link: d for link, d in cut.items() if d.bend is not None and d == LinkDetail(d.bend)}
    details = {link: d for link, d in details_for(old, typed.diagram).items() if {link.tail, link.head} <= nodes}
    return details | bent, [link for link, detail in cut.items() if detail.note or detail.strength is not None]


def _node_detail(name: str, typed: Document, old: Document, foreign: bool) -> NodeDetail:
    detail = old.node(name) if foreign else structs.replace(old.node(name), **_WRITTEN)
    if (hidden := name in asked_latents(typed)) != (name in asked_latents(old)):
        others = tuple(limit for limit in detail.limits if limit not in BEYOND_REACH)
        detail = structs.replace(detail, limits=(*others, *BEYOND_REACH) if hidden else others)
    return detail if name in typed.diagram.latent else structs.replace(detail, before_latent=())


def _groups(typed: Document, old: Document, foreign: bool) -> tuple[Group, ...]:
    """A typed group stays folded or unfolded, and in its place, if it keeps its name or its members."""
    if foreign:
        kept = ((g, tuple(name for name in g.members if name in typed.diagram.variables)) for g in old.groups)
        return tuple(structs.replace(group, members=members) for group, members in kept if members)
    alike = {group.members: group for group in old.groups}
    return tuple(
        structs.replace(old.group.get(g.name) or alike.get(g.members, g), name=g.name, members=g.members)
        for g in typed.groups
    )


def _parts_of_question_lost(typed: Document, old: Document) -> list[str]:
    if old.study.has_question and not typed.study.has_question:
        return ["the question"]
    parts = {"given": "within levels of", "selected": "only those selected by"}
    lost = {words: set(getattr(old.query, part)) - set(getattr(typed.query, part)) for part, words in parts.items()}
    kind = ["the kind of effect"] * (_has_kind(old.query) and not _has_kind(typed.query))
    return [*(f"“{words} {few(sorted(names))}”" for words, names in lost.items() if names), *kind]


def _has_kind(query: Query) -> bool:
    """Whether it is about another effect than the total one, or will be once it has a treatment."""
    return query != query.total or bool(query.held)


def _stated(detail: NodeDetail) -> dict[str, object]:
    """What the text says about a node."""
    return {
        field: value for field in ("position", "note", *_WRITTEN) if (value := getattr(detail, field)) not in (None, "")
    }


def _cards(typed: Document, old: Document) -> tuple[tuple[Card, ...] | None, list[str]]:
    """The typed cards with the design and size of their old selves, and the names of the cards that are gone."""
    unmatched = dict(enumerate(old.cards if old.data else ()))
    cards = list(typed.data or ())
    matches: dict[int, Card] = {}
    for by_name in (True, False):
        for at, card in enumerate(cards):
            found = (key for key, other in unmatched.items() if not by_name or other.name == card.name)
            if at not in matches and (key := next(found, None)) is not None:
                matches[at] = unmatched.pop(key)
    for at, match in matches.items():
        cards[at] = _retyped(match, cards[at])
    data = None if typed.data is None else tuple(cards)
    same = data and old.data and replace(typed, data=data).cards == old.cards
    lost = (card for card in unmatched.values() if not (card.assumed and data is None))
    return old.data if same else data, [f"the dataset {card.name}" for card in lost]


def _retyped(old: Card, typed: Card) -> Card:
    same = set(old.measured) == set(typed.measured)
    card = old.holding(structs.replace(typed.dataset, measured=old.measured if same else typed.measured))
    following = typed.measures_new and structs.replace(card.dataset, measured=old.measured) == old.dataset
    return structs.replace(
        card,
        name=typed.name,
        measures_new=typed.measures_new or (old.measures_new and same),
        assumed=old.assumed and typed.name == old.name and (following or card == old),
        off_because="" if typed.enabled else old.off_because,
    )
