"""Designing a study. Planning needs numpy, so it loads when first called."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import structs

from causal_core.answer import Answer, Verdict
from causal_core.api.answers import answer_to, solve
from causal_core.api.arguments import Subject, as_budget, as_document, as_study, asked, known_names, require_origin
from causal_core.diagram import OneOrMany, Pair
from causal_core.document import Document
from causal_core.errors import StudyError, require_type
from causal_core.formula.tree import Formula
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.listing import last
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    from causal_core.planning.assumptions import Assumptions
    from causal_core.planning.recipe import Recipe
    from causal_core.planning.remedies import Plan, Remedies
    from causal_core.planning.savings import Saving, Savings


def plans(subject: Subject, budget: Budget | float = DEFAULT_BUDGET) -> Remedies:
    """The cheapest further data that would answer the question, at a document's costs and within its limits.

    >>> first = plans(parse("X -> Y; X <-> Y; treatment: X; outcome: Y")).plans[0]
    >>> first.cost, first.data[-1].do
    (6.0, ('X',))

    Source: Akbari, Etesami and Kiyavash (2022), who cast the choice of experiments as a hitting-set problem.
    """
    from causal_core.planning.costs import Costs
    from causal_core.planning.remedies import remedies

    document = as_document(subject)
    found = remedies(asked(subject, *COUNTERFACTUAL), Costs.of(document), as_budget(budget))
    return found.of(document.study, document.dataset_names)


def liftings(subject: Subject, budget: Budget | float = DEFAULT_BUDGET) -> list[str]:
    """When no plan fits a document's limits, the fewest limits or assumptions to lift, in sentences. Otherwise empty.

    >>> bow = parse("X -> Y; X <-> Y; treatment: X; outcome: Y")
    >>> liftings(bow.with_nodes({"X": {"limits": ("not_randomisable",)}}))[0]
    'If X could be randomised.'

    Source: the same search as `plans`, after Akbari, Etesami and Kiyavash (2022).
    """
    from causal_core.planning.costs import Costs
    from causal_core.planning.liftings import fewest_liftings

    document, study = as_document(subject), asked(subject)
    found = fewest_liftings(study, Costs.of(document), as_budget(budget))
    return [each.sentence(study, document.dataset_names) for each in found]


def savings(subject: Subject, budget: Budget | float = DEFAULT_BUDGET) -> Savings:
    """The cheapest parts of the datasets that still answer the question.

    >>> savings(parse("Z -> X -> Y -> W; Z -> Y; treatment: X; outcome: Y")).options[0].data[0].measured
    ('Z', 'X', 'Y')

    Source: the same search as `plans`, after Akbari, Etesami and Kiyavash (2022).
    """
    from causal_core.planning.costs import Costs
    from causal_core.planning.savings import savings

    study = asked(subject, *COUNTERFACTUAL)
    _formula_of(answer := solve(subject, budget, steps=False))
    found = savings(answer.answered(study), Costs.of(as_document(subject)), as_budget(budget))
    return structs.replace(found, options=tuple(each.with_origin(study) for each in found.options))


def carry_out(subject: Subject, plan: Plan | Saving) -> Document:
    """The document with the datasets of a plan or a saving.

    >>> bow = parse("X -> Y; X <-> Y; treatment: X; outcome: Y")
    >>> print(solve(carry_out(bow, plans(bow).plans[0])).verdict)
    derivable
    """
    from causal_core.planning.documents import with_data
    from causal_core.planning.remedies import Plan
    from causal_core.planning.savings import Saving

    require_type(plan, Plan | Saving, "one plan or saving", "Pick one from the `plans` or the `options`.")
    require_origin(plan, as_study(subject), "This plan or saving is for another study. Work it out again.")
    return with_data(as_document(subject), plan.data)


def hangs_on(subject: Subject, answer: Answer | None = None, budget: Budget | float = DEFAULT_BUDGET) -> Assumptions:
    """The absent links that would make the answer's formula wrong, each with the verdict if it were there.

    >>> print(hangs_on(parse("X -> Y; treatment: X; outcome: Y")))
    X ↔ Y: impossible

    Source: Pearl (2009), section 3.2: a diagram's assumptions lie in the links that it lacks.
    """
    from causal_core.planning.assumptions import assumptions

    study = asked(subject, *COUNTERFACTUAL)
    answer = answer_to(subject, answer, budget)
    _formula_of(answer)
    return assumptions(answer.answered(study), answer.best, as_budget(budget), as_document(subject).timeline)


def analysis(subject: Subject, answer: Answer | None = None) -> Recipe:
    """The answer's formula as steps for an analyst: what to fit, in which dataset, and what to average over.

    >>> analysis(parse("Age -> X -> Y; Age -> Y; treatment: X; outcome: Y")).steps[0]  # doctest: +ELLIPSIS
    '...Main dataset...Age...'

    Source: Hernán and Robins (2020), chapters 12 and 13.
    """
    from causal_core.planning.recipe import recipe

    document = as_document(subject)
    return recipe(_formula_of(answer_to(document, answer)), document.study, document.dataset_names)


def answerable_effects(
    subject: Subject,
    causes: OneOrMany | None = None,
    effects: OneOrMany | None = None,
    budget: Budget | float = DEFAULT_BUDGET,
) -> Mapping[Pair, Verdict]:
    """The verdict on P(effect | do(cause)) for each pair, by default of all variables. Those out of time are absent.

    >>> print(answerable_effects(parse("X -> M -> Y; X <-> M"), "X", "M")["X", "M"])
    impossible

    Source: Bareinboim and Pearl (2016).
    """
    from causal_core.planning.effects import filling_effects

    study = as_study(subject)
    rows, columns = (study.diagram.observed if n is None else known_names(study, n) for n in (causes, effects))
    return last(filling_effects(study.diagram, study.data, rows, columns, as_budget(budget)))


def _formula_of(answer: Answer) -> Formula:
    if answer.best.formula is None:
        raise StudyError(f"This needs an answer with a formula, and the verdict is “{answer.verdict}”.")
    return answer.best.formula
