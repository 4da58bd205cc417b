"""A structural model for any diagram: each variable is 0 or 1, as a function of its causes and its own noise.

Each unit draws a noise `u`, uniform between 0 and 1, for every variable. The variable is 1 when `u` is under its
chance, whose log odds rise by a link's strength when that cause goes from 0 to 1:

    log odds = −0.8 + Σ strength × (cause − ½)

An arc is a hidden fair coin that acts on both ends, and a variable with no cause is a fair coin too. A base rate
replaces the −0.8.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np

from causal_core.diagram import Diagram, Link, Names
from causal_core.models.model import Mechanism, Model, causes, hidden_causes
from causal_core.tables import Array, require_narrow

# Off centre, so that an effect is larger in some strata than in others. Otherwise transport would look easy.
_BASELINE = -0.8


@dataclass(frozen=True)
class StructuralModel:
    """`strengths` has one entry for each of `diagram.links`. A square's link shifts the log odds in its population.

    `base_rates` pairs some nodes with the chance that they are 1 where all their drawn causes are 0.
    """

    diagram: Diagram
    strengths: tuple[float, ...]
    base_rates: tuple[tuple[str, float], ...] = ()

    @cached_property
    def hidden(self) -> Mapping[Link, str]:
        """The fair coin behind each arc."""
        return hidden_causes(self.diagram)

    @cached_property
    def parents(self) -> Mapping[str, Names]:
        return causes(self.diagram, self.hidden)

    @cached_property
    def _weights(self) -> Mapping[tuple[str, str], float]:
        weights: dict[tuple[str, str], float] = {}
        for link, strength in zip(self.diagram.links, self.strengths, strict=True):
            if coin := self.hidden.get(link):
                # Only one end takes the sign, so that a negative arc drives its ends apart.
                weights |= {(coin, link.tail): abs(strength), (coin, link.head): strength}
            else:
                weights[link.tail, link.head] = strength
        return weights

    def chance(self, node: str, values: Mapping[str, int | Array], population: str | None = None) -> Array:
        """The share of noise values at which the node is 1, given its parents' `values`."""
        log_odds = np.asarray(_BASELINE if self.parents[node] else 0.0)
        if (rate := dict(self.base_rates).get(node)) is not None:
            drawn = (parent for parent in self.parents[node] if parent not in self.hidden.values())
            log_odds = np.asarray(np.log(rate / (1 - rate)) + sum(self._weights[parent, node] for parent in drawn) / 2)
        if population is not None:
            log_odds = log_odds + self._weights.get((self.diagram.squares[population], node), 0)
        for parent in self.parents[node]:
            log_odds = log_odds + self._weights[parent, node] * (values[parent] - 0.5)
        # Kept off 0 and 1, because every formula assumes positive probabilities.
        return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -12, 12))))

    @cached_property
    def compiled(self) -> Model:
        """The same model as tables."""
        return Model(tuple(self._mechanisms()))

    def _mechanisms(self) -> Iterator[Mechanism]:
        differing = [(node, population) for population, nodes in self.diagram.populations for node in nodes]
        for node, population in [*((node, None) for node in self.parents), *differing]:
            chance = self.chance(node, all_levels(self.parents[node]), population)
            yield Mechanism(node, self.parents[node], np.stack([1 - chance, chance], -1), population)

    def noise(self, unit: int) -> dict[str, float]:
        """One unit's draws. They stay the same when other parts of the diagram change."""
        return {node: Random(f"{unit} {node}").random() for node in self.parents}

    def solve(self, noise: Mapping[str, float], do: Mapping[str, int]) -> dict[str, int]:
        """Every value of the target's unit with that noise, once the equations of `do` are replaced by constants."""
        values: dict[str, int] = {}
        for node in self.parents:
            values[node] = do[node] if node in do else int(noise[node] < self.chance(node, values))
        return values


def all_levels(names: Names) -> dict[str, Array]:
    """Levels 0 and 1 of each variable, along an axis of its own."""
    require_narrow(2 ** (len(names) + 1))
    return dict(zip(names, np.indices([2] * len(names), float, sparse=True), strict=True))
