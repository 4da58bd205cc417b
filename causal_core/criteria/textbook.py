"""The criteria of Bareinboim and Pearl (2016) and Bareinboim, Tian and Pearl (2014), as checklists.

Each takes a study, the position of the dataset that holds the outcome, and a set of variables. The question's own
conditions count as part of the set. A dataset of the wrong design for the criterion is refused. One with missing
values counts as its complete cases.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias

from causal_core.calculus.terms import Prob
from causal_core.criteria.checklist import Checklist, Condition
from causal_core.criteria.reading import Reader
from causal_core.criteria.reweighting import read_weights
from causal_core.diagram import Names, require_known
from causal_core.errors import StudyError
from causal_core.formula.tree import Formula, Term, product, summed
from causal_core.separation.independence import Independence
from causal_core.study import Study
from causal_core.vocabulary import marked
from causal_core.words import listed

Criterion: TypeAlias = Callable[[Study, int, Iterable[str]], Checklist]


def criteria_for(study: Study, position: int) -> tuple[Criterion, ...]:
    """The criteria that are about a dataset of this design and a question of this form."""
    query, dataset = study.query, study.complete_cases.datasets.get(position)
    if dataset is None or not query.outcomes or not set(query.outcomes) <= set(dataset.measured):
        return ()
    if not set(query.selected) <= set(dataset.selected) or not set(query.do) <= set(dataset.covered):
        return ()
    selected = bool(_sampling(study, position))
    if dataset.do and set(dataset.do) != set(query.do):
        natural = dataset.population is None and not selected
        return (surrogate_experiment,) if natural and query.do and not set(dataset.do) & set(query.variables) else ()
    if dataset.population is not None or (dataset.do and selected):
        return (s_admissibility,)
    if selected:
        return (selection_back_door,) if query.do else (selection_recovery,)
    return (back_door, front_door) if query.do and not dataset.do else ()


def back_door(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Definition 3 and Eq. 8 of 2016."""
    case = _Case(back_door, study, position, members)
    return case.reweighted("Back-door criterion", *case.back_door())


