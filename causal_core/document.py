"""A document: a study together with its layout, names, notes, costs and lesson."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from msgspec import structs

from causal_core.annotations import Card, Choice, Lesson, LinkDetail, NodeDetail, Point, ProblemSet
from causal_core.data import Dataset, Query
from causal_core.diagram import Diagram, Link, Names, as_names, fresh_name, require_known
from causal_core.groups import Folding, Group, require_fit_groups
from causal_core.study import NO_QUERY, Study, as_datasets, default_dataset
from causal_core.timeline import Timeline
from causal_core.vocabulary import PLAIN, Vocabulary, unambiguous

_PLAIN_NODE = NodeDetail()
_PLAIN_LINK = LinkDetail()
DEFAULT_DATASET_NAME = "Main dataset"
MAIN = "main"
"""The identity of the card that began as the default dataset."""

_NO_LESSON = Lesson()


@dataclass(frozen=True)
class Document:
    """All that a study file holds. It is never changed in place: `dataclasses.replace` makes the next one.

    `data` is None until the user describes a dataset; `cards` then holds the default one. `link_details` may
    describe an absent arrow, to say why it is absent. `extra` keeps a file's unknown top-level fields.
    """

    diagram: Diagram = field(default_factory=Diagram)
    data: tuple[Card, ...] | None = None
    query: Query = NO_QUERY
    conditioned: Names = ()
    title: str = ""
    lesson: Lesson = _NO_LESSON
    node_details: Mapping[str, NodeDetail] = field(default_factory=dict)
    link_details: Mapping[Link, LinkDetail] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    problem_set: ProblemSet | None = None
    exercises: tuple[Document, ...] = ()
    groups: tuple[Group, ...] = ()
    choice: Choice | None = None
    """The way to the answer that the user prefers. It may have stopped working."""
    study: Study = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        vars(self).update(
            data=None if self.data is None else as_cards(self.data), conditioned=as_names(self.conditioned)
        )
        data = None if self.data is None else tuple(card.dataset for card in self.data)
        object.__setattr__(self, "study", Study(self.diagram, data, self.query))
        require_known(self.conditioned, set(self.diagram.order), "The conditioned set")
        if self.choice and self.choice.adjusted:
            require_known(self.choice.adjusted, set(self.diagram.order), "The chosen set")
        if self.groups:
            require_fit_groups(self.groups, self.diagram)
        if self.timeline.times:
            self.timeline.require_forward()

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        """`data`, with a distinct identity and name for each card. Edits store these, so that both last."""
        if self.data is None:
            return (_as_default(Card((), name=DEFAULT_DATASET_NAME).holding(default_dataset(self.diagram))),)
        cards = _with_default_known(self.data, self.diagram)
        numbers = range(1, len(cards) + 1)
        ids = _distinct([card.id for card in cards], [str(number) for number in numbers])
        names = _distinct([card.name for card in cards], [f"Dataset {number}" for number in numbers])
        return tuple(structs.replace(c, id=key, name=name) for c, key, name in zip(cards, ids, names, strict=True))

    @cached_property
    def card_positions(self) -> Mapping[str, int]:
        """Each card's position, by its identity."""
        return {card.id: position for position, card in enumerate(self.cards)}

    @cached_property
    def dataset_names(self) -> Names:
        """What to call each dataset, by position."""
        return tuple(card.name for card in self.cards)

    @cached_property
    def positions(self) -> Mapping[str, Point]:
        """The nodes that have been placed."""
        return {name: detail.position for name, detail in self.node_details.items() if detail.position is not None}

    @cached_property
    def group(self) -> Mapping[str, Group]:
        return {group.name: group for group in self.groups}

    @cached_property
    def folding(self) -> Folding:
        """The nodes and links that are drawn."""
        return Folding(self.diagram, {group.name: group.members for group in self.groups if group.folded})

    @cached_property
    def timeline(self) -> Timeline:
        times = {name: detail.time for name, detail in self.node_details.items() if detail.time is not None}
        ordered = ((name, times[name]) for name in (*self.diagram.variables, *self.diagram.indicators) if name in times)
        return Timeline(self.diagram, tuple(ordered) if times else ())

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """A symbol or a label is left out for as long as it could be mistaken for another variable."""
        if not self.groups and not any(detail.symbol or detail.label for detail in self.node_details.values()):
            return PLAIN
        details = [(name, self.node(name)) for name in self.diagram.nodes]
        symbols = {name: detail.symbol for name, detail in details if detail.symbol}
        shown = Counter((*map(self.label, self.diagram.nodes), *self.group, *symbols.values()))
        return Vocabulary(
            tuple(unambiguous(symbols, (*self.diagram.order, *self.group)).items()) if symbols else (),
            tuple((group.name, group.members) for group in self.groups if group.members[1:]),
            tuple((name, detail.label) for name, detail in details if shown[detail.label] == 1 and detail.label),
        )

    def label(self, name: str) -> str:
        """What the canvas and figures call a node."""
        return self.node(name).label or name

    def members(self, name: str) -> Names:
        """The variables of a group, or else the one node of this name."""
        return self.group[name].members if name in self.group else (name,)

    def node(self, name: str) -> NodeDetail:
        return self.node_details.get(name, _PLAIN_NODE)

    def link(self, link: Link) -> LinkDetail:
        return self.link_details.get(link, _PLAIN_LINK)

    def with_nodes(self, changes: Mapping[str, Mapping[str, Any]]) -> Document:
        """The document with some fields of some nodes' details changed."""
        changed = {name: structs.replace(self.node(name), **fields) for name, fields in changes.items()}
        details = {**self.node_details, **changed}
        return replace(self, node_details={name: d for name, d in details.items() if d != _PLAIN_NODE})

    def with_group(self, name: str, /, **fields: Any) -> Document:
        return replace(self, groups=tuple(structs.replace(g, **fields) if g.name == name else g for g in self.groups))

    def with_links(self, changes: Mapping[Link, Mapping[str, Any]]) -> Document:
        """The document with some fields of some links' details changed."""
        changed = {link: structs.replace(self.link(link), **fields) for link, fields in changes.items()}
        details = {**self.link_details, **changed}
        return replace(self, link_details={link: d for link, d in details.items() if d != _PLAIN_LINK})


def as_cards(data: Dataset | Iterable[Dataset]) -> tuple[Card, ...]:
    return tuple(each if isinstance(each, Card) else Card(()).holding(each) for each in as_datasets(data))


def _as_default(card: Card) -> Card:
    return structs.replace(card, id=MAIN, assumed=True, measures_new=True)


def _with_default_known(cards: tuple[Card, ...], diagram: Diagram) -> tuple[Card, ...]:
    """Where cards have no identities, only its name and content tell the default dataset."""
    if not cards or any(card.id for card in cards) or cards[0].name != DEFAULT_DATASET_NAME:
        return cards
    first, *others = cards
    untouched = set(first.measured) == set(diagram.observed) and first.population is None
    # Any other design switched it off, so it is on because the user said so.
    claimed = first.enabled and any(card.design not in (None, "census", "elsewhere") for card in others)
    return _as_default(first) if untouched and others and not claimed else structs.replace(first, id=MAIN), *others


def _distinct(stated: Sequence[str], usual: Sequence[str]) -> Names:
    """What is `stated`, or else what is `usual`, numbered where it would repeat another."""
    chosen: dict[str, None] = {}
    for own, fallback in zip(stated, usual, strict=True):
        chosen[own if own and own not in chosen else fresh_name(own or fallback, {*stated, *chosen})] = None
    return tuple(chosen)
