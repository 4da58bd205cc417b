"""A causal diagram: variables, arrows, arcs and the two kinds of S-node."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError as SorterCycleError
from graphlib import TopologicalSorter
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from causal_core.errors import CycleError, StudyError
from causal_core.graph import Graph
from causal_core.limits import MAX_LINKS, MAX_NAME_LENGTH, MAX_NODES, require_at_most
from causal_core.networks import network_of, parts_of_network
from causal_core.words import folded

if TYPE_CHECKING:
    from networkx import DiGraph

Names: TypeAlias = tuple[str, ...]
Pair: TypeAlias = tuple[str, str]
OneOrMany: TypeAlias = str | Iterable[str]


def as_names(names: OneOrMany | None) -> Names:
    """One name or several, as a tuple. A set is sorted, so that results don't vary from run to run."""
    if names is None:
        return ()
    several = (names,) if isinstance(names, str) or not hasattr(names, "__iter__") else names
    found = [name if type(name) is str else _as_text(name) for name in several]
    return tuple(sorted(found) if isinstance(names, set | frozenset) else found)


def _as_text(name: Any) -> Any:
    """Graphs often number their nodes, and arrays hold a kind of string that no file can. The rest is refused later."""
    return str(name) if isinstance(name, str | Integral) else name


class Link(NamedTuple):
    """An arrow or an arc. Lines without heads occur only in derived graphs, such as the moral graph."""

    tail: str
    kind: Literal["->", "<->", "--"]
    head: str

    @classmethod
    def arrow(cls, tail: str, head: str) -> Link:
        return cls(tail, "->", head)

    @classmethod
    def arc(cls, one: str, other: str) -> Link:
        """The ends are sorted, so that an arc equals itself however it was drawn."""
        return cls(min(one, other), "<->", max(one, other))

    @property
    def canonical(self) -> Link:
        """The link as `Diagram.links` has it."""
        return Link.arc(self.tail, self.head) if self.kind == "<->" else self

    def __str__(self) -> str:
        return f"{self.tail} {_LINK_SIGNS[self.kind]} {self.head}"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))  # As `Readable` does, from which a named tuple can't derive.


_LINK_SIGNS = {"->": "→", "<->": "↔", "--": "—"}


