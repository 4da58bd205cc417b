"""The methods paragraph of a study that has an estimate."""

from __future__ import annotations

from causal_core.diagram import Names
from causal_core.estimation.methods import methods_paragraph, result_sentence
from causal_core.estimation.results import Estimate
from causal_core.remarks import references
from causal_core.remarks.methods import Methods, Sentence
from causal_core.vocabulary import PLAIN, Vocabulary


def with_estimate(
    methods: Methods, estimate: Estimate | None, dataset_names: Names, vocabulary: Vocabulary = PLAIN
) -> Methods:
    """The models and the result follow the assumptions."""
    if estimate is None or not estimate.comparisons:
        return methods
    models = Sentence(
        methods_paragraph(estimate, dataset_names, vocabulary).removesuffix("."), (references.DOUBLY_ROBUST,)
    )
    works = sorted({*methods.references, *models.works}, key=str)
    return Methods(f"{methods.paragraph} {models} {result_sentence(estimate)}", tuple(works))
