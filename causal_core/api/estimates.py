"""From the formula and the user's rows to a number."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING, Any

from causal_core.annotations import Coding, Kind, Matching
from causal_core.api.arguments import (
    DatasetName,
    Subject,
    any_document,
    as_budget,
    as_document,
    as_study,
    asked,
    known_names,
    position_of,
)
from causal_core.errors import StudyError
from causal_core.identify.chosen import preference
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.study import COUNTERFACTUAL

if TYPE_CHECKING:
    from causal_core.estimation.findings import Checks
    from causal_core.estimation.results import Estimate
    from causal_core.rows.samples import Files
    from causal_core.rows.table_summary import TableSummary


def estimate(
    subject: Subject,
    tables: Mapping[Any, Any],
    *,
    levels: Mapping[str, object] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    counts: Mapping[Any, str | None] | None = None,
    weights: Mapping[Any, str | None] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    budget: Budget | float = DEFAULT_BUDGET,
) -> Estimate:
    """The answer to the question, with its 95% interval. If the rows can't support one, `reason` says why.

    `tables` has a path, a data frame or a mapping of columns for each dataset that has rows. `levels` gives a
    treatment's level and its reference as a pair, or an outcome's event. `counts` and `weights` name a dataset's column
    of counts or of survey weights, or None for neither. What is left out is the document's choice, or the default.
    Where there is no formula, bounds on an outcome's mean need its `limits`: the least and the most that it could be.

    >>> stones = parse("Size -> Surgery -> Cured; Size -> Cured; treatment: Surgery; outcome: Cured")
    >>> table = {
    ...     "Size": ["small"] * 4 + ["large"] * 4,
    ...     "Surgery": [1, 1, 0, 0] * 2,
    ...     "Cured": ["yes", "no"] * 4,
    ...     "count": [81, 6, 234, 36, 192, 71, 55, 25],
    ... }
    >>> found = estimate(stones, {"Main dataset": table})
    >>> print(f"{found.estimate:.3f}, from {found.low:.2f} to {found.high:.2f}")
    0.054, from -0.01 to 0.12

    Source: Bang and Robins (2005); Jung, Tian and Bareinboim (2024).
    The table is from Charig, Webb, Payne and Wickham (1986).
    """
    from causal_core.estimation.studies import estimate_study

    study, files = asked(subject, *COUNTERFACTUAL), as_files(subject, tables, levels, kinds, counts, weights, limits)
    preferred = preference(document := as_document(subject))
    found = estimate_study(study, files, document.dataset_names, preferred, as_budget(budget))
    return found.with_origin((study, preferred))


def check_diagram(
    subject: Subject,
    tables: Mapping[Any, Any],
    *,
    kinds: Mapping[str, Kind] | None = None,
    counts: Mapping[Any, str | None] | None = None,
    weights: Mapping[Any, str | None] | None = None,
) -> Checks:
    """Tests of each independence that the diagram implies, and of each thing that two datasets should agree on.

    If the diagram is right, the chance that any has `failed` is 5%. A failure lists the links that would explain it.
    The tables and the options are as for `estimate`.

    >>> rows = {"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "count": [80, 20, 30, 70]}
    >>> print(check_diagram(Diagram(["X", "Y"]), {0: rows}).failed[0].links[0])
    X → Y

    Source: Shah and Peters (2020); Holm (1979).
    """
    from causal_core.estimation.checks import checking
    from causal_core.estimation.findings import Checks

    files = as_files(subject, tables, None, kinds, counts, weights)
    *_, found = checking(as_study(subject), files, as_document(subject).dataset_names)
    assert isinstance(found, Checks)
    return found


def summarise_rows(subject: Subject, table: Any, dataset: DatasetName = 0) -> TableSummary:
    """How a table is read: for each of the dataset's `variables`, its column, its kind and its values in words.

    >>> print(summarise_rows(parse("Dose -> Cured"), {"dose": [0, 1, 1, 1], "Cured": ["no", "no", "yes", None]}))
    Dose (column “dose”): 0 (25%) and 1 (75%)
    Cured (column “Cured”): no (67%) and yes (33%); 1 empty
    """
    from causal_core.rows.summaries import summarise

    document, position = as_document(subject), position_of(subject, dataset)
    files, names = as_files(document, {position: table}), document.cards[position].covered
    matching = files.matchings.get(position, Matching())
    return summarise(files.rows[position], names, document.diagram.order, matching, files.codings)


def sample_sizes(subject: Subject, width: float, pilot: Mapping[Any, Any] | None = None) -> dict[str, int]:
    """The people that each dataset needs for a 95% interval of this width, from end to end, with the fewest in all.

    They rest on `pilot` tables or else on the document's strengths and base rates, all of which must then be set.

    >>> rows = {"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "count": [50, 50, 50, 50]}
    >>> sample_sizes(parse("X -> Y; treatment: X; outcome: Y"), 0.1, {0: rows})
    {'Main dataset': 1553}

    Source: Neyman (1934).
    """
    from causal_core.estimation.simulation import modelled_pilot
    from causal_core.estimation.sizes import deviations, sizes_for
    from causal_core.models.strengths import chosen_strengths

    if not width > 0:
        raise StudyError("The width must be more than 0.")
    document = as_document(subject)
    if pilot is None:
        found = modelled_pilot(asked(document, *COUNTERFACTUAL), chosen_strengths(document), document.dataset_names)
    else:
        found = estimate(document, pilot)
    if found.reason:
        raise StudyError(found.reason)
    return {document.dataset_names[index]: size for index, size in sizes_for(width, deviations(found)).items()}


def as_files(
    subject: Subject,
    tables: Mapping[Any, Any],
    levels: Mapping[str, object] | None = None,
    kinds: Mapping[str, Kind] | None = None,
    counts: Mapping[Any, str | None] | None = None,
    weights: Mapping[Any, str | None] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
) -> Files:
    from msgspec import structs

    from causal_core.estimation.studies import files_of
    from causal_core.rows.reading import as_rows
    from causal_core.rows.samples import Files

    document = any_document(subject)
    if not isinstance(tables, Mapping):
        raise TypeError(f'Give each table with its dataset’s name, as in {{"{document.dataset_names[0]}": table}}.')

    def position(dataset: DatasetName) -> int:
        return position_of(document, dataset)

    rows = {}
    for index, table in ((position(dataset), table) for dataset, table in tables.items()):
        card = document.cards[index]
        expected = (*card.covered, *dict((card.matching or Matching()).columns).values())
        rows[index] = as_rows(table, document.dataset_names[index], expected)
    saved = files_of(document, rows)
    matchings, codings = dict(saved.matchings), dict(saved.codings)
    for weighting, columns in (("count", counts), ("survey", weights)):
        for index, column in ((position(dataset), column) for dataset, column in (columns or {}).items()):
            before = matchings.get(index, Matching())
            matchings[index] = structs.replace(before, weighting=weighting if column else "none", weights=column or "")
    for name in known_names(document, [*(levels or ()), *(kinds or ()), *(limits or ())]):
        coding = codings.get(name, Coding())
        if kinds and name in kinds:
            if kinds[name] not in ("binary", "categorical", "continuous"):
                raise StudyError(f"“{name}” can be binary, categorical or continuous, not “{kinds[name]}”.")
            coding = structs.replace(coding, kind=kinds[name])
        if levels and name in levels:
            level, reference = _labels(name, levels[name])
            coding = structs.replace(coding, level=level, reference=reference)
        if limits and name in limits:
            least, most = _limits(name, limits[name])
            coding = structs.replace(coding, least=least, most=most)
        codings[name] = coding
    return Files(rows, matchings, codings)


def _limits(name: str, limits: Any) -> tuple[float, float]:
    with suppress(TypeError, ValueError):
        least, most = map(float, limits)
        if -inf < least < most < inf:
            return least, most
    raise StudyError(f"Give “{name}” two numbers as its limits: the least that it could be, and then the most.")


def _labels(name: str, levels: object) -> tuple[str | None, str | None]:
    given = [*levels] if isinstance(levels, tuple | list) else [levels]
    if len(given) not in (1, 2):
        raise StudyError(f"Give “{name}” one level, or a level and its reference.")
    level, reference = (None if label is None else str(label) for label in (*given, None)[:2])
    return level, reference