@dataclass(frozen=True, init=False)
class Diagram:
    """An acyclic directed mixed graph (ADMG) with S-nodes. It is checked once, when it is made.

    `arrows` and `arcs` join variables and sampling `indicators` alike. `populations` pairs each source population
    with the nodes whose mechanism differs there; it is drawn as a square with an arrow to each of them. With no
    list of `variables`, they are whatever else the links name.

    >>> Diagram(arrows=[("Smoking", "Tar"), ("Tar", "Cancer")], arcs=[("Smoking", "Cancer")]).variables
    ('Smoking', 'Tar', 'Cancer')

    Source: Pearl (1995); Bareinboim and Pearl (2016) for both kinds of S-node.
    """

    variables: Names = ()
    arrows: tuple[Pair, ...] = ()
    arcs: tuple[Pair, ...] = ()
    latent: Names = ()
    indicators: Names = ()
    populations: tuple[tuple[str, Names], ...] = ()
    order: Names = field(init=False, repr=False, compare=False)
    """Variables and indicators, causes first."""

    def __init__(
        self,
        variables: OneOrMany | None = None,
        arrows: Iterable[Iterable[str]] = (),
        arcs: Iterable[Iterable[str]] = (),
        latent: OneOrMany = (),
        indicators: OneOrMany = (),
        populations: Mapping[str, OneOrMany] | Iterable[tuple[str, OneOrMany]] = (),
    ) -> None:
        arrows, arcs = tuple(map(_pair, arrows)), tuple(map(_pair, arcs))
        latent, indicators = as_names(latent), as_names(indicators)
        differences = populations.items() if isinstance(populations, Mapping) else populations
        populations = tuple((population, as_names(differing)) for population, differing in differences)
        if variables is None:
            ends = dict.fromkeys(end for link in (*arrows, *arcs) for end in link)
            variables = (name for name in ends if name not in indicators)
        vars(self).update(variables=as_names(variables), arrows=arrows, arcs=arcs)
        vars(self).update(latent=latent, indicators=indicators, populations=populations)
        self._check()

    @classmethod
    def from_networkx(cls, graph: DiGraph[Any]) -> Diagram:
        """The diagram of a `networkx.DiGraph`, whose nodes are named by their text. See `to_networkx`.

        >>> import networkx
        >>> Diagram.from_networkx(networkx.DiGraph([("X", "Y")])).arrows
        (('X', 'Y'),)
        """
        return cls(*parts_of_network(graph))

    def to_networkx(self) -> DiGraph[str]:
        """A `networkx.DiGraph` of the variables, indicators and arrows.

        A latent variable has the attribute `latent`, and an indicator has `indicator`. The graph's own attributes
        `arcs` and `populations` hold the rest, which networkx's algorithms don't see. They follow the nodes that
        networkx renames or removes, by each node's attribute `known_as`.

        >>> Diagram(arrows=[("X", "Y")], arcs=[("X", "Y")]).to_networkx().graph["arcs"]
        [('X', 'Y')]
        """
        return network_of(self)

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        """What is cached is quicker to work out than to pickle, and the hash of a name differs in another process."""
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    @cached_property
    def _hash(self) -> int:
        return hash((self.variables, self.arrows, self.arcs, self.latent, self.indicators, self.populations))

    def _check(self) -> None:
        nodes = (*self.variables, *self.indicators)
        differences = sum(len(differing) for _, differing in self.populations)
        require_at_most(len(nodes) + len(self.populations), MAX_NODES, "nodes")
        require_at_most(len(self.arrows) + len(self.arcs) + differences, MAX_LINKS, "arrows and arcs")
        require_fit_names(nodes, "nodes")
        require_fit_names([population for population, _ in self.populations], "populations")
        self._require_known_ends(set(nodes))
        object.__setattr__(self, "order", _causes_first(nodes, self.arrows))

    def _require_known_ends(self, known: set[str]) -> None:
        for arrow in self.arrows:
            if not known.issuperset(arrow):
                require_known(arrow, known, f"The arrow {Link.arrow(*arrow)}")
        for arc in self.arcs:
            require_known(arc, known, f"The arc {Link.arc(*arc)}")
            if arc[0] == arc[1]:
                raise StudyError(f"The arc {Link.arc(*arc)} joins a node to itself.")
        require_known(self.latent, set(self.variables), "The list of latent variables", "a variable of the diagram")
        for population, differing in self.populations:
            require_known(differing, known, f"The population “{population}”")

    @cached_property
    def observed(self) -> Names:
        """The variables that could be measured."""
        latent = set(self.latent)
        return tuple(name for name in self.variables if name not in latent)

    @cached_property
    def differences(self) -> Mapping[str, Names]:
        return dict(self.populations)

    @cached_property
    def squares(self) -> Mapping[str, str]:
        """The node name of each population's square: the population's own, unless a node has that."""
        clashing = set(self.order)
        taken = clashing | set(self.differences)
        squares = {}
        for population in self.differences:
            squares[population] = fresh_name(f"{population} differs", taken) if population in clashing else population
            taken.add(squares[population])
        return squares

    @cached_property
    def nodes(self) -> Names:
        """Everything that is drawn: variables, indicators and squares."""
        return (*self.variables, *self.indicators, *self.squares.values())

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Every arrow and arc that is drawn, the squares' arrows included."""
        arrows = (Link.arrow(*pair) for pair in (*self.arrows, *self._square_arrows))
        return (*arrows, *(Link.arc(*pair) for pair in self.arcs))

    @cached_property
    def linked(self) -> frozenset[str]:
        """The nodes that some link touches."""
        return frozenset(end for link in self.links for end in (link.tail, link.head))

    def links_cut(self, *, into: Collection[str], out_of: Collection[str] = ()) -> tuple[Link, ...]:
        """The links that `Graph.cut` removes."""
        return tuple(
            link for link in self.links if link.head in into or link.tail in (into if link.kind == "<->" else out_of)
        )

    @cached_property
    def full_graph(self) -> Graph:
        """The graph with every square as a parentless node. A path through a square is never a real one."""
        return Graph.build((*self.squares.values(), *self.order), (*self.arrows, *self._square_arrows), self.arcs)

    @cached_property
    def graph(self) -> Graph:
        """The graph of variables and indicators, numbered as in `full_graph`."""
        return self.full_graph.restricted(~self.full_graph.set_of(self.squares.values()))

    def graph_with(self, nodes: Iterable[str]) -> Graph:
        """The graph with just the squares that are among `nodes`."""
        return self.full_graph.restricted(self.graph.nodes | self.full_graph.set_of(nodes))

    @property
    def _square_arrows(self) -> list[Pair]:
        return [(self.squares[population], name) for population, differing in self.populations for name in differing]


