"""What other analyses of the same files give: the naive comparison, the user's conditioned set and other formulas."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import isclose

from msgspec import structs

from causal_core.annotations import Coding
from causal_core.criteria.adjustment import judge_adjustment
from causal_core.diagram import Names
from causal_core.errors import StudyError
from causal_core.estimation.estimator import estimate_formula
from causal_core.estimation.results import Alternative, Estimate
from causal_core.estimation.studies import with_rows_only
from causal_core.formula.tree import Formula, Term, product, summed, terms
from causal_core.identify.routes import other_routes
from causal_core.identify.solver import solve
from causal_core.limits import Budget
from causal_core.models.estimators import covering
from causal_core.rows.samples import Files
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary
from causal_core.words import few, listed

_OTHER_FORMULAS = 2
_SEARCH = Budget(seconds=2)


def alternatives(
    study: Study, conditioned: Names, files: Files, dataset_names: Names, main: Estimate, *, chosen: bool = False
) -> Iterator[Alternative]:
    """Each is for the first comparison of the `main` estimate, at the same levels.

    If that may be by a formula that the user has `chosen`, the usual one is among the others.
    """
    codings = dict(files.codings)
    for levels in (levels for levels in main.levels if levels.reference is not None):
        before = codings.get(levels.name, Coding())
        codings[levels.name] = structs.replace(before, level=levels.level, reference=levels.reference)
    files = replace(files, codings=codings)
    analyses = _analyses(with_rows_only(study, files), conditioned, dataset_names, chosen, files.vocabulary)
    for alternative, asked, formula in analyses:
        try:
            found = estimate_formula(asked, formula, files, dataset_names)
        except StudyError as error:
            found = Estimate(reason=str(error))
        wanted = main.comparisons[0] if main.comparisons else None
        alike = (
            c for c in found.comparisons if not wanted or (c.measure, c.subgroup) == (wanted.measure, wanted.subgroup)
        )
        result = next((comparison.result for comparison in alike), None)
        if alternative.kind != "route" or not (wanted and result and isclose(result.low, wanted.result.low)):
            yield structs.replace(alternative, result=result, reason="" if result else found.reason)


def _analyses(
    study: Study, conditioned: Names, names: Names, usual: bool, vocabulary: Vocabulary
) -> Iterator[tuple[Alternative, Study, Formula]]:
    query = study.query
    plain = study.total
    for index in covering(study)[:1]:
        what = "Compares the groups as they are" if query.do else "Takes the rows at face value"
        valid = plain == study and _valid_formula(plain, (), index) is not None
        yield Alternative("naive", f"{what} in {names[index]}.", valid), plain, within_strata(plain, index, ())
        over = tuple(name for name in conditioned if name in study.data[index].measured and name not in query.variables)
        if over:
            formula = _valid_formula(plain, over, index)
            words = f"Adjusts for {few(vocabulary.labelled(over))}, which you conditioned on."
            valid = plain == study and formula is not None
            yield Alternative("adjusted", words, valid), plain, formula or within_strata(plain, index, over)
    first = [solve(study, _SEARCH, counterexample="never", steps=False)] if usual else []
    for answer in chain(first, other_routes(study, _SEARCH, _OTHER_FORMULAS)):
        if answer.formula is None:
            continue
        read = [name for term in terms(answer.formula) for name in (*term.outcomes, *term.given)]
        others = [
            vocabulary.label(name) for name in read if name in study.diagram.observed and name not in query.variables
        ]
        sources = listed(dict.fromkeys(names[term.data or 0] for term in terms(answer.formula)))
        words = f"{answer.method}, from {sources}{f', with {few(others)}' if others else ''}."
        yield Alternative("route", words, True), study, answer.formula


def _valid_formula(study: Study, over: Names, index: int) -> Formula | None:
    formula = judge_adjustment(study, over, index).formula
    return formula if over or isinstance(formula, Term) else None


def within_strata(study: Study, index: int, over: Names) -> Formula:
    """Standardising within one dataset's complete rows, whether or not that is right."""
    query, dataset = study.query, study.data[index]
    selected = (*dataset.selected, *dataset.recording((*query.variables, *over)))
    compared = Term(query.outcomes, given=(*query.do, *query.given, *over), selected=selected, data=index)
    weights = [Term(over, given=query.given, selected=selected, data=index)] if over else []
    return summed(over, product([compared, *weights]))
