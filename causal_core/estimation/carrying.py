"""Carrying one arm's curve along a continuous mediator, to values that only the other arm has.

Where the treatment moves such a mediator, each arm has a tail that the other lacks, however many rows there are. The
same kinds of people are in both, so the curve may be carried a little way.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from causal_core.diagram import Names
from causal_core.estimation.regression import Weighted, cells
from causal_core.estimation.results import Lacking
from causal_core.rows.scales import Scale
from causal_core.study import Study
from causal_core.tables import Array

_MOST_CARRIED = 2 / 3
"""The share of the target that a model may reach along a mediator alone."""
_FURTHEST = 0.25
"""How far the target may lie from the nearest rows on average, in standard deviations of the rows' mediator."""
_OUTLYING = 3
"""Nobody counts as further than this, so that a few outliers don't decide."""
_CARRIED_ERROR = 0.4
"""The error of a curve that is carried a little past its rows, against that of a guess at other kinds of people."""


class Mediation(NamedTuple):
    treatments: Names = ()
    mediators: Names = ()

    def among(self, scales: Sequence[Scale]) -> list[int]:
        """The places of the continuous mediators."""
        return [at for at, scale in enumerate(scales) if scale.continuous and scale.name in self.mediators]


def mediation_in(study: Study) -> Mediation:
    """What follows every treatment, where a formula takes it from one arm to another, as the front door does too.

    Between populations, or a sample and its source, it would differ because the people do.
    """
    query, graph = study.query, study.diagram.graph
    if not query.mediators and any(
        data.population or data.selected or data.missing for data in study.datasets.values()
    ):
        return Mediation()
    treatments = graph.set_of(query.do)
    following = graph.descendants(treatments) & ~graph.ancestors(treatments)
    for name in () if query.mediators else query.do:  # What follows only one treatment can confound the next.
        following &= graph.descendants(graph.set_of([name]))
    return Mediation(query.do, graph.names_of(following))


def distance_carried(seen: Weighted, scales: Sequence[Scale], target: Weighted, mediation: Mediation) -> float:
    """How far the target lies from its own arm's nearest rows, along the mediator on which that is furthest."""
    arms = [at for at, scale in enumerate(scales) if scale.name in mediation.treatments and not scale.continuous]
    own, theirs, _ = cells(
        seen.keeping(arms).points, len(seen.weights), target.keeping(arms).points, len(target.weights)
    )

    def along(at: int) -> float:
        rows, wanted = (scales[at].values[side.points[at]] for side in (seen, target))
        distances = np.full(len(wanted), float(_OUTLYING))
        for arm in np.intersect1d(own, theirs):
            distances[theirs == arm] = _distances(rows[own == arm], seen.weights[own == arm], wanted[theirs == arm])
        return float(np.average(distances, weights=target.weights))

    return max(map(along, mediation.among(scales)))


def _distances(rows: Array, people: Array, wanted: Array) -> Array:
    fenced = np.concatenate([[-np.inf], np.sort(rows), [np.inf]])
    above = np.searchsorted(fenced, wanted)
    nearest = np.minimum(fenced[above] - wanted, wanted - fenced[above - 1])
    deviation = float(np.sqrt(np.cov(rows, aweights=people, ddof=0)))
    return np.asarray(np.minimum(nearest / deviation, _OUTLYING) if deviation else _OUTLYING * np.sign(nearest))


def along_mediators(lacking: Lacking, otherwise: Lacking | None, distance: float, spread: float) -> Lacking:
    """`otherwise` is what the rows lack with the mediators left aside, and is judged as strictly as ever.

    The curve's error goes with the `spread` that the other regressors leave, as a share of the response's, and
    with the `distance`, over which an unseen slope could act.
    """
    if otherwise and otherwise.serious:
        return otherwise
    guessed = otherwise.guessed if otherwise else 0
    carried = max(lacking.guessed - guessed, 0)
    guessed += spread * max(_CARRIED_ERROR * carried, distance)
    serious = carried > _MOST_CARRIED or (lacking.serious and distance > _FURTHEST)
    return Lacking(lacking.who, lacking.share, serious, guessed, mediated=True)
