import random
from itertools import islice

from causal_core.graph import members
from causal_core.planning.options import subsets_by_cost
from causal_core.planning.sufficient import Sufficiency


def searched(test, prices):
    def cost(items):
        return sum(prices[item] for item in members(items))

    sets = Sufficiency(test, prices.__getitem__)
    floors = []
    for floor in sets.cheapest_first((1 << len(prices)) - 1, cost):
        floors.append((floor, set(sets.minimal)))
    return sets, floors, cost


def test_it_finds_every_minimal_set_and_no_floor_passes_an_unfound_one():
    for seed in range(200):
        rng = random.Random(seed)
        ways = {rng.getrandbits(9) & rng.getrandbits(9) for _ in range(rng.randint(0, 6))}
        minimal = {way for way in ways if not any(other != way and not other & ~way for other in ways)}
        prices = [rng.choice([0, 1, 1, 2, 5]) for _ in range(9)]
        sets, floors, cost = searched(lambda items, ways=ways: any(not way & ~items for way in ways), prices)
        assert set(sets.minimal) == minimal, seed
        assert not sets.doubts, seed
        for floor, found in floors:
            assert all(cost(way) >= floor for way in minimal - found), seed


def test_a_test_that_cannot_tell_proves_nothing():
    sets, *_ = searched(lambda items: items == 0b111 or (None if items == 0b011 else False), [1, 1, 1])
    assert sets.minimal == [0b111]
    assert sets.sure_under <= 2


def test_subsets_come_cheapest_first_and_lazily():
    found = list(subsets_by_cost(iter([(1, "a"), (2, "b"), (2, "c"), (7, "d")])))
    assert len({chosen for _, chosen in found}) == len(found) == 15
    assert [cost for cost, _ in found] == sorted(cost for cost, _ in found)
    endless = ((n, n) for n in range(1, 10**12))
    assert [chosen for _, chosen in islice(subsets_by_cost(endless), 4)] == [(1,), (2,), (1, 2), (3,)]
