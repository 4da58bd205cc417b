"""From a formula to an analysis: what to model in which dataset, what to average over, and what must not be empty."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from causal_core.data import Dataset, Query
from causal_core.diagram import Names
from causal_core.formula.contrasts import NAMES, arms
from causal_core.formula.tree import (
    Baseline,
    Formula,
    Ratio,
    Subtraction,
    Sum,
    Term,
    factors_of,
    free_variables,
    starred,
    terms,
    unstarred,
)
from causal_core.planning.weights import weight_models
from causal_core.readable import Readable
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary, abbreviated
from causal_core.words import capitalised, listed

_FEWEST_TO_NAME_ONCE = 4


class Recipe(Readable, Struct, frozen=True):
    """`weighting`, where there is one, reaches the same answer as the `steps` with no model of the outcome."""

    steps: tuple[str, ...]
    strata: tuple[str, ...]
    weighting: str = ""
    covariates: Names = ()
    """What the sentences call “the covariates”, if they do."""
    weight_models: tuple[str, ...] = ()
    """The models to fit before `weighting`, where it takes several."""

    def __str__(self) -> str:
        covariates = f"The covariates are {listed(self.covariates)}." if self.covariates else ""
        steps = (f"{number}. {step}" for number, step in enumerate(self.steps, start=1))
        return "\n".join(filter(None, (covariates, *steps, *self.weight_models, self.weighting)))


def recipe(formula: Formula, query: Study | Query, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> Recipe:
    """Adjustment and transport formulas get a full recipe. Any other gets its parts, to combine as it says.

    Missing values, and weights that take several models, need the whole study.
    """
    study, query = (query, query.query) if isinstance(query, Study) else (None, query)
    parts = list(dict.fromkeys(terms(formula)))
    over, body = (formula.over, formula.body) if isinstance(formula, Sum) else ((), formula)
    covariates = over if len(over) >= _FEWEST_TO_NAME_ONCE else ()
    words = _Words(query, study.data if study else (), dataset_names, covariates, vocabulary)
    modelled = [term for term in parts if set(term.outcomes) & set(query.outcomes)]
    weights = [term for term in parts if term not in modelled]
    steps = [*map(words.model, modelled), *map(words.distribution, weights)]
    weighting = ""
    if query.extensions:
        steps += _at_two_levels(formula, query, vocabulary)
    elif isinstance(formula, Term):
        steps.append(words.as_it_stands())
    elif _is_standardisation(over, factors_of(body), modelled, weights, query):
        steps.append(words.standardise(over, range(2, len(steps) + 1)))
        weighting = words.weighting(over, modelled[0], weights)
    else:
        steps.append("Combine these estimates as the formula says, with each Σ running over all levels under it.")
    if idle := sorted(set(map(unstarred, free_variables(formula))).difference(query.variables)):
        names = listed(vocabulary.shown(idle))
        steps.append(f"Use any level of {names}. If the result depends on the level, the diagram is wrong.")
    strata = (line for term in _finest([*modelled, *weights]) for line in words.strata(term, weights))
    in_turn = (query.do[1:] or any(map(words.recorded, parts))) and not (isinstance(formula, Term) or query.extensions)
    models = (weight_models(formula, study) if study and in_turn else None) or ()
    weighting = words.weighting_in_turn(models) if models else weighting
    return Recipe(tuple(steps), tuple(dict.fromkeys(strata)), weighting, covariates, tuple(map(words.chance, models)))


def _at_two_levels(formula: Formula, query: Query, vocabulary: Vocabulary) -> Iterator[str]:
    treatments = tuple(map(vocabulary.label, query.do))
    x, stars = listed(treatments), listed(f"{name}*" for name in treatments)
    chain = formula.top if isinstance(formula, Ratio) else formula
    factors = factors_of(chain.body if isinstance(chain, Sum) else chain)
    if isinstance(formula, Subtraction):
        yield (
            f"Where {x} and {stars} differ, combine these as the formula says, with {stars} at the level that was in "
            f"fact taken. Where they are the same, the result is the observed outcome at that level of {x}. "
            f"This holds only if {x} is binary."
        )
    elif baselines := [factor for factor in factors if isinstance(factor, Baseline)]:
        meaning = "that the mediators respond to" if query.mediators else "that was in fact taken"
        settings = []
        for own in dict.fromkeys(factor.treatments for factor in baselines):
            read = (name for f in baselines if f.treatments == own for part in terms(f) for name in part.outcomes)
            parts, labels = listed(vocabulary.shown(dict.fromkeys(read))), list(map(vocabulary.label, own))
            at = listed(f"{name}*" for name in labels)
            settings.append(f"For {parts}, put {listed(labels)} at {at}, the level {meaning}.")
        yield " ".join(["Combine these as the formula says.", *settings])
    elif not isinstance(formula, Term):
        yield "Combine these estimates as the formula says, with each Σ running over all levels under it."
    plain, marked, first = " = ".join(treatments), "* = ".join(treatments), query.do[0]
    one, other = (f"{plain} = {arm[first]} and {marked}* = {arm[starred(first)]}" for arm in arms(query))
    yield f"The {NAMES[query.effect]} is the result at {one}, less that at {other}."


def _is_standardisation(
    over: Names, factors: Sequence[Formula], modelled: Sequence[Term], weights: Sequence[Term], query: Query
) -> bool:
    """Whether the formula averages one model of the outcomes over one distribution of its covariates."""
    return (
        len(modelled) == 1
        and all(isinstance(factor, Term) for factor in factors)
        and set(modelled[0].outcomes) == set(query.outcomes)
        and sorted(name for term in weights for name in term.outcomes) == sorted(over)
        and set(over).isdisjoint(query.variables)
        and not any(set(query.outcomes).intersection(_conditions(term)) for term in weights)
    )


def _conditions(term: Term) -> Names:
    return (*term.do, *term.given)


def _finest(parts: Sequence[Term]) -> Iterator[Term]:
    """The terms whose strata aren't just unions of another term's strata in the same dataset."""
    for term in parts:
        if not any(other.data == term.data and set(_conditions(term)) < set(_conditions(other)) for other in parts):
            yield term


class _Words:
    def __init__(
        self, query: Query, data: Sequence[Dataset], dataset_names: Names, covariates: Names, vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        self._query, self._dataset_names, self._covariates = query, dataset_names, covariates
        self._recording: dict[int | None, Names] = {index: dataset.recording() for index, dataset in enumerate(data)}

    def _short(self, names: Sequence[str]) -> Names:
        return self._vocabulary.shown(abbreviated(names, {"the covariates": self._covariates}))

    def _listed(self, names: Sequence[str]) -> str:
        return listed(self._short(names))

    def _source(self, term: Term) -> str:
        if term.data is None:
            return "the data"
        name = f"“{self._dataset_names[term.data]}”"
        if recorded := self.recorded(term):
            return f"the rows of {name} where {self._listed(recorded)} {'are' if recorded[1:] else 'is'} 1"
        return f"all of {name}" if self._recording.get(term.data) else name

    def recorded(self, term: Term) -> Names:
        """The indicators of missing values that limit the rows that the term is read from."""
        return tuple(name for name in term.selected if name in self._recording.get(term.data, ()))

    def chance(self, term: Term) -> str:
        name = self._vocabulary.label(term.outcomes[0])
        event = f"the chance that {name} is 1" if term.levels else name
        given = f"given {self._listed(_conditions(term))}" if _conditions(term) else "with no covariate"
        return f"In {self._source(term)}, model {event} {given}."

    def weighting_in_turn(self, models: Sequence[Term]) -> str:
        own = "the product of these models’ chances" if models[1:] else "this model’s chance"
        rows = "complete row" if any(model.levels for model in models) else "row"
        held = (*self._query.do, *self._query.given)
        within = f" within each level of {self._listed(held)}" if held else ""
        return (
            f"Give each {rows} a weight of 1 ÷ {own} of its own values. "
            f"Then take the weighted distribution of {self._listed(self._query.outcomes)}{within}."
        )

    def model(self, term: Term) -> str:
        if not _conditions(term) or term.levels:
            return self.distribution(term)
        return f"In {self._source(term)}, model {self._listed(term.outcomes)} given {self._listed(_conditions(term))}."

    def distribution(self, term: Term) -> str:
        joint = "joint " if len(term.outcomes) > 1 else ""
        within = f" within each level of {self._listed(_conditions(term))}" if _conditions(term) else ""
        if fixed := dict(term.levels):
            event = listed(f"{self._vocabulary.label(name)} = {level}" for name, level in fixed.items())
            free = tuple(name for name in term.outcomes if name not in fixed)
            beside = f" and each value of {self._listed(free)}" if free else ""
            return f"From {self._source(term)}, take the share with {event}{beside}{within}."
        return f"From {self._source(term)}, take the {joint}distribution of {self._listed(term.outcomes)}{within}."

    def as_it_stands(self) -> str:
        return f"That is the answer as it stands: no standardising or weighting is needed.{self._comparison()}"

    def standardise(self, over: Names, sources: range) -> str:
        shares = f"step {sources[0]}" if len(sources) == 1 else f"steps {listed(map(str, sources))}, multiplied"
        return (
            f"Standardise: predict {self._listed(self._query.outcomes)} from the model in every stratum of "
            f"{self._listed(over)}, and average the predictions, weighting each stratum by its share in {shares}."
            f"{self._comparison()}"
        )

    def _comparison(self) -> str:
        query = self._query
        if query.effect == "controlled":
            held, compared = self._listed(query.held), self._listed(query.compared)
            return f" At each level of {held}, compare the results across {compared}."
        return f" Compare the results across levels of {self._listed(query.do)}." if query.do else ""

    def weighting(self, over: Names, model: Term, weights: Sequence[Term]) -> str:
        if not set(over) <= set(_conditions(model)):
            return ""
        fixed = [name for name in _conditions(model) if name not in over]
        treatments = [name for name in fixed if name in self._query.do]
        others = [name for name in fixed if name not in treatments]
        shares = [(self._source(term), set(_conditions(term))) for term in weights]
        if treatments and shares == [(self._source(model), set(others))]:
            given = ", ".join(self._short((*over, *others)))
            weight = f"1 / P(its own {self._listed(treatments)} | {given}), estimated there"
        else:
            peers = f"among units there with the same {self._listed(fixed)}" if fixed else "there"
            sources = listed(dict.fromkeys(map(self._source, weights)))
            weight = (
                f"a ÷ b, where a is the share of its stratum of {self._listed(over)} as worked out above "
                f"from {sources}, and b is that stratum’s share {peers}"
            )
        within = f" within each level of {self._listed(fixed)}" if fixed else ""
        return (
            f"Give each unit in {self._source(model)} a weight of {weight}. "
            f"Then take the weighted distribution of {self._listed(model.outcomes)}{within}."
        )

    def strata(self, term: Term, weights: Sequence[Term]) -> Iterator[str]:
        if conditions := _conditions(term):
            every = "level" if len(conditions) == 1 else "combination"
            needs = f"{capitalised(self._source(term))} {'need' if self.recorded(term) else 'needs'}"
            line = f"{needs} units at every {every} of {self._listed(conditions)}"
            outside = [w for w in weights if w.data != term.data and set(w.outcomes) & set(conditions)]
            sources = listed(dict.fromkeys(map(self._source, outside)))
            yield f"{line}, also in strata that only {sources} shows to exist." if outside else f"{line}."