def fresh_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, numbered if need be so that it isn't among `taken`."""
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem} {number}"
    return name


def is_numbered(name: str, stem: str) -> bool:
    """Whether it is `stem`, with or without numbers after it."""
    rest = name.removeprefix(stem)
    return bool(stem) and (name == stem or (rest != name and rest[0] == " " and rest.replace(" ", "").isdigit()))


def require_known(names: Iterable[str], known: Collection[str], place: str, kind: str = "in the diagram") -> None:
    for name in names:
        if name not in known:
            raise StudyError(f"{place} names “{name}”, which isn’t {kind}.{_suggestion(name, known)}")


def _suggestion(name: str, known: Collection[str]) -> str:
    from difflib import get_close_matches  # Only a mistake pays for this import.

    spellings = {folded(other): other for other in known}
    close = get_close_matches(folded(str(name)[:MAX_NAME_LENGTH]), spellings, 1)
    return f" Did you mean “{spellings[close[0]]}”?" if close else ""


def _pair(link: Iterable[str]) -> Pair:
    ends = (link,) if isinstance(link, str) else tuple(link)
    if len(ends) != 2:
        raise StudyError(f'Give each link as a pair of names, such as ("X", "Y"), not as {link!r}.')
    tail, head = ends
    return ends if type(tail) is type(head) is str else (_as_text(tail), _as_text(head))


def require_fit_names(names: Iterable[str], things: str) -> None:
    seen = set()
    for name in names:
        if not isinstance(name, str):
            raise StudyError(f"One of the {things} is named {name!r}, which isn’t text.")
        if not name.strip():
            raise StudyError(f"One of the {things} has an empty name.")
        if len(name) > MAX_NAME_LENGTH:
            require_at_most(len(name), MAX_NAME_LENGTH, f"characters in the name “{name[:20]}…”")
        if not name.isprintable() and any(unicodedata.category(char) in ("Cc", "Cs") for char in name):
            raise StudyError(f"The name {name!r} holds a line break or another control character.")
        if name in seen:
            raise StudyError(f"Two {things} are named “{name}”.")
        seen.add(name)


def _causes_first(nodes: Names, arrows: Collection[Pair]) -> Names:
    """Kahn's algorithm. Searches make thousands of diagrams, so graphlib, which is slower, only names a cycle."""
    children: dict[str, list[str]] = {name: [] for name in nodes}
    waiting = dict.fromkeys(nodes, 0)
    for tail, head in arrows:
        children[tail].append(head)
        waiting[head] += 1
    order = [name for name in nodes if not waiting[name]]
    for name in order:
        for child in children[name]:
            waiting[child] -= 1
            if not waiting[child]:
                order.append(child)
    if len(order) < len(nodes):
        _refuse_cycle(nodes, arrows)
    return tuple(order)


def _refuse_cycle(nodes: Names, arrows: Iterable[Pair]) -> None:
    sorter: TopologicalSorter[str] = TopologicalSorter(dict.fromkeys(nodes, ()))
    for tail, head in arrows:
        sorter.add(head, tail)
    try:
        sorter.prepare()
    except SorterCycleError as error:
        raise CycleError(tuple(error.args[1])) from None
