"""What is marked against, and what comes of it."""

from __future__ import annotations

from msgspec import Struct

from causal_core.annotations import Claim, Task
from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formula.tree import Formula
from causal_core.planning.costs import Costs
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary


class ExerciseProblem(Struct, frozen=True):
    """All of an exercise that affects a mark, so it serves as a cache key."""

    task: Task
    study: Study
    costs: Costs
    claim: Claim
    key: tuple[Link, ...]
    vocabulary: Vocabulary

    @classmethod
    def of(cls, exercise: Document) -> ExerciseProblem:
        lesson = exercise.lesson
        if lesson.task is None:
            raise StudyError("This study is no exercise.")
        exercise.study.require_familiar()
        claim, labels = lesson.claim or Claim(), exercise.vocabulary.labels_only
        return cls(lesson.task, exercise.study, Costs.of(exercise), claim, lesson.key, labels)


class Mark(Struct, frozen=True):
    """`right` is None where the product can't tell. `nodes` and `links` show the `reason` on the diagram."""

    right: bool | None
    reason: str
    mistakes: tuple[str, ...] = ()
    """Short, and worded alike for all who make them, so that a class's can be counted."""
    details: tuple[str, ...] = ()
    formula: Formula | None = None
    nodes: Names = ()
    links: tuple[Link, ...] = ()
    hinted: bool = False
