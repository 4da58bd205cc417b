"""Which named criteria bear on a study, and for which sets they are worth showing."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.criteria.checklist import Checklist
from causal_core.criteria.front_door import front_door_set
from causal_core.criteria.pair_checklist import adjustment_pair
from causal_core.criteria.reading import Reader, Source
from causal_core.criteria.reweighting import reweightings
from causal_core.criteria.textbook import criteria_for, front_door
from causal_core.diagram import Names
from causal_core.graph import NodeSet
from causal_core.study import Study


def checklists_for(study: Study, members: Iterable[str]) -> tuple[Checklist, ...]:
    """Each criterion that fits a dataset, judged for this set. Those that hold come first."""
    members = tuple(members)
    reader = Reader(study)
    mediating = reader.graph.set_of(members) & _mediators(reader)
    lists = [
        criterion(study, source.position, members)
        for source in reader.sources
        for criterion in criteria_for(study, source.position)
        if mediating or criterion is not front_door
    ]
    return _completed(study, lists, [members])


def best_checklists(study: Study) -> tuple[Checklist, ...]:
    """Each criterion that fits a dataset, for a set that meets it, or else for the likeliest set to do so."""
    reader = Reader(study)
    found = list(reweightings(reader, reader.sources))
    names = reader.names
    lists: list[Checklist] = []
    for source in reader.sources:
        for criterion in criteria_for(study, source.position):
            if criterion is not front_door:
                sets = [0, *(each.over for each in found if each.within.source is source), _likeliest(reader, source)]
            elif door := front_door_set(reader.graph, reader.asked, source.joint.outcomes):
                sets = [door]
            elif (mediators := _mediators(reader) & source.joint.outcomes) and not any(each.holds for each in lists):
                sets = [mediators]
            else:
                continue
            tried = [criterion(study, source.position, names(members)) for members in sets]
            lists.append(next((each for each in tried if each.holds), tried[-1]))
    return _completed(study, lists, AdjustmentSets(study).minimal())


def _mediators(reader: Reader) -> NodeSet:
    outcomes, do = reader.asked.outcomes, reader.asked.do
    return reader.graph.descendants(do) & reader.graph.ancestors(outcomes) & ~(outcomes | do)


def _likeliest(reader: Reader, source: Source) -> NodeSet:
    """The measured causes of all that is named, which separate if any do. Only a trial can use later ones."""
    asked, joint = reader.asked, source.joint
    named = asked.outcomes | asked.do | asked.given
    causes = source.covered & reader.calculus.causes(named | joint.given, joint.do) & ~named
    return causes if joint.do & asked.do else causes & ~reader.graph.descendants(asked.do)


def _completed(study: Study, lists: list[Checklist], sets: Iterable[Names]) -> tuple[Checklist, ...]:
    """The general criterion is harder to read, so it is added only where it holds and the simpler ones all fail."""
    if study.query.do and not any(each.holds for each in lists):
        pairs = (adjustment_pair(study, members) for members in islice(sets, 1))
        lists = [*(pair for pair in pairs if pair and pair.holds), *lists]
    return tuple(sorted(lists, key=lambda checklist: not checklist.holds))
