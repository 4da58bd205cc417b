import random
from dataclasses import replace
from itertools import combinations, product

import networkx as nx

from causal_core.diagram import Link
from causal_core.errors import CycleError
from causal_core.separation.derived import equivalence_class, latent_projection, moral_graph
from tests.support.reference import as_dag
from tests.support.studies import random_document, sketch


def test_the_moral_graph_joins_the_pairs_that_all_the_rest_do_not_separate():
    for seed in range(100):
        diagram = random_document(random.Random(seed), 6, arrows=0.25, arcs=0.1).diagram
        dag, nodes = as_dag(diagram), set(diagram.order)
        pairs = combinations(sorted(nodes), 2)
        expected = {Link(a, "--", b) for a, b in pairs if not nx.is_d_separator(dag, a, b, nodes - {a, b})}
        assert sorted(moral_graph(diagram)) == sorted(expected), seed


def test_the_latent_projection():
    diagram = sketch("A->U->X U->Y X->Y", latent=["U"], populations={"site": ["U"]}).diagram
    assert set(map(str, latent_projection(diagram))) == {"A → X", "A → Y", "X → Y", "X ↔ Y", "site → X", "site → Y"}


def unshielded_colliders(diagram):
    return {(frozenset((a, b)), middle) for a, middle, b in nx.dag.v_structures(as_dag(diagram))}


def equivalent_arrow_sets(diagram):
    colliders = unshielded_colliders(diagram)
    for arrows in product(*((arrow, arrow[::-1]) for arrow in diagram.arrows)):
        try:
            if unshielded_colliders(replace(diagram, arrows=arrows)) == colliders:
                yield set(arrows)
        except CycleError:
            continue


def test_an_arrow_is_kept_just_when_every_equivalent_diagram_has_it():
    for seed in range(150):
        diagram = random_document(random.Random(seed), 5, arrows=0.6, arcs=0.08 * (seed % 2), plain=True).diagram
        shared = set.intersection(*equivalent_arrow_sets(diagram))
        expected = {Link(a, "->" if (a, b) in shared else "--", b) for a, b in diagram.arrows}
        assert set(equivalence_class(diagram)) == expected | {Link.arc(*arc) for arc in diagram.arcs}, seed
