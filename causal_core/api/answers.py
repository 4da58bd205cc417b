"""Whether the data answer the question, by which formula, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING, get_args

from causal_core.answer import Answer
from causal_core.api.arguments import (
    Subject,
    any_study,
    as_budget,
    as_document,
    as_study,
    asked,
    comes_from,
    require_option,
)
from causal_core.api.found import Found, Prose
from causal_core.document import Document
from causal_core.errors import StudyError, require_type
from causal_core.identify import solver
from causal_core.identify.chosen import answer_of
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.steps import Step
from causal_core.study import COUNTERFACTUAL, Study

if TYPE_CHECKING:
    from causal_core.identify.checking import Check
    from causal_core.remarks.remark import Remark

_GLANCE = Budget(seconds=0.5)


def solve(
    subject: Subject,
    budget: Budget | float = DEFAULT_BUDGET,
    *,
    counterexample: solver.Seek = "auto",
    steps: bool = True,
) -> Answer:
    """The verdict on the question, with its formula and derivation, or with the reason that there is none.

    Two worlds that the data can't tell apart are sought where no theorem decides, unless `counterexample` is
    "always" or "never". Without `steps` it is a little faster. A document's chosen set or route is followed.

    >>> answer = solve(parse("Smoking -> Tar -> Cancer; Smoking <-> Cancer; treatment: Smoking; outcome: Cancer"))
    >>> print(answer.verdict, answer.formula)
    derivable Σ_{Tar} P(Tar | Smoking) Σ_{Smoking′} P(Cancer | Smoking′, Tar) P(Smoking′)

    Source: Bareinboim and Pearl (2016); Shpitser and Pearl (2006); Tikka, Hyttinen and Karvanen (2021).
    """
    require_option(counterexample, get_args(solver.Seek))
    study = any_study(subject)
    if isinstance(subject, Document):
        return answer_of(subject, as_budget(budget), counterexample=counterexample, steps=steps).to(study)
    return solver.solve(study, as_budget(budget), counterexample=counterexample, steps=steps).to(study)


def answer_to(subject: Subject, answer: Answer | None, budget: Budget | float = DEFAULT_BUDGET) -> Answer:
    """The caller's answer, or else the solver's. One from elsewhere must hold here, or be what the solver says here."""
    if answer is None:
        return solve(subject, budget)
    require_type(answer, Answer, "an answer from solve", "Give later arguments by name.")
    if comes_from(answer, any_study(subject)):
        return answer
    if answer.best.steps:
        fits = bool(check_derivation(subject, answer))
    else:
        fits = answer == solve(subject, _GLANCE, counterexample="never", steps=False)
    if not fits:
        raise StudyError("This answer isn’t one to this study. Solve it again, or leave the answer out.")
    return answer


def other_answers(subject: Subject, budget: Budget | float = DEFAULT_BUDGET, limit: int = 5) -> Found[Answer]:
    """Answers with other formulas than `solve`'s: by other criteria, datasets or variables.

    >>> both = parse("Z -> X -> M -> Y; Z -> Y; treatment: X; outcome: Y")
    >>> solve(both).method, [answer.method for answer in other_answers(both)]
    ('Back-door adjustment', ['Front-door adjustment'])

    Source: Pearl (1995).
    """
    from causal_core.identify.routes import other_routes

    study = asked(subject, *COUNTERFACTUAL)
    return Found(answer.to(study) for answer in other_routes(study, as_budget(budget), limit))


def derivation(subject: Subject, answer: Answer | None = None, *, latex: bool = False) -> str:
    """The numbered steps from the question to the formula, each with its reason. The `latex` needs amsmath.

    >>> print(derivation(parse("X -> Y; treatment: X; outcome: Y")))  # doctest: +ELLIPSIS
    1. P(Y | do(X)) = P(Y | X)...

    Source: Pearl (1995).
    """
    from causal_core.formats.answer_text import derivation_latex, derivation_text

    document = as_document(subject)
    answer = answer_to(document, answer).best
    if answer.formula is None:
        return Prose(answer)
    written = derivation_latex if latex else derivation_text
    return Prose(written(document.query, document.dataset_names, answer.formula, answer.steps, document.vocabulary))


def check_derivation(subject: Subject, answer: Answer) -> Check:
    """Truthy if every step holds in this study, and they lead from its question to the answer's formula.

    >>> answer = solve(parse("X -> Y; treatment: X; outcome: Y"))
    >>> check = check_derivation(parse("X -> Y; X <-> Y; treatment: X; outcome: Y"), answer)
    >>> print(bool(check), check.path)
    False Y ↔ X

    Source: Pearl (1995).
    """
    from causal_core.identify.replay import replay

    return replay(asked(subject, *COUNTERFACTUAL), answer)


def check_step(subject: Subject, step: Step) -> Check:
    """Truthy if one step, such as a student's, holds in every model of the diagram.

    >>> exchange = Step(Rule.EXCHANGE, Term(("Y",), do=("X",)), Term(("Y",), given=("X",)))
    >>> bool(check_step(parse("X -> Y"), exchange)), bool(check_step(parse("X -> Y; X <-> Y"), exchange))
    (True, False)

    Source: Bareinboim and Pearl (2016), Eqs. 5 to 7.
    """
    from causal_core.identify import checking

    return checking.check_step(step, as_study(subject))


def obstruction(subject: Subject, budget: Budget | float = DEFAULT_BUDGET) -> Study | None:
    """A minimal part of the study that has no known derivation, or None if none is found.

    With complete data and no selection, it is a hedge.

    >>> obstruction(parse("Z -> X -> Y -> W; X <-> Y; treatment: X; outcome: Y")).diagram.variables
    ('X', 'Y')

    Source: Shpitser and Pearl (2006).
    """
    from causal_core.models.obstruction import find_obstruction

    return find_obstruction(asked(subject, *COUNTERFACTUAL), as_budget(budget).start())


def obstacles(subject: Subject, answer: Answer | None = None) -> Found[Remark]:
    """What stands in the way of an impossible question, each in a sentence, with its `nodes` and `links`.

    >>> print(obstacles(parse("X -> Y; X <-> Y; treatment: X; outcome: Y")))
    X and Y share a hidden cause.

    Source: Shpitser and Pearl (2006).
    """
    from causal_core.remarks import remark, verdicts

    return Found(verdicts.why_not(remark.Subject(as_document(subject), answer_to(subject, answer))) or ())


def verdict_notes(subject: Subject, answer: Answer | None = None) -> Found[Remark]:
    """What the editor says beside the verdict, the most pressing first. One that `warns` doubts the study itself.

    >>> [note.warns for note in verdict_notes(parse("X -> Y; selection: S; treatment: X; outcome: Y"))]
    [True]
    """
    from causal_core.remarks import remarks

    return Found(remarks(as_document(subject), answer_to(subject, answer)))
