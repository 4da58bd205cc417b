"""What a dataset still says about a question that it can't answer.

Whoever is seen with X = x and Y = y would have had Y = y under x. So, in any group that is like the target in how it
would respond, their share is a floor for P(y | do(x)). The share with X = x and another outcome sets a ceiling.
The methods differ only in the groups:

- Manski (1990): the whole dataset.
- Balke and Pearl (1997): each level of an instrument, and pairs of levels (Richardson and Robins, 2014).
- Best and worst cases (Horowitz and Manski, 2000): each level of the treatment, where an adjustment set unconfounds it.

With W for what the question holds fixed, D for the variables that the dataset sets or is stratified by, S for its
S-nodes, Z for the groups and A for what they are taken within, these must hold once the arrows out of X and into the
randomised variables are cut: (1) Y ⊥ S, D | W and (2) Y ⊥ Z, D | A, W, S. None of W, D, S and A may be affected by X.

An effect on the treated takes the same methods, and the first condition must hold for X as well as Y. A natural effect
has Fréchet's bounds, whose groups are the levels of the treatment. Both conditions must then hold for the mediators.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from msgspec import structs

from causal_core.criteria.instruments import usable_instruments
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.data import Dataset, Query
from causal_core.diagram import Names
from causal_core.separation.cuts import Cuts
from causal_core.separation.independence import Independence
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import few, listed

_MOST_INSTRUMENTS = 20


def bounds(study: Study) -> tuple[Bounds, ...]:
    """Each way to bound the chance of one outcome, the likely narrowest first."""
    found = [one for index in _usable(study) for one in _bounds_from(study, index)]
    ranked = sorted(found, key=lambda one: (not one.groups, one.groups != study.query.do, len(one.within)))
    return tuple(structs.replace(one, sharp=_is_sharp(study, one)) for one in ranked)


def wald_ratio(study: Study) -> Wald | None:
    return _ratio_among(study, bounds(study))


def _ratio_among(study: Study, found: tuple[Bounds, ...]) -> Wald | None:
    for one in found:
        query, data = study.query, study.data[one.dataset]
        if one.method == "Balke and Pearl’s bounds" and not data.recording(query.variables):
            held = (*one.within, *query.given, *data.selected)
            direct = Independence(one.groups, query.do, held, data.do, one.groups).holds(study.diagram)
            return Wald(
                query, one.dataset, one.groups[0], one.within, direct and _designed(study, data) <= {*one.groups}
            )
    return None


def partial_answers(study: Study) -> tuple[Bounds | Wald, ...]:
    """The first bounds, and the Wald ratio if there is one."""
    found = bounds(study)
    ratio = _ratio_among(study, found)
    return (*found[:1], *([ratio] if ratio else []))


def why_unbounded(study: Study, vocabulary: Vocabulary = PLAIN) -> str:
    """Why `bounds` gives none, in a sentence."""
    query, said = study.query, study.query.with_names(vocabulary.labelled)
    if query.outcomes[1:]:
        return "Bounds are worked out for one outcome at a time. Ask about each by itself."
    holders = [data for data in study.datasets.values() if {*_needed(query)} <= {*data.covered}]
    if not holders:
        together = " together" if query.variables[1:] else ""
        return f"Bounds come from one dataset, and none records {listed(_needed(said))}{together}."
    if all(data.recording(query.given) for data in holders):
        return f"Bounds need {few(said.given)} for everyone, and each dataset that would serve has gaps there."
    if _affected(study, None, (*query.given, *query.selected)):
        return "Bounds compare the same people at each level, and the treatment affects which people are asked about."
    if query.mediators and [*_usable(study)]:
        return (
            f"Bounds on a natural effect need {listed(said.do)} recorded for everyone, and either randomised or "
            f"unconfounded with {listed((*said.mediators, *said.outcomes))} within levels of what is recorded."
        )
    if query.among_treated and [*_usable(study.total)]:
        return (
            f"Bounds on the effect on the {query.effect} need a dataset that records {listed(said.do)} for everyone, "
            "in people who came by the treatment as those asked about do."
        )
    return (
        f"Bounds need a dataset whose people would respond as those asked about do. In each that has "
        f"{listed(_needed(said))}, who is there, or how it was run, may be related to "
        f"{listed(_responses(said), 'or')} or be affected by the treatment."
    )


def _needed(query: Query) -> Names:
    return (*query.variables, *query.mediators)


def _responses(query: Query) -> Names:
    return (*query.outcomes, *query.mediators)


def _usable(study: Study) -> Iterator[int]:
    """The datasets that show the question's variables, and meet the first condition."""
    query, diagram = study.query, study.diagram
    study.require_familiar()
    if len(query.outcomes) != 1:
        return
    alike = (*_responses(query), *(query.do if query.among_treated else ()))
    for index, data in study.datasets.items():
        shown = {*query.variables} <= {*data.covered} and {*alike} <= {*data.measured}
        shown = shown and not (query.among_treated and data.recording(query.do))
        if not shown or data.recording(query.given) or not {*query.selected} <= {*data.selected}:
            continue
        held, designed = (*query.given, *query.selected), _designed(study, data)
        squares = (diagram.squares[data.population],) if data.population else ()
        origins = (*sorted(designed), *(name for name in data.selected if name not in query.selected), *squares)
        settled = not _affected(study, data, held) and not _affected(
            study, None, (*designed - {*query.do}, *data.selected)
        )
        if settled and (not origins or Independence(alike, origins, held, data.do, query.do).holds(diagram)):
            yield index


