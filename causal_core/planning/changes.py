"""Changes to a study's data: their cost and their wording."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct, structs

from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.planning.costs import LIMIT_WORDS, USUAL_COSTS, Costs, design_of, total
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import capitalised, listed


class Change(Struct, frozen=True):
    """A new dataset, or with `extends`, further measurements in the existing dataset at that position.

    Either way `dataset` holds the design, and measures only what is new.
    """

    dataset: Dataset
    extends: int | None = None
    completes: int | None = None
    """The dataset with missing values whose incomplete rows it must reach, if any."""

    def cost(self, costs: Costs) -> float:
        return costs.to_collect(self.dataset) if self.extends is None else costs.to_measure(self.dataset.measured)

    def breaches(self, costs: Costs, vocabulary: Vocabulary = PLAIN) -> Iterator[str]:
        """A sentence for each limit that the change ignores."""
        dataset, new = self.dataset, self.extends is None
        measured = (*dataset.measured, *dataset.given) if new else dataset.measured
        bars = [(name, costs.bar_to_measuring(name, dataset, in_hand=not new)) for name in measured]
        bars += [(name, costs.bar_to_randomising(name, dataset)) for name in dataset.do if new]
        yield from (f"{vocabulary.label(name)} {LIMIT_WORDS[limit]}." for name, limit in bars if limit)
        if self.extends in costs.finished:
            yield f"{listed(vocabulary.labelled(measured))} can’t be added to a dataset that is finished."

    def includes(self, other: Change) -> bool:
        """Whether making this change takes all that `other` takes."""
        mine, theirs = self.dataset, other.dataset
        return (
            (self.extends, mine.population, mine.selected) == (other.extends, theirs.population, theirs.selected)
            and set(theirs.do) <= set(mine.do)
            and set(theirs.measured) <= set(mine.measured)
        )

    def wording(self, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
        """A clause in the imperative, with no capital and no full stop."""
        dataset, measured = self.dataset, listed(vocabulary.shown(self.dataset.measured))
        if self.extends is not None:
            everyone = "" if self.completes is None else ", for those with missing values too"
            return f"also measure {measured} in “{dataset_names[self.extends]}”{everyone}"
        if self.completes is not None:
            left = f"those who left “{dataset_names[self.completes]}” or lack a value"
            return f"follow up a random sample of {left}, until you have {measured} for each"
        place = f"“{dataset.population}”" if dataset.population else "the target population"
        if dataset.selected:
            place += f", among those selected by {listed(vocabulary.shown(dataset.selected))}"
        if dataset.do:
            return f"randomise {listed(vocabulary.shown(dataset.do))} and measure {measured} in {place}"
        together = " together" if len(dataset.measured) > 1 else ""
        return f"measure {measured}{together} in {'a new' if dataset.selected else 'an unbiased'} sample of {place}"


def beside(change: Change, data: Sequence[Dataset], costs: Costs = USUAL_COSTS) -> Change:
    """The change, knowing which dataset's missing values it bears on. A finished one has no follow-up."""
    if change.extends is not None:
        return structs.replace(change, completes=change.extends if data[change.extends].missing else None)
    followed = followed_up(change.dataset, data)
    return structs.replace(change, completes=None if followed in costs.finished else followed)


def followed_up(new: Dataset, data: Sequence[Dataset]) -> int | None:
    """The dataset whose follow-up gives `new`: its complete rows, and a weighted sample of the others made complete."""
    for index, old in enumerate(data):
        within = old.enabled and set(new.measured) <= set(old.measured) and design_of(old) == design_of(new)
        if within and old.recording(new.measured):
            return index
    return None


def changed(data: Sequence[Dataset], changes: Sequence[Change]) -> tuple[Dataset, ...]:
    """The datasets in order, with measurements added and new datasets appended."""
    result = list(data)
    for change in changes:
        if change.extends is None:
            result.append(change.dataset)
        else:
            old = result[change.extends]
            covered = set(old.covered)
            added = (name for name in change.dataset.measured if name not in covered)
            result[change.extends] = structs.replace(old, measured=(*old.measured, *added))
    return tuple(result)


def changes_between(before: Sequence[Dataset], after: Sequence[Dataset]) -> tuple[Change, ...]:
    """What must be collected to have `after`. A dataset is new unless an earlier one has its design."""
    unclaimed = {index: dataset for index, dataset in enumerate(before) if dataset.enabled}
    pairs = [
        (len(set(dataset.measured) - set(old.measured)), place != index, place, index)
        for place, dataset in enumerate(after)
        for index, old in unclaimed.items()
        if dataset.enabled and design_of(dataset) == design_of(old)
    ]
    origin: dict[int, int] = {}
    for *_, place, index in sorted(pairs):  # The closest first, so that reordering the list costs nothing.
        if place not in origin and index not in origin.values():
            origin[place] = index
    changes = []
    for place, dataset in enumerate(after):
        had = before[origin[place]].measured if place in origin else ()
        if dataset.enabled and (added := tuple(name for name in dataset.measured if name not in had)):
            changes.append(Change(design_of(dataset, added), origin.get(place)))
    return tuple(changes)


def sentence(changes: Sequence[Change], dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    text = "; and ".join(change.wording(dataset_names, vocabulary) for change in changes)
    return f"{capitalised(text)}."


class Price(NamedTuple):
    """`breaches` has a sentence for each limit that is ignored."""

    cost: float
    breaches: tuple[str, ...]


def price(before: Sequence[Dataset], after: Sequence[Dataset], costs: Costs = USUAL_COSTS) -> Price:
    """What it takes to have the datasets `after`."""
    changes = changes_between(before, after)
    breaches = dict.fromkeys(breach for change in changes for breach in change.breaches(costs))
    return Price(total(change.cost(costs) for change in changes), tuple(breaches))
