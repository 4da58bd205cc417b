"""Numbers from the model behind a document: every variable is 0 or 1, and each link has a strength.

Strengths that the user hasn't set are seeded defaults, so these numbers illustrate and don't predict.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from causal_core.annotations import MAX_SAMPLE_SIZE
from causal_core.api.answers import solve
from causal_core.api.arguments import DatasetName, Subject, as_document, as_study, asked, position_of
from causal_core.api.criteria import bounds
from causal_core.errors import StudyError
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from causal_core.estimation.simulation import Repeats
    from causal_core.models.counterfactuals import Responses


def simulated_biases(subject: Subject) -> dict[str, float]:
    """The true effect in the document's model, and what each right or wrong analysis gives on endless data.

    >>> found = simulated_biases(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"))
    >>> abs(found["derived"] - found["truth"]) < 1e-9 < abs(found["naive"] - found["truth"])
    True

    Source: Pearl (2009), section 3.2.
    """
    from causal_core.models.counterfactuals import true_answer
    from causal_core.models.estimators import estimators_for, exact_value
    from causal_core.models.strengths import structural_model

    document, study = as_document(subject), asked(subject, *COUNTERFACTUAL)
    model = structural_model(document)
    estimators = estimators_for(document, solve(document, counterexample="never").best.formula)
    truth = true_answer(model, study.query)
    return {"truth": truth} | {each.kind: exact_value(each, model.compiled, study) for each in estimators}


def simulated_estimates(subject: Subject, size: int | None = None) -> dict[str, Repeats]:
    """The `estimates` of each analysis of `simulated_biases` in repeated samples, and how many were `declined`.

    Each dataset has `size` people, or else as many as its card says. An analysis that is too wide to draw is absent.

    >>> plain = parse("X -> Y; treatment: X; outcome: Y")
    >>> small, large = (simulated_estimates(plain, size)["derived"].estimates.std() for size in (100, 10_000))
    >>> bool(8 < small / large < 12)
    True

    Source: Hernán and Robins (2020), chapter 10.
    """
    from causal_core.estimation.simulation import spreads
    from causal_core.models.estimators import estimators_for
    from causal_core.models.strengths import structural_model

    document, study = as_document(subject), asked(subject, *COUNTERFACTUAL)
    estimators = estimators_for(document, solve(document, counterexample="never").best.formula)
    sizes = [_people(card.size if size is None else size) for card in document.cards]
    found = spreads(structural_model(document).compiled, study, sizes, estimators)
    return {each.kind: repeats for each, repeats in zip(estimators, found, strict=True) if repeats}


def simulated_bounds(subject: Subject) -> dict[str, tuple[float, float]]:
    """The least and the most that the answer could be, by each of the `bounds`, on endless data from the model.

    >>> low, high = simulated_bounds(parse("X -> Y; X <-> Y; treatment: X; outcome: Y"))["Manski’s bounds"]
    >>> round(high - low, 9)
    1.0

    Source: Manski (1990); Balke and Pearl (1997).
    """
    from causal_core.models.bounds import exact_ranges
    from causal_core.models.strengths import structural_model

    model = structural_model(as_document(subject)).compiled
    found: dict[str, tuple[float, float]] = {}
    for way in bounds(subject):
        if way.method not in found:
            low, high = exact_ranges(way, model, as_study(subject)).result
            found[way.method] = float(low), float(high)
    return found


def simulated_rows(
    subject: Subject, size: int, dataset: DatasetName = 0, seed: int = 0
) -> Mapping[str, NDArray[np.generic]]:
    """A column for each variable of a dataset, drawn from the document's model as that dataset would be.

    >>> {name: len(column) for name, column in simulated_rows(parse("X -> Y"), 100).items()}
    {'X': 100, 'Y': 100}

    Source: Pearl (2009), section 1.4.
    """
    from causal_core.models.sampling import draw_rows
    from causal_core.models.strengths import structural_model

    document = as_document(subject)
    model = structural_model(document).compiled
    return draw_rows(model, as_study(document).data[position_of(document, dataset)], _people(size), seed)


def response_types(subject: Subject) -> Responses:
    """The shares whom treatment helps, harms or leaves alone in the model, and its necessity and sufficiency.

    >>> shares = response_types(parse("X -> Y; treatment: X; outcome: Y"))
    >>> round(shares.always + shares.caused + shares.prevented + shares.never, 9)
    1.0

    Source: Pearl (2009), chapter 9.
    """
    from causal_core.models.counterfactuals import responses
    from causal_core.models.strengths import structural_model

    return responses(structural_model(as_document(subject)), asked(subject).query)


def _people(size: float) -> int:
    if not 1 <= size <= MAX_SAMPLE_SIZE:
        raise StudyError(f"A sample has from 1 to {MAX_SAMPLE_SIZE:,} people.")
    return int(size)
