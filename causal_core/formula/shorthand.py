"""A letter for each long list of variables that a formula repeats, as a paper would write it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias, TypeVar

from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Sum, Term, parts_of

_Item = TypeVar("_Item", bound=Hashable)

_LETTERS = "ZWVUTRQMLKHGFCBA"
_FEWEST_NAMES = 4
_SHORTEST_LIST = 40


class Abbreviation(NamedTuple):
    letter: str
    names: Names


Shorthand: TypeAlias = tuple[Abbreviation, ...]


def shorthand(formula: Formula, taken: Collection[str] = ()) -> Shorthand:
    """Variables that always appear together share a letter, which is none of the `taken` names or the formula's."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, names in enumerate(_lists(formula)):
        for name in names:
            places[name].append(place)
    groups: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for name, where in places.items():
        if len(where) > 1:
            groups[tuple(where)].append(name)
    long = (tuple(g) for g in groups.values() if len(g) >= _FEWEST_NAMES and len(", ".join(g)) > _SHORTEST_LIST)
    letters = (letter for letter in _LETTERS if letter not in places and letter not in taken)
    return tuple(map(Abbreviation, letters, long))


def abbreviated(items: Sequence[_Item], groups: Mapping[_Item, Collection[_Item]]) -> tuple[_Item, ...]:
    """Each group that is there in full gives way to its key, in the place of its first member."""
    present = set(items)
    keys = {member: key for key, members in groups.items() if present.issuperset(members) for member in members}
    return tuple(dict.fromkeys(keys.get(item, item) for item in items))


def _lists(formula: Formula) -> Iterator[Iterable[str]]:
    if isinstance(formula, Term):
        yield from (formula.outcomes, formula.do, formula.given)
    elif isinstance(formula, Sum):
        yield formula.over
    for part in parts_of(formula):
        yield from _lists(part)
