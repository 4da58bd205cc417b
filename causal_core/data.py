"""What is asked, and what is at hand to answer it."""

from msgspec import Struct

from causal_core.diagram import Names


class Dataset(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """P(measured | do, given, selected = 1) in a population (None is the target), at every level of do and given.

    A dataset that is switched off keeps its place in the study, because formulas refer to datasets by position.
    """

    measured: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()
    population: str | None = None
    enabled: bool = True

    @property
    def covered(self) -> Names:
        """Every variable whose value is known for each unit."""
        return (*self.measured, *self.do, *self.given)


class Query(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """P(outcomes | do, given) in the target population, or among those `selected` only."""

    outcomes: Names
    do: Names = ()
    given: Names = ()
    selected: Names = ()

    @property
    def variables(self) -> Names:
        return (*self.outcomes, *self.do, *self.given)
