"""Bounds and the Wald ratio, with what is said of them. `bounds` finds where they apply."""

from __future__ import annotations

from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct, structs

from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.readable import Readable
from causal_core.vocabulary import Vocabulary
from causal_core.words import few, listed

Method: TypeAlias = Literal["Best and worst cases", "Balke and Pearl’s bounds", "Manski’s bounds", "Fréchet’s bounds"]


class Bounds(Readable, Struct, frozen=True):
    """A range for the `query` from `dataset`, which compares the `groups` within the levels of `within`.

    It is `sharp` if it is known that every value in it is taken by some model of the diagram with the same data.
    Balke and Pearl's need a treatment and an outcome of two levels each for that, which no diagram says.
    """

    method: Method
    query: Query
    dataset: int
    groups: Names = ()
    within: Names = ()
    sharp: bool = False

    @property
    def idea(self) -> str:
        outcome, treatment = self.query.outcomes[0], listed(self.query.do)
        within = f", within levels of {few(self.within)}" if self.within else ""
        match self.method:
            case "Best and worst cases":
                return f"Fill in every missing value of {outcome} first for the worst, and then for the best{within}."
            case "Balke and Pearl’s bounds":
                return (
                    f"The people at each level of {self.groups[0]} are alike{within}, but differ in {treatment}. So "
                    "each level shows a part of what another hides, and only the rest is left open."
                )
            case "Fréchet’s bounds":
                return (
                    f"Where {treatment} would leave {listed(self.query.mediators)} unchanged, its whole effect is "
                    f"direct. The two arms show how many such people there must be{within}. For the rest, assume the "
                    "worst, and then the best."
                )
            case _ if self.query.among_treated:
                return (
                    f"The {self.query.effect} are seen only at their own level of {treatment}. At the other, assume "
                    "the worst for them, and then the best."
                )
            case _:
                return (
                    f"Each person is seen at one level of {treatment}. At any other, assume the worst, then the best."
                )

    @property
    def standing(self) -> str:
        sharp = "sharp: the diagram and the data allow every value between them."
        if self.sharp and self.method == "Balke and Pearl’s bounds":
            return f"If {self.query.do[0]} and {self.query.outcomes[0]} each have two levels, they are {sharp}"
        if self.sharp:
            return f"They are {sharp}"
        return "They hold in every model of the diagram. Narrower ones may exist."

    def labelled(self, vocabulary: Vocabulary) -> Bounds:
        """For its sentences alone."""
        labels = vocabulary.labelled
        return structs.replace(
            self, query=self.query.with_names(labels), groups=labels(self.groups), within=labels(self.within)
        )

    def __str__(self) -> str:
        return f"{self.method}. {self.idea} {self.standing}"


class Wald(Readable, Struct, frozen=True):
    """The ratio of the `instrument`'s associations with the outcome and the treatment, in `dataset`.

    It is `causal` if nothing but its own effect ties it to the treatment.
    """

    query: Query
    dataset: int
    instrument: str
    within: Names
    causal: bool
    method: ClassVar[str] = "The Wald ratio"

    @property
    def formula(self) -> str:
        name, (treatment,), (outcome,) = self.instrument, self.query.do, self.query.outcomes
        within = f", both pooled within levels of {few(self.within)}" if self.within else ""
        return f"The change in {outcome} with {name}, divided by the change in {treatment} with {name}{within}."

    @property
    def assumption(self) -> str:
        name, (treatment,) = self.instrument, self.query.do
        constant = f"If {treatment} has the same effect on everyone, the ratio is that effect."
        if not self.causal:
            return f"{constant} The diagram can’t say whether it has."
        average = "a weighted average of the effects" if self.within else "the average effect"
        asked = f", so it needn’t be the effect on the {self.query.effect}" if self.query.among_treated else ""
        return (
            f"{constant} If instead {name} moves everyone’s {treatment} the same way or not at all (monotonicity), it "
            f"is {average} among those whom it moves, the compliers, and says nothing of the others{asked}. The "
            "diagram can’t say whether either holds."
        )

    def labelled(self, vocabulary: Vocabulary) -> Wald:
        """For its sentences alone."""
        query, within = self.query.with_names(vocabulary.labelled), vocabulary.labelled(self.within)
        return structs.replace(self, query=query, within=within, instrument=vocabulary.label(self.instrument))

    def __str__(self) -> str:
        return f"{self.method}. {self.formula} {self.assumption}"
