"""The errors that bad input raises. Each message names the cause and is fit to show to a user."""

from types import UnionType


class StudyError(ValueError):
    """A study, or the text that should hold one, makes no sense."""


class NotCoveredError(StudyError):
    """An analysis declines a study, whose kind of question or of dataset it doesn't know."""


class CycleError(StudyError):
    """The arrows run in a circle through `cycle`, whose first node is repeated at its end."""

    def __init__(self, cycle: tuple[str, ...]) -> None:
        super().__init__(cycle)
        self.cycle = cycle

    def __str__(self) -> str:
        advice = " For a hidden common cause, use a bidirected arc." if len(self.cycle) == 3 else ""
        return f"The arrows form a cycle: {' → '.join(self.cycle)}. No variable can cause itself.{advice}"


def require_type(value: object, kind: type | UnionType, wanted: str, advice: str = "") -> None:
    """For what a caller in Python hands over, which would otherwise fail far from the slip."""
    if not isinstance(value, kind):
        raise TypeError(f"Expected {wanted}, not {type(value).__name__}. {advice}".rstrip())
