"""Studies for tests: written in brief, or drawn at random."""

from itertools import combinations

from causal_core.formats.study_file import from_json


def sketch(links, **fields):
    """A document from links such as "Z->X X->Y X<->Y", with any further fields of a study file.

    Indicators are the keys of `selection`. The question is the effect of X on Y wherever both are drawn.
    """
    arcs = [link.split("<->") for link in links.split() if "<->" in link]
    chains = [link.split("->") for link in links.split() if "<->" not in link]
    names = dict.fromkeys(name for chain in (*chains, *arcs) for name in chain)
    file = {
        "nodes": [name for name in names if name not in fields.get("selection", {})],
        "edges": [chain[i : i + 2] for chain in chains for i in range(len(chain) - 1)],
        "bidirected": arcs,
        "query": {"outcomes": ["Y"], "do": ["X"]} if {"X", "Y"} <= set(names) else None,
    }
    return from_json(file | fields)


def random_document(rng, size=5, *, arrows=0.4, arcs=0.15, plain=False):
    """A random study. Unless `plain`, it mixes latent variables, S-nodes, experiments, strata and partial data."""
    order = [f"V{i}" for i in range(size)]
    rng.shuffle(order)

    def some(names, share):
        return [name for name in names if rng.random() < share]

    treatment, outcome = (order[i] for i in sorted(rng.sample(range(size), 2)))
    others = [name for name in order if name not in (treatment, outcome)]
    file = {
        "nodes": sorted(order),
        "edges": some(combinations(order, 2), arrows),
        "bidirected": some(combinations(order, 2), arcs),
        "query": {"outcomes": [outcome], "do": [treatment]},
    }
    if plain:
        return from_json(file)

    latent = some(others, 0.1)
    observed = [name for name in order if name not in latent]
    roles = {"outcomes": [outcome], "do": some([treatment], 0.85), "given": []}
    for name in some([name for name in others if name not in latent], 0.2):
        roles[rng.choice(list(roles))].append(name)
    selection = {}
    for indicator in some(["S", "T"], 0.4):
        split = rng.randint(1, size)
        selection[indicator] = rng.sample(order[:split], rng.randint(1, min(2, split)))
        file["edges"] += [(indicator, name) for name in some(order[split:], 0.1)]
        file["bidirected"] += [(indicator, name) for name in some(order, 0.05)]
    populations = {population: some(order, 0.25) for population in some(["north", "south"], 0.3)}

    def dataset():
        do = some(observed, rng.choice([0, 0, 0.3]))
        given = some([name for name in observed if name not in do], rng.choice([0, 0, 0, 0.3]))
        measured = some(observed, rng.choice([0.6, 1]))
        population = rng.choice([None, *populations])
        return {
            "measured": measured,
            "do": do,
            "given": given,
            "selected": some(selection, 0.6),
            "population": population,
        }

    file |= {"latent": latent, "selection": selection, "populations": populations}
    file |= {"data": [dataset() for _ in range(rng.randint(1, 3))], "query": roles | {"selected": some(selection, 0.1)}}
    return from_json(file)
