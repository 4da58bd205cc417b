"""The cheapest changes to the data that make a question answerable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from math import inf

from msgspec import Struct, structs

from causal_core.calculus.crossing import fault_of, witnesses
from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Subtraction
from causal_core.identify.refutation.theorems import witness_words
from causal_core.limits import DEFAULT_BUDGET, MAX_DATASETS, Budget, Deadline
from causal_core.listing import last
from causal_core.origins import Traceable
from causal_core.planning.changes import Change, beside, changed, sentence
from causal_core.planning.costs import USUAL_COSTS, Costs, amount, total
from causal_core.planning.measurements import relevant_variables
from causal_core.planning.options import Kind
from causal_core.planning.oracle import Oracle, formula_in_hand, verified_formula
from causal_core.planning.search import PLANS_OF_A_KIND, RemedySearch
from causal_core.readable import Readable
from causal_core.study import COUNTERFACTUAL, Study
from causal_core.vocabulary import PLAIN, Vocabulary, marked

TWO_LEVELS, ANY_LEVELS = "If the treatment has two levels", "If it may have more"

_BINARY_SHARE = 1 / 3
_WIDEST_EXHAUSTIVE = 12
"""Up to this many variables, what the quick pass leaves in doubt is worth a second pass with exhaustive searches."""


class Plan(Readable, Traceable, frozen=True):
    """`data` is the study's list with the `changes` made, and `formula` is what the solver derives from it."""

    kind: Kind
    cost: float
    changes: tuple[Change, ...]
    data: tuple[Dataset, ...]
    formula: Formula
    dataset_names: Names = ()
    """What to call the datasets when it is printed. Without these, they are numbered."""

    def sentence(self, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
        if not self.changes:
            return "Change nothing: these data are enough."
        return sentence(self.changes, dataset_names, vocabulary)

    def __str__(self) -> str:
        names = self.dataset_names or tuple(f"Dataset {n}" for n in range(1, len(self.data) + 1))
        return f"Cost {amount(self.cost)}: {self.sentence(names)}"

    def contains(self, other: Plan) -> bool:
        return all(any(mine.includes(theirs) for mine in self.changes) for theirs in other.changes)


class Remedies(Readable, Struct, frozen=True):
    """Plans, cheapest first. With `proved`, no cheaper plan has a derivation, or if there are no plans, none has.

    That is weaker than a verdict of impossible, which rules out a formula of any kind. No plan is sought until the
    data in hand are `found_short`.

    Among the treated, the plans `if_binary` work by subtraction, and so only for a treatment with two levels.
    """

    plans: tuple[Plan, ...] = ()
    proved: bool = False
    found_short: bool = True
    if_binary: tuple[Plan, ...] = ()
    fault: str = ""
    """Why the question itself must change before any data can help, with its names `marked`."""

    @property
    def best_of_each_kind(self) -> tuple[Plan, ...]:
        return _best_of_each_kind(self.plans)

    @property
    def standing(self) -> str:
        return self.standing_in(PLAIN)

    def standing_in(self, vocabulary: Vocabulary) -> str:
        """How far the first plan, or the lack of one, can be trusted."""
        if self.fault:
            return f"No data can help yet. {vocabulary.worded(self.fault)}"
        if self.plans and self.proved:
            return "The first plan is the cheapest: with any cheaper change, do-calculus gives no formula."
        if self.plans:
            return "The first plan is the best found in the time; a cheaper one may exist."
        if self.proved:
            return "With any plan within the limits, do-calculus gives no formula."
        if not self.found_short:
            return "Time ran out before it was known whether these data are enough, so no plan is offered."
        return "No plan was found in the time; one may still exist."

    def of(self, study: Study, dataset_names: Names) -> Remedies:
        """Each plan with the study as its `origin`, and with names for its datasets."""

        def named(plans: tuple[Plan, ...]) -> tuple[Plan, ...]:
            return tuple(structs.replace(plan, dataset_names=dataset_names).with_origin(study) for plan in plans)

        return structs.replace(self, plans=named(self.plans), if_binary=named(self.if_binary))

    def __str__(self) -> str:
        binary, lines = ([*map(str, plans)] for plans in (self.if_binary, self.best_of_each_kind))
        return "\n".join((*([f"{TWO_LEVELS}:", *binary, f"{ANY_LEVELS}:"] if binary else ()), *lines, self.standing))


def remedies(study: Study, costs: Costs = USUAL_COSTS, budget: Budget = DEFAULT_BUDGET) -> Remedies:
    return last(seeking_remedies(study, costs, budget))


def seeking_remedies(study: Study, costs: Costs = USUAL_COSTS, budget: Budget = DEFAULT_BUDGET) -> Iterator[Remedies]:
    """The list each time that it improves. If the question can be answered already, its one plan changes nothing."""
    study.require_question(*COUNTERFACTUAL)
    deadline = budget.start()
    yield Remedies(found_short=False)
    if fault := fault_of(study.diagram, study.query):
        yield Remedies(proved=True, found_short=False, fault=fault)
        return
    with suppress(TimeoutError):
        formula = formula_in_hand(study, deadline)
        if formula is not None and formula is not False:
            yield Remedies((Plan(Kind.MEASURE, 0.0, (), study.data, formula),), proved=True, found_short=False)
            return
        yield from _seeking(study, costs, deadline, refuted=formula is False)


def seeking_after_refutation(study: Study, costs: Costs, budget: Budget) -> Iterator[Remedies]:
    """The same, for a caller who holds the verdict “impossible”, which then needn't be reached again."""
    with suppress(TimeoutError):
        yield from _seeking(study, costs, budget.start(), refuted=True)


def _seeking(study: Study, costs: Costs, deadline: Deadline, *, refuted: bool) -> Iterator[Remedies]:
    if found_witnesses := witnesses(study.diagram, study.query):
        name, query = found_witnesses[0], study.query
        _, advice = witness_words(marked(name), query.do, query.mediators, latent=name in study.diagram.latent)
        yield Remedies(proved=True, found_short=False, fault=f"{marked(name)} is a recanting witness. {advice}")
        return
    binary: tuple[Plan, ...] = ()
    yield Remedies()
    for binary in _by_subtraction(study, costs, deadline.within(_BINARY_SHARE * deadline.remaining)):
        yield Remedies(if_binary=binary)
    for found in _passes(study, costs, deadline, refuted=refuted):
        yield structs.replace(found, if_binary=binary)


def _by_subtraction(study: Study, costs: Costs, deadline: Deadline) -> Iterator[tuple[Plan, ...]]:
    if not study.query.among_treated or len(study.query.do) != 1:
        return
    study = study.with_binary_treatment
    with suppress(TimeoutError):
        if (formula := verified_formula(study, deadline)) is not None:
            yield (Plan(Kind.MEASURE, 0.0, (), study.data, formula),)
            return
        for found in _passes(study, costs, deadline, refuted=False):
            yield _best_of_each_kind(plan for plan in found.plans if isinstance(plan.formula, Subtraction))


def _passes(study: Study, costs: Costs, deadline: Deadline, *, refuted: bool) -> Iterator[Remedies]:
    latest = Remedies()
    for thorough in (False, True) if len(relevant_variables(study)) <= _WIDEST_EXHAUSTIVE else (False,):
        oracle = Oracle(study.diagram, deadline, thorough=thorough)
        for now in _improving(latest.plans, study, costs, oracle, refuted):
            if now != latest:
                yield (latest := now)
        if latest.proved:
            return


def _improving(
    plans: tuple[Plan, ...], study: Study, costs: Costs, oracle: Oracle, refuted: bool
) -> Iterator[Remedies]:
    search, unverified = RemedySearch(study, costs, oracle, refuted=refuted), inf
    for found in search.run():
        for changes in (tuple(beside(change, study.data, costs) for change in plan) for plan in found):
            kind, cost = Kind.of(changes, study.query.do), total(change.cost(costs) for change in changes)
            if sum(plan.kind is kind and plan.cost <= cost for plan in plans) >= PLANS_OF_A_KIND:
                continue
            data = changed(study.data, changes)
            fits = len(data) <= MAX_DATASETS
            formula = verified_formula(Study(study.diagram, data, study.query), oracle.deadline) if fits else None
            if formula is None:
                unverified = min(unverified, cost)
            else:
                plans = _shortlist([*plans, Plan(kind, cost, changes, data, formula)])
        search.listed = [(plan.kind, plan.cost) for plan in plans]
        yield Remedies(plans, search.proved and unverified >= (plans[0].cost if plans else inf))


def _best_of_each_kind(plans: Iterable[Plan]) -> tuple[Plan, ...]:
    best: dict[Kind, Plan] = {}
    for plan in plans:
        best.setdefault(plan.kind, plan)
    return tuple(best.values())


def _shortlist(plans: list[Plan]) -> tuple[Plan, ...]:
    def size(plan: Plan) -> int:
        return sum(len(change.dataset.covered) for change in plan.changes)

    kept: list[Plan] = []
    for plan in sorted(plans, key=lambda p: (p.cost, len(p.changes), list(Kind).index(p.kind), size(p))):
        crowded = sum(other.kind is plan.kind for other in kept) >= PLANS_OF_A_KIND
        if not crowded and not any(plan.contains(other) for other in kept):
            kept.append(plan)
    return tuple(kept)
