"""Right and wrong ways to answer a study's question, as formulas that any model or sample can evaluate.

The answer is one number: the chance that every outcome is 1 with every treatment at 1, less that with every
treatment at 0, where the question's conditions are 1. With no treatment, it is that chance itself. Other kinds
of effect compare the levels that `formula.contrasts` gives. Choosing the estimators needs no numpy; their values do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct, structs

from causal_core.criteria.adjustment import judge_adjustment
from causal_core.data import Dataset, Query
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.contrasts import arms
from causal_core.formula.tree import Formula, Term, free_variables, product, substitute, summed, terms
from causal_core.study import Study

if TYPE_CHECKING:
    from causal_core.models.model import Model
    from causal_core.tables import Array, Table

Kind: TypeAlias = Literal["naive", "adjusted", "mediators", "averaged", "reweighted", "complete", "derived"]

REPEATS = 200
REPEAT = ""
"""The axis along which a table holds repeated samples. No variable has an empty name."""


class Estimator(Struct, frozen=True):
    """The weighted sum of `parts`. `over` holds the variables that it adjusts for or reweights by.

    A term stands for shares among its dataset's rows, so it pools any arms or strata that it doesn't name.
    """

    kind: Kind
    parts: tuple[tuple[float, Formula], ...]
    over: Names = ()

    @classmethod
    def of(cls, kind: Kind, formula: Formula, over: Names = ()) -> Estimator:
        return cls(kind, ((1.0, formula),), over)

    @property
    def terms(self) -> list[Term]:
        return [term for _, formula in self.parts for term in terms(formula)]

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(term.data for term in self.terms if term.data is not None))

    def value(self, query: Query, read: Callable[[Term], Table]) -> Array:
        import numpy as np

        from causal_core.formula.evaluation import evaluate

        query = query if self.kind in ("derived", "complete") else query.total
        return np.asarray(sum(weight * effect(evaluate(formula, read), query) for weight, formula in self.parts))


def effect(answer: Table, query: Query) -> Array:
    """The one number, for each repeat if there are any. Variables that the question doesn't name are taken at 1."""
    ones = {name: 1 for name in answer.names if name != REPEAT}
    treated, untreated = (answer.at(ones | levels).values for levels in arms(query))
    return treated - untreated if query.do else treated


def true_effect(model: Model, query: Query) -> float:
    return float(effect(model.probability(Term.asked(query)), query))


def exact_value(estimator: Estimator, model: Model, study: Study) -> float:
    """What the estimator gives on endless data."""

    def read(term: Term) -> Table:
        index = term.data
        assert index is not None
        term = spelled_out(term, study)
        return rows(model, study.data[index], named(term)).normalised(term.outcomes).at(dict(term.levels))

    return float(estimator.value(study.query, read))


def spelled_out(term: Term, study: Study) -> Term:
    """The term with the indicators of its missing values among its conditions, at level 1."""
    if term.data is None or not (dataset := study.data[term.data]).missing:
        return term
    held = (*(name for name in term.selected if name not in dataset.selected), *dataset.recording(named(term)))
    more = [name for name in dict.fromkeys(held) if name not in named(term)]
    return structs.replace(term, given=(*term.given, *more), levels=(*term.levels, *((name, 1) for name in more)))


def named(term: Term) -> Names:
    return (*term.outcomes, *term.do, *term.given)


def rows(model: Model, dataset: Dataset, names: Iterable[str]) -> Table:
    """The share of a dataset's rows at each level of some variables. Its arms and strata are equally likely."""
    from causal_core.tables import marginal

    names, fixed = tuple(names), (*dataset.do, *dataset.given)
    free = tuple(name for name in names if name not in fixed)
    table = model.probability(Term(free, dataset.do, dataset.given, dataset.selected, dataset.population))
    return marginal([table], names).normalised(names)


def estimators_for(document: Document, derived: Formula | None, dataset: int | None = None) -> tuple[Estimator, ...]:
    """Every estimator that applies. The naive and adjusted ones use `dataset`, if it covers the question."""
    study, found = document.study, []
    if candidates := covering(study):
        index = dataset if dataset in candidates else candidates[0]
        compares_groups = study.query.effect != "indirect"  # Nobody would take that for an indirect effect.
        found += [naive(study, index)] * compares_groups
        if compares_groups and (within := adjusted(study, index, document.conditioned)).over:
            # Where the set is right only with another dataset's weights, adjusting means using them.
            valid = judge_adjustment(study.total, within.over, index).formula
            found.append(within if valid is None else Estimator.of("adjusted", valid, within.over))
        if study.query.extensions and study.query.mediators:
            found.append(within_mediators(study, index, document.conditioned))
    if not study.query.extensions:
        found += filter(None, (averaged(study, [card.size for card in document.cards]), reweighted(study, derived)))
    found += filter(None, [in_complete_cases(study, derived)])
    return (*found, Estimator.of("derived", derived)) if derived is not None else tuple(found)


