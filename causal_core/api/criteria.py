"""The papers' named results. They load when first called, so that commands start quickly."""

from __future__ import annotations

from typing import TYPE_CHECKING

from causal_core.api.arguments import (
    DatasetName,
    Subject,
    as_document,
    as_study,
    asked,
    known_names,
    position_of,
)
from causal_core.api.found import Found
from causal_core.data import Query
from causal_core.diagram import OneOrMany
from causal_core.errors import StudyError
from causal_core.formula.tree import Formula, Term
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    from causal_core.criteria.checklist import Checklist
    from causal_core.criteria.instruments import Instrument
    from causal_core.criteria.odds_ratio import OddsRatio
    from causal_core.criteria.partial_answers import Bounds, Wald


def checklists(subject: Subject, variables: OneOrMany | None = None) -> Found[Checklist]:
    """Each named criterion that fits a dataset, judged condition by condition for a set, or for the best set found.

    They are the back door, the front door, surrogate experiments, the selection back door, recovery from selection
    and S-admissibility.

    >>> back_door = next(checklists(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"), []))
    >>> print(back_door.holds, back_door.conditions[1].witness)
    False X ← Z → Y

    Source: Bareinboim and Pearl (2016); Bareinboim, Tian and Pearl (2014).
    """
    from causal_core.criteria.bearing import best_checklists, checklists_for

    study = asked(subject)
    return Found(best_checklists(study) if variables is None else checklists_for(study, known_names(study, variables)))


def instruments(subject: Subject) -> Found[Instrument]:
    """The instruments for one treatment and one outcome, plain or conditional. Those that a dataset holds come first.

    >>> [found.name for found in instruments(parse("Z -> X -> Y; X <-> Y; treatment: X; outcome: Y"))]
    ['Z']

    Source: van der Zander, Textor and Liśkiewicz (2015).
    """
    from causal_core.criteria.instruments import instruments

    return Found(instruments(asked(subject)))


def missing_values(subject: Subject) -> str:
    """Whether complete cases are right for the question, and whether values are missing at random, in words.

    >>> study = from_json({
    ...     "nodes": ["X", "Y"], "edges": [["X", "Y"]], "selection": {"R": ["Y"]}, "query": {"outcomes": ["Y"]},
    ...     "data": [{"measured": ["X", "Y"], "missing": {"Y": "R"}}]})
    >>> missing_values(study).split(". ")[:2]
    ['Analysing only complete cases is biased', 'Values are missing not at random: Y affects its own recording']

    Source: Mohan, Pearl and Tian (2013).
    """
    from causal_core.identify.solver import solve
    from causal_core.remarks import missing, remark

    said = missing.missing_values(
        remark.Subject(as_document(subject), solve(as_study(subject), counterexample="never"))
    )
    return " ".join(map(str, said)) or "No dataset has missing values."


def bounds(subject: Subject) -> Found[Bounds]:
    """The ways in which one dataset bounds the chance of the outcome, the likely narrowest first.

    They are for the question's kind of effect.
    `estimate` gives their numbers, in its `partial`, where no formula answers the question.

    >>> [(found.method, found.sharp) for found in bounds(parse("Z -> X -> Y; X <-> Y; treatment: X; outcome: Y"))]
    [('Balke and Pearl’s bounds', True), ('Manski’s bounds', False)]

    Source: Manski (1990); Balke and Pearl (1997); Horowitz and Manski (2000); Richardson and Robins (2014).
    """
    from causal_core.criteria.bounds import bounds

    return Found(iter(bounds(asked(subject, *COUNTERFACTUAL))))


def wald_ratio(subject: Subject) -> Wald | None:
    """The ratio that an instrument gives, with the `assumption` that makes it an effect, or None.

    >>> print(wald_ratio(parse("Z -> X -> Y; X <-> Y; treatment: X; outcome: Y")).formula)
    The change in Y with Z, divided by the change in X with Z.

    Source: Imbens and Angrist (1994).
    """
    from causal_core.criteria.bounds import wald_ratio

    return wald_ratio(asked(subject, *COUNTERFACTUAL))


def odds_ratio(subject: Subject) -> OddsRatio | None:
    """The best odds ratio that a selected sample gives, or None: a causal one if there is one, in the fewest strata.

    >>> odds_ratio(parse("X -> Y -> S; selection: S; treatment: X; outcome: Y")).causal
    True

    Source: Bareinboim and Pearl (2012).
    """
    from causal_core.criteria.odds_ratio import odds_ratio

    return odds_ratio(asked(subject))


def recoverable_about(subject: Subject, outcomes: OneOrMany, sample: DatasetName = 0) -> Found[Term]:
    """The distributions of the outcomes that a selected sample gives unchanged, with no other data.

    >>> print(recoverable_about(parse("X -> Y; X -> S; selection: S"), "Y"))
    P(Y | X, S = 1)

    Source: Bareinboim, Tian and Pearl (2014), Theorem 1 and the purpose of Sink-Recover.
    """
    from causal_core.criteria.recovery import recoverable_about

    return Found(recoverable_about(as_study(subject), position_of(subject, sample), known_names(subject, outcomes)))


def recover_with_external(subject: Subject, sample: DatasetName = 0, external: DatasetName = 1) -> Formula | None:
    """A question with no treatment, from a selected sample and unbiased data, by the procedure RC. None proves nothing.

    >>> diagram = Diagram(arrows=[("W", "X"), ("W", "Y"), ("X", "Y"), ("W", "S")], indicators="S")
    >>> data = [Dataset(["W", "X", "Y"], selected="S"), Dataset(["W", "X"])]
    >>> print(recover_with_external(Study(diagram, data, Query("Y", given="X"))))
    Σ_{W} P(Y | W, X, S = 1) P(W | X)

    Source: Bareinboim, Tian and Pearl (2014), Theorems 2 to 4.
    """
    from causal_core.criteria.rc import rc

    study = asked(subject)
    if study.query != Query(study.query.outcomes, given=study.query.given):
        raise StudyError("RC recovers plain conditional distributions only. Use solve for this question.")
    positions = position_of(subject, sample), position_of(subject, external)
    return rc(study, *positions, study.query.outcomes, study.query.given)
