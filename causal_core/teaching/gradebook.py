"""A class's marks: a table of students by exercises, and the commonest mistakes."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from causal_core.annotations import Attempt, Submission
from causal_core.document import Document
from causal_core.formats.spreadsheets import UTF8_MARK, as_text
from causal_core.origins import Traceable
from causal_core.teaching.marks import ExerciseProblem, Mark, mark
from causal_core.teaching.setting import NEUTRAL_TITLE, TASKS
from causal_core.words import folded

_MOST_MISTAKES = 3


class Grade(Struct, frozen=True):
    """How a student did at one exercise. What they tried after getting it right doesn't count."""

    outcome: Literal["right", "wrong", "unmarked", "no answer"]
    tries: int = 0
    hinted: bool = False
    mistakes: tuple[str, ...] = ()

    @property
    def at_once(self) -> bool:
        return self.outcome == "right" and self.tries == 1 and not self.hinted

    def __str__(self) -> str:
        if self.outcome != "right":
            return self.outcome
        return "right" + f" on try {self.tries}" * (self.tries > 1) + " with hints" * self.hinted


class Row(Traceable, frozen=True):
    student: str
    file: str
    grades: tuple[Grade, ...]

    @property
    def totals(self) -> tuple[int, int]:
        """How many are right, and how many were right at once."""
        return sum(grade.outcome == "right" for grade in self.grades), sum(grade.at_once for grade in self.grades)


def grade(
    problem: ExerciseProblem, attempts: Sequence[Attempt], marker: Callable[[ExerciseProblem, Attempt], Mark] = mark
) -> Grade:
    mistakes: dict[str, None] = {}
    unmarked = False
    for tries, attempt in enumerate(attempts, start=1):
        found = marker(problem, attempt)
        if found.right:
            return Grade("right", tries, found.hinted, tuple(mistakes))
        unmarked |= found.right is None
        mistakes |= dict.fromkeys(found.mistakes)
    outcome: Literal["wrong", "unmarked"] = "unmarked" if unmarked else "wrong"
    return Grade(outcome, len(attempts), mistakes=tuple(mistakes)) if attempts else Grade("no answer")


def problems_of(document: Document) -> tuple[tuple[str, ExerciseProblem], ...]:
    """Each exercise of a set, with its identity."""
    return tuple((exercise.lesson.id, ExerciseProblem.of(exercise)) for exercise in document.exercises)


def gradebook(problems: Sequence[tuple[str, ExerciseProblem]], submissions: Sequence[Submission]) -> tuple[Row, ...]:
    """A row for each file, in the order of the students' names."""
    marker = cache(mark)  # Most of a class gives the same few answers.
    rows = (
        Row(one.student, one.file, tuple(grade(problem, attempts.get(key, ()), marker) for key, problem in problems))
        for one in submissions
        for attempts in [dict(one.attempts)]
    )
    return tuple(sorted(rows, key=lambda row: (folded(row.student), row.file)))


def commonest_mistakes(rows: Sequence[Row], position: int) -> list[tuple[str, int]]:
    """Each with the number of students who made it at that exercise."""
    counts = Counter(mistake for row in rows for mistake in row.grades[position].mistakes)
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:_MOST_MISTAKES]


def exercise_name(number: int, exercise: Document) -> str:
    task = exercise.lesson.task
    return f"{number}. {TASKS[task] if task and exercise.title in ('', NEUTRAL_TITLE) else exercise.title}"


def gradebook_csv(document: Document, rows: Sequence[Row]) -> str:
    names = [exercise_name(number, exercise) for number, exercise in enumerate(document.exercises, start=1)]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["Student", "File", *names, "Right", "Right at once"])
    table.writerows([as_text(row.student), as_text(row.file), *map(str, row.grades), *row.totals] for row in rows)
    columns = [commonest_mistakes(rows, position) for position in range(len(names))]
    for rank in range(max(map(len, columns), default=0)):
        cells = ("{} ({})".format(*column[rank]) if rank < len(column) else "" for column in columns)
        table.writerow([f"Common mistake {rank + 1}", "", *cells, "", ""])
    return UTF8_MARK + text.getvalue()
