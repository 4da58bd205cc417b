"""What is compared with what: the outcomes' measures, the treatments' levels and the subgroups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from causal_core.annotations import Coding
from causal_core.data import Effect, Query
from causal_core.estimation.expressions import ASKED, BASELINE, NoEstimateError, Outcome, Var
from causal_core.estimation.results import Levels
from causal_core.formula.contrasts import NAMES, arms
from causal_core.formula.tree import starred
from causal_core.rows.samples import CodedSamples
from causal_core.rows.scales import Scale
from causal_core.rows.table import ABSENT, RowsError
from causal_core.tables import Array
from causal_core.vocabulary import Vocabulary
from causal_core.words import counted, listed

_MOST_SUBGROUPS = 24
_PAIRED: dict[Effect, Effect] = {
    "treated": "untreated",
    "untreated": "treated",
    "direct": "indirect",
    "indirect": "direct",
}


class LevelSetting(NamedTuple):
    """Some variables, each at the level with this code."""

    label: str
    codes: Mapping[Var, int]


class Contrast(NamedTuple):
    effect: str
    arms: tuple[LevelSetting, ...]


def measures(query: Query, samples: CodedSamples, codings: Mapping[str, Coding]) -> Iterator[tuple[str, Outcome]]:
    """A number's mean, or else the risk of the chosen level, or of each level."""
    for name in query.outcomes:
        scale, coding = samples.scales[name], codings.get(name, Coding())
        called = samples.vocabulary.label(name)
        if scale.continuous or (len(scale) > 2 and scale.numeric and coding.kind is None and coding.level is None):
            yield f"Mean of {called}", Outcome(Var(name), None)
            continue
        if len(scale) == 1:
            raise NoEstimateError(f"Everybody has {called} = {scale.label(0)}, so there is nothing to estimate.")
        every = [1] if len(scale) == 2 else _rare_last(scale, samples, reversed(range(len(scale))))
        for event in every if coding.level is None else [scale.code(coding.level)]:
            yield f"Risk of {called} = {scale.label(event)}", Outcome(Var(name), event)


