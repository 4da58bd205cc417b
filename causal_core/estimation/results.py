"""What an estimate reports. These are summaries, with no row in them, and they need no numpy."""

from __future__ import annotations

from math import floor, isfinite, log10
from typing import Literal

from msgspec import Struct

from causal_core.diagram import Names
from causal_core.estimation.partial_results import PartialEstimate
from causal_core.origins import Traceable
from causal_core.readable import Readable

WEIGHT_EDGES = (0.25, 0.5, 0.8, 1.25, 2.0, 4.0, 8.0)
"""The bins of a `Support`'s histogram, in multiples of the usual weight."""


class Interval(Struct, frozen=True):
    """A number with its 95% interval."""

    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        estimate, low, high = self.texts()
        return estimate if self.low == self.high else f"{estimate} ({low} to {high})"

    def texts(self) -> tuple[str, ...]:
        """With as many decimals as the width warrants."""
        width = self.high - self.low or 0.1
        decimals = min(max(1 - floor(log10(width / 3)), 0), 10) if isfinite(width) else 1
        decimals = max(decimals, 2) if abs(self.estimate) < 1 else decimals
        numbers = (self.estimate, self.low, self.high)
        return tuple(f"{round(number, decimals) + 0.0:,.{decimals}f}".replace("-", "−") for number in numbers)


class Arm(Struct, frozen=True):
    """`label` is such as "Statin = 1"."""

    label: str
    mean: Interval


class Sensitivity(Struct, frozen=True):
    """E-values: the risk ratio that a hidden confounder would need, with both the treatment and the outcome.

    `estimate` would explain the effect away, and `interval` would bring its interval to no effect.
    """

    estimate: float
    interval: float
    approximate: bool


class Comparison(Struct, frozen=True):
    """Two arms and their difference or, for a question with no treatment, one mean.

    `measure` is such as "Risk of Stroke = 1", `effect` says which effect it is if there are several, and `subgroup` is
    such as "Sex = female". `variances` has what each dataset adds to the variance of the `result`.
    """

    measure: str
    risk: bool
    arms: tuple[Arm, ...]
    result: Interval
    ratio: Interval | None = None
    effect: str = ""
    subgroup: str = ""
    sensitivity: Sensitivity | None = None
    variances: tuple[tuple[int, float], ...] = ()

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.measure, self.effect, self.subgroup and f"where {self.subgroup}")))


class Lacking(Struct, frozen=True):
    """The `share` of the target that no row resembles, described as `who`.

    The part that is `guessed` has no rows near it at all. It is `mediated` if it differs from them only in a mediator.
    """

    who: str
    share: float
    serious: bool
    guessed: float
    mediated: bool = False


class Support(Struct, frozen=True):
    """How well one `group` of a dataset's rows stands for the target, once it is weighted.

    `effective` is Kish's effective sample size, and `largest` the greatest share of the weight that one person has.
    Where the arms have targets of their own, `arm` is the label of the one that it was weighted for.
    """

    dataset: int
    group: str
    people: int
    effective: float
    largest: float
    histogram: tuple[int, ...]
    lacking: Lacking | None = None
    arm: str = ""


class FittedModel(Struct, frozen=True):
    """A regression on the variables `on`, fitted apart `within` each level of others.

    Its response is the `chance` of the variable `of`, or else a function of those variables. A model of which dataset a
    row is from has no `of`. It is `weighted` if a second model, of the weights, makes it doubly robust.
    """

    dataset: int
    of: Names
    on: Names
    within: Names
    form: Literal["cells", "linear", "logistic"]
    chance: bool
    curved: Names
    every_pair: bool
    weighted: bool
    innermost: bool
    """Whether its response is read from the rows, and is no other model's fitted value."""


class Levels(Struct, frozen=True):
    """A treatment's two levels or, with no `reference`, an outcome's event. A continuous one has no `options`."""

    name: str
    options: Names
    level: str
    reference: str | None = None


class Estimate(Readable, Traceable, frozen=True, omit_defaults=True):
    """`estimate`, `low` and `high` are those of the first comparison, or None if that was declined for a `reason`.

    `people` has the size of each dataset that was used (None for known shares), and `notes` all that a reader should
    know about how the files were read.
    """

    comparisons: tuple[Comparison, ...] = ()
    reason: str = ""
    support: tuple[Support, ...] = ()
    models: tuple[FittedModel, ...] = ()
    people: tuple[tuple[int, int | None], ...] = ()
    notes: tuple[str, ...] = ()
    method: str = ""
    levels: tuple[Levels, ...] = ()
    partial: tuple[PartialEstimate, ...] = ()
    """Bounds and the Wald ratio, where no formula answers the question."""
    ranged: str = ""
    """The outcome, if its bounds rest on limits that the user gives."""

    @property
    def estimate(self) -> float | None:
        return self.comparisons[0].result.estimate if self.comparisons and not self.reason else None

    @property
    def low(self) -> float | None:
        return self.comparisons[0].result.low if self.comparisons and not self.reason else None

    @property
    def high(self) -> float | None:
        return self.comparisons[0].result.high if self.comparisons and not self.reason else None

    def __str__(self) -> str:
        lines = [f"No estimate. {self.reason}"] if self.reason else []
        for comparison in self.comparisons:
            lines.append(f"{comparison.title}, with 95% intervals:")
            lines += [f"  {arm.label or 'Estimate'}: {arm.mean}" for arm in comparison.arms]
            lines += [f"  Difference: {comparison.result}"] * (len(comparison.arms) > 1)
            lines += [f"  Ratio: {comparison.ratio}"] * (comparison.ratio is not None)
        return "\n".join([*lines, *map(str, self.partial), *self.notes])


class Alternative(Readable, Struct, frozen=True):
    """Another analysis of the same files. It is `valid` if the diagram says that it answers the question."""

    kind: Literal["naive", "adjusted", "route"]
    description: str
    valid: bool
    result: Interval | None = None
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.description} {'Valid' if self.valid else 'Not valid'}: {self.result or self.reason}"


class Cell(Struct, frozen=True):
    people: int
    risk: float | None

    def __str__(self) -> str:
        return "nobody" if self.risk is None else f"{self.risk:.1%} of {self.people:,}"


class Strata(Readable, Struct, frozen=True):
    """A label and the two arms' cells for each stratum, and last for everybody."""

    lines: tuple[tuple[str, Cell, Cell], ...]

    @property
    def reverses(self) -> bool:
        """Whether every stratum favours one arm and the whole favours the other: Simpson's paradox."""
        gaps = [
            one.risk - other.risk for _, one, other in self.lines if one.risk is not None and other.risk is not None
        ]
        return len(gaps) == len(self.lines) and all(gap * gaps[-1] < 0 for gap in gaps[:-1])

    def __str__(self) -> str:
        return "\n".join(f"{label}: {one} against {other}" for label, one, other in self.lines)
