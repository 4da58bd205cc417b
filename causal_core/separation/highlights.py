"""Which arrows and arcs lie on open causal, biasing and generalising paths."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from msgspec import Struct

from causal_core.diagram import Link
from causal_core.graph import NodeSet, members
from causal_core.separation.open_links import OpenLinks
from causal_core.separation.passage import Kind, Passage, SampleView
from causal_core.separation.path import Path
from causal_core.separation.reach import first_path, waves
from causal_core.study import Study

WORK_LIMIT = 30_000
"""The edges that may be looked at for each kind of path, beyond a few passes over the diagram."""
_MAX_WAVES = 30_000


class Highlights(Struct, frozen=True):
    """`kinds` holds the links of open paths; on a shared link biasing beats generalising, which beats causal.

    `cut` are the links that randomisation removes. Unless `complete`, there may be more biasing or generalising links.
    """

    kinds: Mapping[Link, Kind]
    cut: tuple[Link, ...] = ()
    complete: bool = True


def described_dataset(study: Study) -> int | None:
    """The first dataset that is switched on and covers the treatments and outcomes."""
    asked = {*study.query.do, *study.query.outcomes}
    return next((index for index, data in study.datasets.items() if asked.issubset(data.covered)), None)


def highlights(study: Study, conditioned: Iterable[str], dataset: int | None) -> Highlights:
    """The open paths in a dataset, or with None in the bare diagram."""
    study.require_familiar()
    randomised = () if dataset is None else study.data[dataset].do
    cut = study.diagram.links_cut(into=randomised) if randomised else ()
    if not study.has_question:
        return Highlights({}, cut)
    sample = SampleView.of(study, conditioned, dataset)
    paths = OpenLinks(sample.from_treatments(), WORK_LIMIT)
    biasing, all_biasing = paths.undirected()
    generalising, all_generalising = _generalising(sample)
    kinds: dict[Link, Kind] = dict.fromkeys(paths.links(paths.directed), "causal")
    kinds.update(dict.fromkeys(generalising, "generalising"))
    kinds.update(dict.fromkeys(paths.links(biasing), "biasing"))
    if not all_biasing and (whole := _turning_path(sample.from_treatments())):
        kinds.update(dict.fromkeys(whole.links, "biasing"))
    return Highlights(kinds, cut, all_biasing and all_generalising)


def _generalising(sample: SampleView) -> tuple[list[Link], bool]:
    links: list[Link] = []
    work = 0
    for passage in sample.from_origins():
        if work > WORK_LIMIT:
            # One more pass finds every path that meets no second S-node.
            paths = OpenLinks(passage.starting_at(sample.origins))
            return links + paths.links(paths.of_any_shape()), False
        paths = OpenLinks(passage)
        links += paths.links(paths.of_any_shape())
        work += paths.work
    return links, True


def _turning_path(passage: Passage) -> Path | None:
    """One open path that starts along the arrows and then turns. Each arrow is tried once before a turn."""
    graph = passage.graph
    inner = passage.opening & ~passage.sources
    waiting: list[tuple[tuple[int, ...], NodeSet]] = [((v,), passage.sources) for v in members(passage.sources)]
    expanded, work = 0, 0
    while waiting and work < _MAX_WAVES:
        start, behind = waiting.pop()
        if (passage.blocking | expanded) >> start[-1] & 1:
            continue
        expanded |= 1 << start[-1]
        for v in members(graph.children[start[-1]] & inner):
            if (graph.parents[v] | graph.spouses[v]) & ~behind:
                blocking, opening = passage.blocking | behind | 1 << v, passage.opening & ~behind
                spread = list(waves(graph, 0, blocking, opening, entered=1 << v))
                work += len(spread)
                if rest := first_path(graph, spread, passage.targets & ~blocking, blocking, opening):
                    return Path.directed(tuple(graph.names[u] for u in (*start, v))).then(rest)
            waiting.append(((*start, v), behind | 1 << v))
    return None
