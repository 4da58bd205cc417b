"""A study: all that affects an answer and nothing else, so it serves as a cache key."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from msgspec import structs

from causal_core.data import (
    FAMILIAR,
    NEW_DATASET_LISTS,
    NEW_QUERY_LISTS,
    QUERY_EXTENSIONS,
    BinaryQuery,
    Dataset,
    Query,
    decline,
)
from causal_core.diagram import Diagram, Names, require_known
from causal_core.errors import StudyError, require_type
from causal_core.limits import MAX_DATASETS, require_at_most

NO_QUERY = Query(())
COUNTERFACTUAL = ("among_treated", "mediators")
"""The kinds of question that have the treatment at two levels. Like `FAMILIAR`, it takes no new one."""


@dataclass(frozen=True, init=False)
class Study:
    """Checked once, when it is made. While the query has no outcome, there is no question yet.

    With no `data`, it has one observational dataset of all that isn't latent, selected by every indicator.

    >>> study = Study(Diagram(arrows=[("X", "Y")]), query=Query("Y", do="X"))
    >>> study.data[0].measured
    ('X', 'Y')

    Source: Bareinboim and Pearl (2016).
    """

    diagram: Diagram
    data: tuple[Dataset, ...]
    query: Query = NO_QUERY

    def __init__(
        self, diagram: Diagram, data: Dataset | Iterable[Dataset] | None = None, query: Query = NO_QUERY
    ) -> None:
        require_type(diagram, Diagram, "a diagram", "A document has one as `diagram`.")
        require_type(query, Query, "a Query")
        data = (default_dataset(diagram),) if data is None else as_datasets(data)
        vars(self).update(diagram=diagram, data=data, query=query)
        require_at_most(len(self.data), MAX_DATASETS, "datasets")
        for number, dataset in enumerate(self.data, start=1):
            place = f"Dataset {number}"
            self._check(place, dataset.selected, measured=dataset.measured, do=dataset.do, given=dataset.given)
            if dataset.missing:
                self._check_missing(place, dataset)
            for field in NEW_DATASET_LISTS:
                require_known(getattr(dataset, field), dataset.covered, f"{place} (“{field}”)", "among its variables")
            if dataset.population is not None:
                require_known([dataset.population], self.diagram.differences, place, "one of the populations")
        roles = {"outcomes": query.outcomes, "do": query.do, "given": query.given, "mediators": query.mediators}
        self._check("The query", query.selected, **roles)
        for field in NEW_QUERY_LISTS:
            require_known(getattr(query, field), diagram.order, f"The query (“{field}”)")
        _require_one_kind(query)

    def _check(self, place: str, selected: Names, **roles: Names) -> None:
        observed = set(self.diagram.observed)
        for role, names in roles.items():
            for name in names:
                if name not in observed:
                    self._refuse(name, f"{place} (“{role}”)")
        require_known(selected, self.diagram.indicators, f"{place} (“selected”)", "a sampling indicator")
        for one, other in combinations(roles, 2):
            if shared := set(roles[one]).intersection(roles[other]):
                raise StudyError(f"{place} has “{min(shared)}” both in “{one}” and in “{other}”. Keep one.")

    def _check_missing(self, place: str, dataset: Dataset) -> None:
        field = f"{place} (“missing”)"
        require_known(dataset.missing, dataset.measured, field, "among its measured variables")
        require_known(dataset.missing.values(), self.diagram.indicators, field, "a sampling indicator")
        if shared := set(dataset.selected).intersection(dataset.missing.values()):
            raise StudyError(f"{place} has “{min(shared)}” both in “selected” and in “missing”. Keep one.")

    def _refuse(self, name: str, place: str) -> None:
        if name in self.diagram.latent:
            raise StudyError(f"{place} names “{name}”, which is latent, so it can’t be measured, set or asked about.")
        if name in self.diagram.indicators:
            raise StudyError(f"{place} names the sampling indicator “{name}”, which belongs in “selected”.")
        require_known([name], self.diagram.observed, place)

    @cached_property
    def datasets(self) -> Mapping[int, Dataset]:
        """The datasets that are switched on, by their position in `data`."""
        return {index: dataset for index, dataset in enumerate(self.data) if dataset.enabled}

    @cached_property
    def extensions(self) -> frozenset[str]:
        """The fields in use that go beyond P(y | do(x), z) asked of datasets that lose only whole rows.

        Any field that is added to `Query` or `Dataset` counts. Code says which it knows, and declines the others.
        """
        return self.query.extensions.union(*(dataset.extensions for dataset in self.datasets.values()))

    def within(self, *known: str) -> bool:
        """Whether it has no other `extensions` than these."""
        return self.extensions.issubset(known)

    def require_within(self, *known: str) -> None:
        decline(self.extensions.difference(known))

    @property
    def is_familiar(self) -> bool:
        return self.extensions <= FAMILIAR

    def require_familiar(self, *known: str) -> None:
        """Declines each extension that is neither `FAMILIAR` nor `known`."""
        if not self.is_familiar:
            self.require_within(*FAMILIAR, *known)

    @cached_property
    def complete_cases(self) -> Study:
        """The study as it is if every row with a missing value is thrown away. Its formulas hold for this one too."""
        if not any(dataset.missing for dataset in self.data):
            return self
        return Study(self.diagram, [dataset.complete_cases() for dataset in self.data], self.query)

    @cached_property
    def total(self) -> Study:
        """The study with the plain question about the same variables: the total effect, in everyone."""
        return self if self.query == self.query.total else Study(self.diagram, self.data, self.query.total)

    @cached_property
    def with_binary_treatment(self) -> Study:
        """Among the treated, more can be answered if the treatment has only two levels."""
        return Study(self.diagram, self.data, BinaryQuery(*structs.astuple(self.query)))

    @property
    def has_question(self) -> bool:
        return bool(self.query.outcomes)

    def require_question(self, *known: str) -> None:
        """There must be one, of a plain or a `known` kind, and its datasets must be familiar or `known` too."""
        if not self.has_question:
            raise StudyError("The study asks no question: its query needs at least one outcome.")
        if self.extensions:
            decline(self.query.extensions.difference(known))
            self.require_familiar(*known)


def as_datasets(data: Dataset | Iterable[Dataset]) -> tuple[Dataset, ...]:
    datasets = tuple(data) if isinstance(data, Iterable) else (data,)
    for dataset in datasets:
        require_type(dataset, Dataset, "a Dataset", "The datasets come before the query.")
    return datasets


def _require_one_kind(query: Query) -> None:
    require_known(query.held, query.do, "The query (“held”)", "among those in “do”")
    kinds = [field for field in (*QUERY_EXTENSIONS, "held") if getattr(query, field)]
    if kinds[1:]:
        raise StudyError(f"The query has both “{kinds[0]}” and “{kinds[1]}”. Keep one.")
    if query.contrast and (needed := "mediators" if query.contrast == "indirect" else "among_treated") not in kinds:
        raise StudyError(f"The query’s contrast “{query.contrast}” needs “{needed}”.")


def default_dataset(diagram: Diagram) -> Dataset:
    """What a study has if it lists no data: everything observable, selected by every indicator."""
    return Dataset(diagram.observed, selected=diagram.indicators)
