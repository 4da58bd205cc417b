"""Families of sets, for comparisons with brute force."""

from itertools import chain, combinations


def subsets(names):
    return map(frozenset, chain.from_iterable(combinations(sorted(names), size) for size in range(len(names) + 1)))


def minimal_among(sets):
    return {one for one in sets if not any(other < one for other in sets)}


def once_each(found):
    sets = [frozenset(names) for names in found]
    assert len(sets) == len(set(sets))
    return set(sets)