def naive(study: Study, index: int) -> Estimator:
    """Comparing the treated with the untreated in one dataset."""
    return Estimator.of("naive", _compared(study, index))


def adjusted(study: Study, index: int, conditioned: Names) -> Estimator:
    """Comparing within strata of one dataset, and weighting by its own strata. An indicator keeps the selected."""
    known = (*study.query.variables, *study.data[index].selected)
    over = tuple(name for name in conditioned if name not in known)
    kept = tuple(name for name in over if name in study.diagram.indicators)
    strata = tuple(name for name in over if name not in kept)
    weights = [Term(strata, given=(*study.query.given, *kept), data=index)] if strata else []
    return Estimator.of("adjusted", summed(strata, product([_compared(study, index, over), *weights])), over)


def within_mediators(study: Study, index: int, conditioned: Names) -> Estimator:
    """Adjusting for the mediators as if they were confounders. What that takes away passes for the indirect effect."""
    mediators = study.query.mediators
    others = tuple(name for name in conditioned if name not in mediators)
    ((_, without),), ((_, held),) = (adjusted(study, index, over).parts for over in (others, (*others, *mediators)))
    parts = ((1.0, without), (-1.0, held)) if study.query.effect == "indirect" else ((1.0, held),)
    return Estimator("mediators", parts, (*others, *mediators))


def averaged(study: Study, sizes: Sequence[int]) -> Estimator | None:
    """The mistake of averaging each study's own result, weighted by its size."""
    studies = covering(study)
    if len(studies) < 2:
        return None
    total = sum(sizes[index] for index in studies)
    return Estimator("averaged", tuple((sizes[index] / total, _compared(study, index)) for index in studies))


def reweighted(study: Study, derived: Formula | None) -> Estimator | None:
    """The mistake of reweighting an unrepresentative study by P(z), where the treatment affects Z."""
    graph, query = study.diagram.graph, study.query
    later = set(graph.names_of(graph.descendants(graph.set_of(query.do))))
    excluded = {*query.variables, *graph.names_of(graph.descendants(graph.set_of(query.outcomes)))}
    used = set() if derived is None else {name for term in terms(derived) for name in free_variables(term)}
    surveys = [i for i, d in study.datasets.items() if not (d.do or d.given or d.selected or d.population)]
    for index in covering(study):
        sample = study.data[index]
        for survey in surveys if sample.selected or sample.population else ():
            measured = study.data[survey].measured
            shared = [name for name in sample.measured if name in measured and name not in excluded]
            over = tuple(name for name in shared if name in used) or tuple(name for name in shared if name in later)
            if later.intersection(over) and set(query.given) <= set(measured):
                weights = Term(over, given=query.given, data=survey)
                return Estimator.of("reweighted", summed(over, product([_compared(study, index, over), weights])), over)
    return None


def in_complete_cases(study: Study, derived: Formula | None) -> Estimator | None:
    """The derived formula after throwing away each row that any of its factors can't use."""
    if derived is None or "missing" not in study.extensions or any(term.levels for term in terms(derived)):
        return None
    held = {(term.data, name): None for term in terms(derived) for name in term.selected}

    def narrowed(term: Term) -> Term:
        more = (name for index, name in held if index == term.data and name not in term.selected)
        return structs.replace(term, selected=(*term.selected, *more))

    thrown_away = substitute(derived, narrowed)
    return None if thrown_away == derived else Estimator.of("complete", thrown_away)


def covering(study: Study) -> list[int]:
    """The datasets in which the question's variables can all be seen, and the outcomes weren't set."""
    query = study.query
    return [
        index
        for index, dataset in study.datasets.items()
        if set(query.variables) <= set(dataset.covered) and set(query.outcomes).isdisjoint(dataset.do)
    ]


def _compared(study: Study, index: int, within: Names = ()) -> Term:
    return Term(study.query.outcomes, given=(*study.query.do, *study.query.given, *within), data=index)
