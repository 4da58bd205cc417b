"""Instruments: variables that move the treatment, and are tied to the outcome in no other way.

An instrument doesn't answer the question by itself. It needs a further assumption that no diagram can express.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from msgspec import Struct

from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.readable import Readable
from causal_core.separation.cuts import Cuts
from causal_core.separation.independence import Independence
from causal_core.separation.path import Path
from causal_core.separation.reach import open_path
from causal_core.study import Study

EXTRA_ASSUMPTION = (
    "An instrument needs one more assumption, which the diagram can’t express. If effects are linear and the same for "
    "everyone, it gives that effect. If instead it causes the treatment, and never moves anyone’s the opposite way "
    "(monotonicity), it gives the average effect among only those whose treatment it changes."
)


class Instrument(Readable, Struct, frozen=True):
    """`name` is an instrument within the levels of `given`, which is empty for a plain one.

    `dataset` holds all that it needs, or is None if no dataset does. `relevance` is an open path to the treatment,
    and `exclusion` says that nothing else ties it to the outcome.
    """

    name: str
    given: Names
    dataset: int | None
    relevance: Path
    exclusion: Independence

    def __str__(self) -> str:
        return f"{self.name}, within levels of {', '.join(self.given)}" if self.given else self.name


def instruments(study: Study) -> Iterator[Instrument]:
    """The instruments for one treatment and one outcome, once each: first those that a dataset can use.

    A variable is found whenever some of its and the outcome's ancestors make it an instrument (van der Zander, Textor
    and Liśkiewicz, 2015). Nothing that the treatment affects is conditioned on.
    """
    ideal = Dataset(study.diagram.observed, selected=study.query.selected)
    return _distinct(study, (*_usable(study), (None, ideal)))


def usable_instruments(study: Study) -> Iterator[Instrument]:
    """Only those that a dataset can use."""
    return _distinct(study, _usable(study))


def _usable(study: Study) -> Iterator[tuple[int, Dataset]]:
    query = study.query
    return (
        (position, dataset)
        for position, dataset in study.complete_cases.datasets.items()
        if dataset.population is None
        and {*query.do, *query.outcomes} <= set(dataset.measured)
        and set(query.given) <= set(dataset.covered)
        and set(query.selected) <= set(dataset.selected)
    )


def _distinct(study: Study, datasets: Iterable[tuple[int | None, Dataset]]) -> Iterator[Instrument]:
    query = study.query
    if len(query.do) != 1 or len(query.outcomes) != 1 or query.extensions:
        return
    seen = set()
    for position, dataset in datasets:
        for instrument in _within(study, position, dataset):
            if instrument.name not in seen:
                seen.add(instrument.name)
                yield instrument


def _within(study: Study, position: int | None, dataset: Dataset) -> Iterator[Instrument]:
    query, whole = study.query, study.diagram.graph
    treatment, outcome, randomised = whole.set_of(query.do), whole.set_of(query.outcomes), whole.set_of(dataset.do)
    held = whole.set_of((*query.given, *dataset.do, *dataset.given, *dataset.selected))
    affected = whole.descendants(treatment | outcome)
    if held & affected:
        return
    graph = whole.cut(into=randomised, out_of=treatment)
    free = whole.set_of(dataset.covered) & ~affected
    asked, indicators = whole.set_of(query.given), whole.set_of(dataset.selected)
    for cuts in Cuts.separating_each(graph, outcome, free & ~asked, held, free):
        candidate, given = cuts.right, held & ~cuts.right
        # The first separator is the one nearest the outcome, which leaves the most paths to the treatment open.
        cut = next(cuts.minimal(), None)
        if cut is not None and (path := open_path(graph, candidate, treatment, given | cut)):
            names = graph.names_of
            exclusion = Independence(names(candidate), query.outcomes, names(given | cut), dataset.do, query.do)
            yield Instrument(names(candidate)[0], names((given | cut) & ~indicators), position, path, exclusion)