def _bounds_from(study: Study, index: int) -> Iterator[Bounds]:
    query, data = study.query, study.data[index]
    (outcome,) = query.outcomes
    by_arm = (query.mediators or outcome in data.missing) and not data.recording(query.do)
    if by_arm and (within := _back_door(study, data)) is not None:
        yield Bounds("Fréchet’s bounds" if query.mediators else "Best and worst cases", query, index, query.do, within)
    if query.mediators or not query.do or {*query.do} <= _designed(study, data):
        return
    for name, given in _instruments(study, data):
        if _are_alike(study, data, (name,), given):
            yield Bounds("Balke and Pearl’s bounds", query, index, (name,), given)
    yield Bounds("Manski’s bounds", query, index)


def _back_door(study: Study, data: Dataset) -> Names | None:
    query, whole = study.query, study.diagram.graph
    if not query.do:
        return ()
    treatments, held = whole.set_of(query.do), whole.set_of((*query.given, *data.selected))
    free = whole.set_of(_whole_columns(study, data)) & ~whole.descendants(whole.set_of((*query.do, *data.do))) & ~held
    graph = whole.cut(into=whole.set_of(data.do), out_of=treatments)
    cut = next(Cuts.separating(graph, whole.set_of(_responses(query)), treatments, held, free).minimal(), None)
    return None if cut is None or not _are_alike(study, data, query.do, whole.names_of(cut)) else whole.names_of(cut)


def _instruments(study: Study, data: Dataset) -> Iterator[tuple[str, Names]]:
    query = study.query
    columns = (*_whole_columns(study, data), *query.do, *query.outcomes)
    plain = Dataset(tuple(name for name in data.measured if name in columns), data.do, data.given, data.selected)
    for found in islice(usable_instruments(Study(study.diagram, (plain,), query.total)), _MOST_INSTRUMENTS):
        yield found.name, tuple(name for name in found.given if name not in (*query.given, *data.do))


def _are_alike(study: Study, data: Dataset, groups: Names, within: Names) -> bool:
    """The second condition."""
    query = study.query
    apart = tuple(sorted({*groups, *_designed(study, data)} - {*within}))
    claim = Independence(_responses(query), apart, (*within, *query.given, *data.selected), data.do, query.do)
    return not _affected(study, data, within) and claim.holds(study.diagram)


def _whole_columns(study: Study, data: Dataset) -> Names:
    return tuple(name for name in data.covered if name not in data.missing and name not in _responses(study.query))


def _designed(study: Study, data: Dataset) -> set[str]:
    return {*data.do, *data.given} - {*study.query.given}


def _affected(study: Study, data: Dataset | None, names: Names) -> bool:
    """Whether a treatment, or what the dataset randomises, is among them or affects one."""
    graph = study.diagram.graph
    return bool(graph.descendants(graph.set_of((*study.query.do, *(data.do if data else ())))) & graph.set_of(names))


def _is_sharp(study: Study, found: Bounds) -> bool:
    """Only where nothing else is seen, and the diagram rules out no way of responding among what is."""
    query, data = study.query, study.data[found.dataset]
    (outcome,) = query.outcomes
    seen, recording = {*_responses(query), *query.do, *found.groups}, data.recording()
    alone = len(study.datasets) == 1 and {*data.covered} == seen and not (data.selected or data.population)
    if not alone or query.do[1:] or query.mediators[1:] or query.given:
        return False
    whole = study.diagram.graph
    graph = whole.cut(into=whole.set_of(data.do)).projected(whole.set_of((*seen, *recording)))

    def points(tails: Names, heads: Names) -> bool:
        return all(graph.children[graph.index[tail]] & graph.set_of([head]) for tail in tails for head in heads)

    if found.method == "Best and worst cases":
        return points(query.do, (outcome,)) and points((*query.do, outcome), recording)
    cause = query.mediators or query.do
    confounded = bool(graph.spouses[graph.index[outcome]] & graph.set_of(cause))
    return not recording and confounded and points((*query.do, *cause), (outcome,)) and points(found.groups, cause)
