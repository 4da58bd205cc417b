"""Which named criteria bear on a study, and for which sets they are worth showing."""

from __future__ import annotations

from collections.abc import Iterable

from causal_core.criteria.checklist import Checklist
from causal_core.criteria.front_door import front_door_set
from causal_core.criteria.reading import Reader, Source
from causal_core.criteria.reweighting import reweightings
from causal_core.criteria.textbook import criteria_for, front_door
from causal_core.graph import NodeSet
from causal_core.study import Study


def checklists_for(study: Study, members: Iterable[str]) -> tuple[Checklist, ...]:
    """Each criterion that fits a dataset, judged for this set. Those that hold come first."""
    members = tuple(members)
    reader = Reader(study)
    mediating = reader.graph.set_of(members) & _mediators(reader)
    return _holding_first(
        criterion(study, source.position, members)
        for source in reader.sources
        for criterion in criteria_for(study, source.position)
        if mediating or criterion is not front_door
    )


def best_checklists(study: Study) -> tuple[Checklist, ...]:
    """Each criterion that fits a dataset, for a set that meets it, or else for the likeliest set to do so."""
    reader = Reader(study)
    found = list(reweightings(reader, reader.asked))
    names = reader.names
    lists: list[Checklist] = []
    for source in reader.sources:
        for criterion in criteria_for(study, source.position):
            if criterion is not front_door:
                sets = [0, *(each.over for each in found if each.within.source is source), _likeliest(reader, source)]
            elif door := front_door_set(reader.graph, reader.asked, source.covered):
                sets = [door]
            elif (mediators := _mediators(reader) & source.covered) and not any(each.holds for each in lists):
                sets = [mediators]
            else:
                continue
            tried = [criterion(study, source.position, names(members)) for members in sets]
            lists.append(next((each for each in tried if each.holds), tried[-1]))
    return _holding_first(lists)


def _mediators(reader: Reader) -> NodeSet:
    outcomes, do, _ = reader.asked
    return reader.graph.descendants(do) & reader.graph.ancestors(outcomes) & ~(outcomes | do)


def _likeliest(reader: Reader, source: Source) -> NodeSet:
    """The measured causes of what matters. If these don't separate, no other variables before treatment do."""
    outcomes, do, given = reader.asked
    graph = reader.under(source.do)
    causes = source.covered & graph.ancestors(outcomes | do | given | source.fixed) & ~(outcomes | do | given)
    if not source.do & do:
        causes &= ~graph.descendants(do)
    return causes


def _holding_first(lists: Iterable[Checklist]) -> tuple[Checklist, ...]:
    return tuple(sorted(lists, key=lambda checklist: not checklist.holds))
