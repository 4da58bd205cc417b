"""Counterfactuals computed unit by unit, in a random structural model that lists every unit."""

from dataclasses import replace
from random import Random

import numpy as np
from msgspec import structs

from causal_core.data import Dataset
from causal_core.formula.tree import starred
from causal_core.models.model import Mechanism, Model, causes, hidden_causes
from causal_core.tables import Table
from tests.support.incomplete import incomplete_studies
from tests.support.studies import random_document
from tests.support.varied import varied_studies


class Units:
    """Each node is a function of its parents and of its own noise. `model` is what that implies, as tables."""

    def __init__(self, diagram, ternary=(), seed=0, evenness=3):
        rng = np.random.default_rng(seed)
        self.parents = causes(diagram, hidden_causes(diagram))
        self.levels = {node: 3 if node in ternary else 2 for node in self.parents}
        self.functions, self.noise, self.weight, mechanisms = {}, {}, 1, []
        differing = [(node, population) for population, nodes in diagram.populations for node in nodes]
        for axis, (node, population) in enumerate([*((node, None) for node in self.parents), *differing]):
            count = self.levels[node]
            shape = [self.levels[parent] for parent in self.parents[node]]
            # Every level is taken for some noise, so that the tables are positive.
            outputs = np.arange(count + bool(shape)) % count
            function = rng.permuted(np.broadcast_to(outputs, (*shape, len(outputs))), axis=-1)
            chances = rng.dirichlet(np.full(len(outputs), evenness))
            mechanisms.append(Mechanism(node, self.parents[node], chances @ np.eye(count)[function], population))
            if population is None:
                self.functions[node] = function
                self.noise[node] = np.arange(len(outputs)).reshape(-1, *[1] * axis)
                self.weight = self.weight * chances[self.noise[node]]
        self.model = Model(tuple(mechanisms))

    @classmethod
    def of(cls, model):
        """The units of a model of 0s and 1s, in which a node is 1 where its noise falls under its chance."""
        units = cls.__new__(cls)
        units.parents, units.levels = {m.node: m.parents for m in model.mechanisms}, model.levels
        units.functions, units.noise, units.weight = {}, {}, 1
        for axis, m in enumerate(model.mechanisms):
            cuts = np.unique([0, 1, *np.ravel(m.table[..., 1])])
            units.functions[m.node] = (cuts[1:] <= m.table[..., 1:]).astype(int)
            units.noise[m.node] = np.arange(len(cuts) - 1).reshape(-1, *[1] * axis)
            units.weight = units.weight * np.diff(cuts)[units.noise[m.node]]
        return units

    def world(self, fixed):
        values = {}
        for node, parents in self.parents.items():
            arguments = (*(values[parent] for parent in parents), self.noise[node])
            values[node] = fixed[node] if node in fixed else self.functions[node][arguments]
        return values

    def answer(self, query):
        names = (*query.do, *map(starred, query.do), *query.given, *query.outcomes)
        shape = [self.levels[name] for name in (*query.do, *query.do, *query.given, *query.outcomes)]
        table, actual, count = np.zeros(shape), self.world({}), len(query.do)
        for levels in np.ndindex(*shape[: 2 * count]):
            level, baseline = (dict(zip(query.do, half, strict=True)) for half in (levels[:count], levels[count:]))
            other = self.world(baseline)
            world = self.world(level | {name: other[name] for name in query.mediators})
            weight = self.weight
            for name in query.selected:
                weight = weight * (world[name] == 1)
            for name in query.do if query.among_treated else ():
                weight = weight * (actual[name] == baseline[name])
            cells = [world[name] for name in (*query.given, *query.outcomes)]
            np.add.at(table[levels], tuple(np.broadcast_to(cell, self.weight.shape) for cell in cells), weight)
        return Table(names, table).normalised(query.outcomes)


def counterfactual_studies(seed, count, sizes=(3, 4, 5)):
    """Effects on the treated and through mediators, from every kind of dataset."""
    rng = Random(seed)
    for pair in zip(varied_studies(seed, count, sizes), incomplete_studies(seed, count, sizes), strict=True):
        study = pair[rng.random() < 0.3]
        query, graph = study.query, study.diagram.graph
        others = [name for name in study.diagram.observed if name not in query.variables]
        later = [name for name in others if graph.set_of([name]) & graph.descendants(graph.set_of(query.do))]
        if query.do and later and rng.random() < 0.7:
            mediators = {rng.choice(later), rng.choice(rng.choice([later, others]))}
            yield replace(study, query=structs.replace(query, mediators=tuple(sorted(mediators))))
        elif query.do:
            yield replace(study, query=structs.replace(query, among_treated=True))


def entangled_studies(seed, count):
    """Questions within levels of what the treatment affects, and among the treated for two treatments."""
    rng = Random(seed)
    for _ in range(count):
        study = random_document(rng, rng.choice([4, 5]), arrows=0.5, arcs=0.1, plain=True).study
        query, order = study.query, study.diagram.order
        one, other = rng.sample([name for name in order if name not in query.variables], 2)
        kinds = (
            {"among_treated": True, "given": (one,)},
            {"among_treated": True, "do": (*query.do, one)},
            {"among_treated": True, "do": (*query.do, one), "given": (other,)},
            {"mediators": (one,), "given": (other,)},
            {"mediators": (one,), "outcomes": (*query.outcomes, other)},
        )
        yield replace(study, query=structs.replace(query, **rng.choice(kinds)))


def studies_with_a_trial(seed, count):
    """Effects on the treated from a survey and a trial, which often follow only by subtraction."""
    rng = Random(seed)
    for _ in range(count):
        study = random_document(rng, rng.choice([3, 4]), arrows=0.6, arcs=0.4, plain=True).study
        query, names = study.query, study.diagram.observed
        given = tuple(name for name in names if name not in query.variables and rng.random() < 0.2)
        trial = Dataset(tuple(name for name in names if name not in query.do), query.do)
        yield replace(study, data=(*study.data, trial), query=structs.replace(query, among_treated=True, given=given))