def front_door(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Eq. 10 of 2016."""
    case = _Case(front_door, study, position, members)
    x, y, mediators, given = case.x, case.y, case.members, case.given
    claims = {
        "Every causal path from the treatment to the outcome passes through the set": Independence(
            x, y, case.known, cut_into=(*x, *mediators)
        ),
        "No back-door path is open from the treatment to the set": Independence(x, mediators, given, cut_out_of=x),
        "The treatment blocks every back-door path from the set to the outcome": Independence(
            mediators, y, (*x, *given), cut_out_of=mediators
        ),
    }
    if given:
        claims["Neither the treatment nor the set affects the levels asked about"] = _no_effect((*x, *mediators), given)
    shares = case.weights(x)
    conditions = [*(case.graphical(*pair) for pair in claims.items()), case.measured()]
    if set(x) & set(case.dataset.given):
        conditions.append(Condition("The treatment’s true distribution is known", shares is not None))
    formula = shares and summed(x, product((case.read(y, *x, *mediators), shares)))
    if formula and mediators:
        formula = summed(mediators, product((case.read(mediators, *x), formula)))
    return case.checklist("Front-door criterion", conditions, formula)


def surrogate_experiment(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Eqs. 11 and 12 of 2016: adjustment within an experiment on something other than the treatment."""
    case = _Case(surrogate_experiment, study, position, members)
    randomised = case.dataset.do
    relayed = Independence(randomised, (*case.y, *case.given), case.x, cut_into=(*randomised, *case.x))
    text = "What was randomised affects the outcome only through the treatment"
    return case.reweighted("Surrogate experiment", case.graphical(text, relayed), *case.back_door(), under=randomised)


def selection_back_door(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Definition 4 of both papers, with Eq. 13 of 2016 (Theorem 5 of 2014)."""
    case = _Case(selection_back_door, study, position, members)
    graph, x, y = study.diagram.graph, case.x, case.y
    affected = set(graph.names_of(graph.descendants(graph.set_of(x))))
    later = tuple(name for name in case.members if name in affected)
    earlier = tuple(name for name in case.known if name not in later)
    claims = {}
    if affected.intersection(case.given):
        claims["The treatment doesn’t affect the levels asked about"] = _no_effect(x, case.given)
    blockers = "The members that the treatment doesn’t affect block" if later else "The set blocks"
    claims[f"{blockers} every back-door path"] = Independence(x, y, earlier, cut_out_of=x)
    if later:
        claims["The members that it affects add nothing about the outcome"] = Independence(later, y, (*x, *earlier))
    claims["The treatment and the set separate the outcome from selection"] = Independence(
        y, case.s_nodes, (*x, *case.known)
    )
    return case.reweighted("Selection back-door criterion", *(case.graphical(*pair) for pair in claims.items()))


def selection_recovery(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Theorem 2 of 2014. With no members it is Theorem 1, whose condition is necessary too if there's no other data."""
    case = _Case(selection_recovery, study, position, members)
    separators = "The set and the levels asked about" if case.members else "The levels asked about"
    apart = case.graphical(
        f"{separators} separate the outcome from selection", Independence(case.y, case.s_nodes, case.known)
    )
    return case.reweighted("Recovery with external data" if case.members else "Recovery from the sample alone", apart)


def s_admissibility(study: Study, position: int, members: Iterable[str]) -> Checklist:
    """Eqs. 14 to 17 of 2016: carrying a result from a selected trial, or from another population, to the target."""
    case = _Case(s_admissibility, study, position, members)
    x, y = case.x, case.y
    foreign = case.dataset.population is not None
    text = f"The set separates the outcome from {'the differences between populations' if foreign else 'selection'}"
    admissible = Independence(y, case.s_nodes, (*x, *case.known), cut_into=x)
    conditions = [case.graphical(f"{text}, once the treatment is set" if x else text, admissible)]
    if x and not case.dataset.do:
        sampled = tuple(name for name in case.s_nodes if name in study.diagram.graph.index)
        unconfounded = Independence(x, y, (*case.known, *sampled), cut_out_of=x)
        conditions.append(case.graphical("The set blocks every back-door path", unconfounded))
    title = "S-admissibility: transporting a result" if foreign else "S-admissibility: generalising a trial"
    return case.reweighted(title, *conditions, under=x)


def _sampling(study: Study, position: int) -> Names:
    """What decides who is in the dataset, beyond what the question is conditioned on."""
    dataset, asked = study.complete_cases.data[position], {*study.query.variables, *study.query.selected}
    return tuple(name for name in (*dataset.selected, *dataset.given) if name not in asked)


def _no_effect(causes: Names, effects: Names) -> Independence:
    # With nothing leading into the causes and nothing conditioned on, an open path from them is a causal one.
    return Independence(causes, effects, cut_into=causes)


class _Case:
    def __init__(self, criterion: Criterion, study: Study, position: int, members: Iterable[str]) -> None:
        if criterion not in criteria_for(study, position):
            raise StudyError(
                f"“{criterion.__name__}” isn’t about a dataset like number {position + 1} and this question."
            )
        members = tuple(dict.fromkeys(members))
        require_known(members, set(study.diagram.order), "The set")
        query, diagram = study.query, study.diagram
        self.study, self.position, self.dataset = study, position, study.complete_cases.data[position]
        self.x, self.y, self.given = query.do, query.outcomes, (*query.given, *query.selected)
        taken = {*query.variables, *diagram.indicators, *self.dataset.do}
        self.members = tuple(name for name in members if name not in taken)
        self.known = (*self.members, *self.given)
        square = [] if self.dataset.population is None else [diagram.squares[self.dataset.population]]
        self.s_nodes = (*(name for name in _sampling(study, position) if name not in self.members), *square)

    def graphical(self, text: str, claim: Independence) -> Condition:
        return Condition.graphical(text, claim, self.study.diagram)

    def back_door(self) -> tuple[Condition, Condition]:
        known, randomised = self.known, self.dataset.do
        blocked = Independence(self.x, self.y, (*known, *randomised), randomised, self.x)
        return (
            self.graphical("The treatment affects no member of the set", _no_effect(self.x, known)),
            self.graphical("The set blocks every back-door path", blocked),
        )

    def measured(self) -> Condition:
        needed = (*self.members, *self.study.query.given)
        return Condition.covering("The dataset measures the set", needed, self.dataset.covered)

    def read(self, outcomes: Names, *given: str) -> Term:
        return Term.read(self.position, self.dataset, outcomes, (*given, *self.study.query.given))

    def weights(self, over: Names, under: Names = ()) -> Formula | None:
        """P(over | do(under)) at the levels asked about, from whichever datasets give it."""
        reader = Reader(self.study)
        set_of = reader.graph.set_of
        parts = read_weights(reader, Prob(set_of(over), set_of(under), reader.asked.given))
        return product(map(reader.result, parts)) if parts else None

    def reweighted(self, title: str, *conditions: Condition, under: Names = ()) -> Checklist:
        within = self.read(self.y, *self.x, *self.members)
        if not self.members:
            return self.checklist(title, (*conditions, *([self.measured()] if self.given else [])), within)
        weights = self.weights(self.members, under)
        text = "The data give the set’s distribution in the target population"
        known = Condition(f"{text}, with {listed(map(marked, under))} set" if under else text, weights is not None)
        formula = weights and summed(self.members, product((within, weights)))
        return self.checklist(title, (*conditions, self.measured(), known), formula)

    def checklist(self, title: str, conditions: Iterable[Condition], formula: Formula | None) -> Checklist:
        conditions = tuple(conditions)
        holds = all(condition.holds for condition in conditions)
        return Checklist(title, self.position, self.members, conditions, formula if holds else None)
