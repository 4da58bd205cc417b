"""An obstruction in plain words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from causal_core.calculus.crossing import Crossing
from causal_core.calculus.terms import Calculus
from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary, marked
from causal_core.words import capitalised, listed

_MOST_ARCS_NAMED = 2
_MOST_VARIABLES_BY_ROLE = 3


def explain_obstruction(obstruction: Study, study: Study, vocabulary: Vocabulary = PLAIN) -> str:
    """One sentence: what in the diagram stands in the way, and what the datasets lack to get past it."""
    return vocabulary.worded(obstruction_wording(obstruction, study))


def obstruction_wording(obstruction: Study, study: Study) -> str:
    """That sentence, with its names `marked`."""
    words = _Words(obstruction, study)
    features, lack = words.features, words.lack()
    clause = f"{'; '.join(features)}{';' if len(features) > 1 else ','} and {lack}" if features else lack
    return f"{capitalised(clause)}."


def _named(names: Iterable[str], last: str = "and") -> str:
    return listed(map(marked, names), last)


class _Words:
    def __init__(self, obstruction: Study, study: Study) -> None:
        self._diagram, self._query = diagram, query = obstruction.diagram, obstruction.query
        self._data = [obstruction.data[index] for index in study.datasets]
        self._recorded = {name for dataset in study.datasets.values() for name in dataset.covered}
        self._roles = {name: f"selection by {marked(name)}" for name in diagram.indicators}
        if len(study.diagram.indicators) == 1:
            self._roles = dict.fromkeys(diagram.indicators, "selection")
        for dataset in self._data:
            for name in dataset.recording():
                covered = (variable for variable, indicator in dataset.missing.items() if indicator == name)
                if linked := [v for v in covered if v in diagram.linked or v in query.variables]:
                    self._roles[name] = f"whether {_named(linked)} {'are' if linked[1:] else 'is'} recorded"
                else:
                    self._roles[name] = marked(name)
        for role, names in (("the outcome", study.query.outcomes), ("the treatment", study.query.do)):
            if len(names) == 1 and len(diagram.variables) <= _MOST_VARIABLES_BY_ROLE:
                self._roles[names[0]] = role
        self._seen = tuple(name for name in diagram.order if name in self._recorded or name in query.variables)
        self._holders = [dataset for dataset in self._data if len(dataset.covered) == len(self._seen)]
        self._selection = list(self._selection_features())
        self.features = [*self._selection, *self._hidden_causes(), *self._differences()] or list(self._forks())

    def _called(self, names: Iterable[str]) -> str:
        return listed(self._roles.get(name, marked(name)) for name in sorted(names, key=self._diagram.order.index))

    def _children(self, name: str) -> Names:
        return tuple(head for tail, head in self._diagram.arrows if tail == name)

    def _selection_features(self) -> Iterator[str]:
        for name in self._diagram.indicators:
            if parents := [tail for tail, head in self._diagram.arrows if head == name]:
                yield f"{self._roles[name]} depends on {self._called(parents)}"
            if children := self._children(name):
                yield f"{self._roles[name]} affects {self._called(children)}"

    def _hidden_causes(self) -> Iterator[str]:
        diagram = self._diagram
        for name in diagram.variables:
            if name not in self._seen and len(children := self._children(name)) > 1:
                why = "is latent" if name in diagram.latent else "no dataset measures"
                yield f"{marked(name)}, which {why}, affects {'both ' * (len(children) == 2)}{self._called(children)}"
        if len(diagram.arcs) > _MOST_ARCS_NAMED:
            yield f"hidden causes act on {self._called({end for arc in diagram.arcs for end in arc})}"
        else:
            yield from (f"{self._called(arc)} share a hidden cause" for arc in diagram.arcs)

    def _differences(self) -> Iterator[str]:
        for population, differing in self._diagram.populations:
            if differing:
                yield f"{self._called(differing)} may work differently in {population}"

    def _forks(self) -> Iterator[str]:
        for name in self._seen:
            if name not in self._query.do and len(children := self._children(name)) > 1:
                yield f"{self._called([name])} affects {self._called(children)}"

    def lack(self) -> str:
        if not self._data:
            return "no dataset is switched on"
        if unrecorded := [name for name in self._seen if name not in self._recorded]:
            return f"no dataset measures {_named(unrecorded, 'or')}"
        if not self._holders:
            return f"no dataset has {_named(self._seen)} together"
        needs = list(dict.fromkeys(map(self._first_need, self._holders)))
        if len(needs) == 1 and len(self._diagram.indicators) == len(self.features) == len(self._selection) == 1:
            needs = ["is free of it"] if needs[0].startswith("is free of") else needs
        which = "" if len(self._holders) == len(self._data) else f" with {_named(self._seen)}"
        return f"no {'single ' if len(needs) > 1 else ''}dataset{which} {listed(needs)}"

    def _ties_two_levels(self) -> bool:
        calculus = Calculus(self._diagram)
        return bool(Crossing.of(calculus, self._query).recanting_district(calculus, calculus.graph.set_of(self._seen)))

    def _first_need(self, dataset: Dataset) -> str:
        """Something that a dataset of all the variables fails to do. If it did them all, it would hold the answer."""
        query = self._query
        if extra := [name for name in dataset.selected if name not in query.selected]:
            return f"is free of {self._called(extra)}"
        if dataset.missing:
            linked = [name for name in dataset.missing if name in self._diagram.linked or name in query.variables]
            return f"records {_named(linked or dataset.missing)} for everyone"
        if lacking := [name for name in query.selected if name not in dataset.selected]:
            return f"is limited to those selected by {_named(lacking)}"
        if dataset.population is not None and self._diagram.differences[dataset.population]:
            return "comes from the target population"
        if strata := [name for name in dataset.given if name not in query.given]:
            return f"is sampled without regard to {self._called(strata)}"
        if set_here := [name for name in dataset.do if name in (*query.outcomes, *query.given) or not query.do]:
            return f"lets {self._called(set_here)} vary naturally"
        if query.extensions and self._ties_two_levels():
            return "shows how one unit responds to two levels of the treatment"
        beside = any(set(other.do) - set(query.do) for other in self._holders)
        return f"randomises {self._called(query.do)}{' alone' if beside else ''}"
