import random
from itertools import combinations, islice, pairwise

import networkx as nx
import numpy as np

from causal_core.diagram import Diagram
from causal_core.formula.tree import Term
from causal_core.separation.implications import describe_independence, implied_independences
from tests.support.exact import models
from tests.support.reference import as_dag
from tests.support.sets import subsets
from tests.support.studies import random_document, sketch


def test_they_are_the_minimal_separators_of_each_pair():
    for seed in range(60):
        diagram = random_document(random.Random(seed), 6, arrows=0.3, arcs=0.08).diagram
        dag, expected = as_dag(diagram), []
        for pair in combinations(sorted(diagram.observed), 2):
            others = [name for name in diagram.observed if name not in pair]
            sets = [set(given) for given in subsets(others) if nx.is_d_separator(dag, *pair, set(given))]
            expected += [(list(pair), sorted(given)) for given in sets if not any(other < given for other in sets)]
        found = [(sorted(c.left + c.right), sorted(c.given)) for c in implied_independences(diagram)]
        assert sorted(found) == sorted(expected), seed
        brief = [sorted(c.left + c.right) for c in implied_independences(diagram, every=False)]
        assert sorted(map(tuple, brief)) == sorted({tuple(pair) for pair, _ in expected}), seed


def test_each_holds_exactly_in_its_dataset():
    checked = 0
    for seed in range(120):
        study = random_document(random.Random(seed), 5, arrows=0.3, arcs=0.08).study
        for position, dataset in study.datasets.items():
            for claim in implied_independences(study.diagram, dataset):
                one, other = sorted((*claim.left, *claim.right), key=lambda name: name not in dataset.measured)
                given = [name for name in claim.given if name not in dataset.selected]
                assert {one, other, *given} <= set(dataset.covered), seed
                assert claim.holds(study.diagram), seed
                table = models(study.diagram)[0].probability(Term.read(position, dataset, (one,), (other, *given)))
                assert np.ptp(table.values, axis=table.names.index(other)).max() < 1e-9, seed
                checked += 1
    assert checked > 300


def test_selection_removes_an_implication_and_shows_in_the_sentence():
    study = sketch("A->B->C D->C", selection={"S": ["A", "D"]}).study
    sentences = [describe_independence(c, study.diagram) for c in implied_independences(study.diagram, study.data[0])]
    assert sorted(sentences) == [
        "A is independent of C given D and B, among those selected by S.",
        "D is independent of B given A, among those selected by S.",
    ]


def test_the_list_is_lazy():
    layers = [[f"V{depth}_{i}" for i in range(3)] for depth in range(300)]
    arrows = [(a, b) for upper, lower in pairwise(layers) for a in upper for b in lower]
    diagram = Diagram(tuple(name for layer in layers for name in layer), tuple(arrows))
    assert len(list(islice(implied_independences(diagram), 20))) == 20