def compared_levels(scale: Scale, samples: CodedSamples, coding: Coding) -> tuple[int, int]:
    """The level and its reference. By default 1 and 0, or the second level and the first, or the outer quartiles."""
    if len(scale) == 1:
        raise NoEstimateError(
            f"Everybody has {samples.vocabulary.label(scale.name)} = {scale.label(0)}, so there is nobody to compare "
            "them with."
        )
    if scale.numeric and {0, 1} <= set(scale.values[:100]) and not scale.continuous:
        usual = [int(code) for code in np.searchsorted(scale.values, [1, 0])]
    elif scale.continuous:
        usual = _quantiles(scale, samples, [0.75, 0.25])
    else:
        usual = sorted(_rare_last(scale, samples, range(len(scale)))[:2], reverse=True)
    if usual[0] == usual[1]:
        usual = [len(scale) // 2, usual[1]] if usual[1] != len(scale) // 2 else [len(scale) - 1, 0]
    level, reference = (None if label is None else scale.code(label) for label in (coding.level, coding.reference))
    if level is not None and level == reference:
        raise RowsError(f"“{scale.name}” is compared with itself, at {coding.level}. Choose two levels.")
    if level is None:
        level = usual[0] if usual[0] != reference else usual[1]
    return level, reference if reference is not None else usual[1] if usual[1] != level else usual[0]


def chosen_levels(query: Query, samples: CodedSamples, codings: Mapping[str, Coding]) -> Iterator[Levels]:
    for name in (name for name in (*query.do, *query.outcomes) if name in samples.scales):
        scale, coding = samples.scales[name], codings.get(name, Coding())
        options = () if scale.continuous else tuple(map(scale.label, range(len(scale))))
        if name in query.do and len(scale) > 1:
            yield Levels(name, options, *map(scale.label, compared_levels(scale, samples, coding)))
        elif len(options) > 1:
            usual = options[1] if len(options) == 2 else ""
            yield Levels(name, options, usual if coding.level is None else options[scale.code(coding.level)])


def other_levels(levels: Iterable[Levels], vocabulary: Vocabulary) -> Iterator[str]:
    """A misspelt arm is a level of its own, so the user is told of any that isn't compared."""
    for chosen in levels:
        if chosen.reference is not None and (others := len(chosen.options) - 2) > 0:
            called = vocabulary.label(chosen.name)
            yield f"{called} has {counted(others, 'more level')}, whose people are in neither arm."


def contrasts(query: Query, samples: CodedSamples, codings: Mapping[str, Coding]) -> list[Contrast]:
    """The effect that is asked about, and then the other of its pair.

    A treatment that the formula doesn't read has no scale, and no effect.
    """
    if not query.do:
        return [Contrast("", (LevelSetting("", {}),))]
    codes, labels, called = {}, {}, samples.vocabulary.label
    for name in query.do:
        coding = codings.get(name, Coding())
        labels[name] = coding.reference or "0", coding.level or "1"
        if name in samples.scales:
            level, reference = compared_levels(samples.scales[name], samples, coding)
            codes[name] = reference, level
            labels[name] = samples.scales[name].label(reference), samples.scales[name].label(level)

    def arm(sides: Mapping[str, int]) -> LevelSetting:
        own, other = (
            ", ".join(f"{called(n)} = {labels[n][sides[key(n)]]}" for n in query.do) for key in (str, starred)
        )
        if query.extensions:
            own += (
                f", among those with {other}"
                if query.among_treated
                else f", with {listed(map(called, query.mediators))} as under {other}"
            )
        pairs = (
            (Var(n, copy), codes[n][sides[key]]) for n in codes for copy, key in ((ASKED, n), (BASELINE, starred(n)))
        )
        return LevelSetting(own, dict(pairs))

    asked = [query, *([query.asking_for(_PAIRED[query.effect], query.mediators)] if query.effect in _PAIRED else [])]
    return [
        Contrast("" if each.effect == "total" else NAMES[each.effect], tuple(map(arm, arms(each)))) for each in asked
    ]


def subgroups(query: Query, samples: CodedSamples) -> list[LevelSetting]:
    """Every level of the question's conditions, from the last. A continuous one is taken at its quartiles."""
    choices = []
    for scale in (samples.scales[name] for name in query.given if name in samples.scales):
        codes = _quantiles(scale, samples, [0.5, 0.25, 0.75]) if scale.continuous else reversed(range(len(scale)))
        choices.append([(scale, code) for code in dict.fromkeys(codes)])
    if np.prod([len(options) for options in choices], dtype=float) > _MOST_SUBGROUPS:
        raise NoEstimateError(f"The question has more than {_MOST_SUBGROUPS} subgroups. Ask about fewer at a time.")
    return [
        LevelSetting(
            ", ".join(f"{samples.vocabulary.label(s.name)} = {s.label(code)}" for s, code in chosen),
            {Var(s.name): c for s, c in chosen},
        )
        for chosen in product(*choices)
    ]


def distribution(scale: Scale, samples: CodedSamples) -> Array:
    """The share of the people in all the files at each level."""
    totals = np.zeros(len(scale))
    for sample in samples.by_dataset.values():
        if (codes := sample.codes.get(scale.name)) is not None and sample.people:
            totals += np.bincount(codes[codes != ABSENT], sample.weights.weight[codes != ABSENT], len(scale))
    return totals / (totals.sum() or 1)


def _rare_last(scale: Scale, samples: CodedSamples, codes: Iterable[int]) -> list[int]:
    """So that a slip of the keyboard doesn't become the default."""
    shares = distribution(scale, samples)
    return sorted(codes, key=lambda code: bool(shares[code] < 0.1 * np.sort(shares)[-2]))


def _quantiles(scale: Scale, samples: CodedSamples, shares: list[float]) -> list[int]:
    found = np.searchsorted(np.cumsum(distribution(scale, samples)), shares)
    return [int(code) for code in np.minimum(found, len(scale) - 1)]
