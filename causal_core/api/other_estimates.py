"""What the editor shows beside an estimate. The tables and the options are those of `estimate`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from causal_core.api.arguments import Subject, as_document, asked
from causal_core.api.estimates import as_files
from causal_core.api.found import Found
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.identify.chosen import preference
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    from causal_core.estimation.results import Alternative, Estimate, Strata
    from causal_core.rows.samples import Files


def other_estimates(subject: Subject, tables: Mapping[Any, Any], **options: Any) -> Found[Alternative]:
    """What the naive comparison, the conditioned set and other formulas give, and whether each is `valid`.

    The tables and the options are as for `estimate`.

    >>> rows = {"Z": [0] * 4 + [1] * 4, "X": [0, 0, 1, 1] * 2, "Y": [0, 1] * 4, "count": [72, 8, 16, 4, 8, 12, 24, 56]}
    >>> naive = next(other_estimates(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"), {0: rows}))
    >>> round(naive.result.estimate, 2), naive.valid
    (0.4, False)

    Source: Hernán and Robins (2020), chapter 7.
    """
    from causal_core.estimation.alternatives import alternatives

    document = as_document(subject)
    files, main = _estimated(document, tables, options)
    study, names, chosen = document.study, document.dataset_names, bool(preference(document))
    return Found(alternatives(study, document.conditioned, files, names, main, chosen=chosen))


def strata(subject: Subject, tables: Mapping[Any, Any], **options: Any) -> Strata | None:
    """The two arms' risks in each stratum and in everybody, and whether pooling `reverses` them: Simpson's paradox.

    It is None unless the estimate adjusts a risk for a few strata of one dataset. The arguments are as for `estimate`.

    >>> rows = {"Z": [0] * 4 + [1] * 4, "X": [0, 0, 1, 1] * 2, "Y": [0, 1] * 4, "count": [64, 16, 18, 2, 6, 14, 32, 48]}
    >>> print(strata(parse("Z -> X -> Y; Z -> Y; treatment: X; outcome: Y"), {0: rows}))
    Z = 0: 10.0% of 20 against 20.0% of 80
    Z = 1: 60.0% of 80 against 70.0% of 20
    Everybody: 50.0% of 100 against 30.0% of 100

    Source: Pearl (2009), section 6.1.
    """
    from causal_core.estimation.strata import strata_table

    document = as_document(subject)
    return strata_table(document.study, *_estimated(document, tables, options))


def _estimated(document: Document, tables: Mapping[Any, Any], options: Mapping[str, Any]) -> tuple[Files, Estimate]:
    from causal_core.estimation.studies import estimate_study

    study, files = asked(document, *COUNTERFACTUAL), as_files(document, tables, **options)
    main = estimate_study(study, files, document.dataset_names, preference(document))
    if not main.comparisons:
        raise StudyError(main.reason)
    return files, main
