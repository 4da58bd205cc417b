"""Families of sets, for comparisons with brute force."""

from itertools import combinations


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


def frozen_subsets(names):
    return map(frozenset, subsets(sorted(names)))


def minimal_among(sets):
    return {one for one in sets if not any(other < one for other in sets)}


def once_each(found):
    sets = [frozenset(names) for names in found]
    assert len(sets) == len(set(sets))
    return set(sets)
