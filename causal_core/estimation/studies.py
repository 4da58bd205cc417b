"""The estimate for a study: by its formula or, where that can't be estimated from these files, by another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from msgspec import structs

from causal_core.answer import Answer
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.estimation.bounds import partial_estimates
from causal_core.estimation.estimator import estimate_formula
from causal_core.estimation.joint import with_related_covariates
from causal_core.estimation.results import Estimate
from causal_core.formula.tree import Subtraction, terms
from causal_core.identify.chosen import Preference, preferred_answer
from causal_core.identify.routes import other_routes
from causal_core.identify.solver import solve
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.rows.samples import Files
from causal_core.rows.table import Rows
from causal_core.study import Study

_BY_SUBTRACTION = "This is by subtraction from the total effect, which works because the treatment has two levels."


def files_of(document: Document, rows: Mapping[int, Rows]) -> Files:
    """The tables, with what the document says about them."""
    matchings = {index: matching for index in rows if (matching := document.cards[index].matching)}
    codings = {name: detail.coding for name, detail in document.node_details.items() if detail.coding}
    return Files(rows, matchings, codings)


def estimate_study(
    study: Study,
    files: Files,
    dataset_names: Names,
    preferred: Preference | None = None,
    budget: Budget = DEFAULT_BUDGET,
) -> Estimate:
    answer = preferred_answer(study, preferred, budget) if preferred else None
    answer = answer or solve(study, budget, counterexample="never", steps=False)
    study, answer = answer.answered(study), answer.best
    if answer.formula is None:
        why = "" if files.vocabulary.labels else answer.reason  # The solver knows only the names.
        reason = f"No formula answers the question from these datasets. {why}".rstrip()
        return structs.replace(partial_estimates(study, files, dataset_names), reason=reason)
    declined = None
    for candidate, note in _candidates(study, answer, files, budget):
        assert candidate.formula is not None
        found = estimate_formula(study, candidate.formula, files, dataset_names)
        notes = (note,) * bool(note) + (_BY_SUBTRACTION,) * isinstance(candidate.formula, Subtraction)
        found = structs.replace(found, method=candidate.method, notes=(*found.notes, *notes))
        if found.people:  # Once the rows have spoken, no other formula is tried in the hope of a better number.
            return found
        declined = declined or Estimate(reason=found.reason)
    assert declined is not None
    return declined


def with_rows_only(study: Study, files: Files) -> Study:
    data = (d if index in files.rows else structs.replace(d, enabled=False) for index, d in enumerate(study.data))
    return replace(study, data=tuple(data))


def _candidates(study: Study, answer: Answer, files: Files, budget: Budget) -> Iterator[tuple[Answer, str]]:
    """Each with a note, unless it is the answer that is shown."""
    assert answer.formula is not None
    at_hand = with_rows_only(study, files)
    complete = all(term.data in files.rows for term in terms(answer.formula))
    if complete and (joint := with_related_covariates(at_hand, answer.formula, budget)):
        yield joint, "The covariates are taken as they come together in the rows, whether or not arrows join them."
    yield answer, ""
    if not complete:
        if (other := solve(at_hand, budget, counterexample="never", steps=False).best).formula is None:
            return
        yield other, f"This is by another formula, which needs only these files: {other.formula}"
    for other in other_routes(at_hand, budget):
        yield other, f"This is by another formula, which needs no density: {other.formula}"
