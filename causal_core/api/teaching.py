"""Exercises, problem sets and their marks."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from causal_core.annotations import Practice, Task, Topic
from causal_core.api.arguments import Subject, as_document, asked, require_option, require_origin
from causal_core.diagram import require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats import files

if TYPE_CHECKING:
    from causal_core.teaching.gradebook import Row
    from causal_core.teaching.worksheet import Worksheet


def practice_exercise(topic: Topic = "confounding", level: int = 1, seed: int = 1) -> Document:
    """A generated exercise on "confounding", "selection", "transport" or "separation", at level 1, 2 or 3.

    >>> practice_exercise("selection", level=2, seed=5).lesson.task
    'block'
    """
    from causal_core.teaching.practice import practice_exercise

    require_option(topic, get_args(Topic))
    require_option(level, (1, 2, 3))
    return practice_exercise(Practice(topic, level, seed))


def derive_by_hand(subject: Subject, moves: Iterable[tuple[int, str, str]] = ()) -> Worksheet:
    """The `formula` that some moves make of the question, whether it is `finished`, and a `hint()` for the next.

    A move is a term's position, counting from 0, a kind, and the node or population that it concerns. The kinds are
    "rule_1", "rule_2", "rule_3", "condition", "sum_out", "chain", "ratio" and "population". The first move that the
    diagram doesn't allow ends them, and is `refused`.

    >>> document = parse("Age -> X -> Y; Age -> Y; treatment: X; outcome: Y")
    >>> derive_by_hand(document, [(0, "condition", "Age"), (0, "rule_2", "X"), (1, "rule_3", "X")]).finished
    True
    >>> print(derive_by_hand(document, [(0, "rule_2", "X")]).refused.check.path)
    Y ← Age → X

    Source: Pearl (1995).
    """
    from causal_core.teaching.moves import Kind, StudentMove
    from causal_core.teaching.worksheet import Worksheet

    made = []
    for position, kind, name in moves:
        require_option(kind, get_args(Kind))
        made.append(StudentMove(position, cast("Kind", kind), name))
    sheet = Worksheet.after(asked(subject), made)
    if not sheet.refused and (done := len(sheet.lines)) < len(made):
        raise StudyError(f"Move {done + 1} can’t be made on {sheet.formula}.")
    return sheet


def exercise(subject: Subject, task: Task, instructions: str = "", title: str = "") -> Document:
    """The study as an exercise, without what would give its answer away.

    The task is "block", "recoverable", "collect", "derive", "independent", "paths" or "draw".

    >>> exercise(parse("X -> Y"), "draw", "X affects Y.").diagram.arrows
    ()
    """
    from causal_core.teaching.setting import ABOUT_A_CLAIM, TASKS, as_exercise, task_of

    require_known([task], TASKS, "The call", "one of the tasks")
    made = as_exercise(as_document(subject), task, instructions, title)
    if task in ABOUT_A_CLAIM and not as_document(subject).query.do:
        raise StudyError(f"The task “{task}” is about a treatment and an outcome, and the study needs both.")
    if task_of(made) is None:
        raise StudyError(f"The task “{task}” needs a question, and “block” and “derive” one about a total effect.")
    return made


def problem_set(title: str, exercises: Document | Iterable[Document]) -> Document:
    """The exercises as one document for students. Hand it out with `share_link` or `export`, and keep it to mark by.

    >>> len(problem_set("Week 1", [practice_exercise(seed=seed) for seed in (1, 2)]).exercises)
    2
    """
    from causal_core.teaching import problem_sets

    exercises = (exercises,) if isinstance(exercises, Document) else tuple(map(as_document, exercises))
    if any(each.lesson.task is None for each in exercises):
        raise StudyError("A problem set holds exercises. Make one of each study with exercise().")
    return problem_sets.for_students(problem_sets.problem_set(title, exercises))


def mark_answers(problem_set: Document, paths: str | Path | Iterable[str | Path]) -> tuple[Row, ...]:
    """A row for each file of answers to a problem set: its `student`, their `grades`, and the `totals`.

    >>> mark_answers(parse("X -> Y"), "ada.json")
    Traceback (most recent call last):
    causal_core.errors.StudyError: This is no problem set. Download the set’s file from its page in the editor.
    """
    from causal_core.teaching.gradebook import gradebook, problems_of
    from causal_core.teaching.problem_sets import read_answers

    if not as_document(problem_set).exercises:
        raise StudyError("This is no problem set. Download the set’s file from its page in the editor.")
    submissions = []
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        with files.naming(str(path)):
            submissions.append(read_answers(problem_set, path.name, files.text_in(path)))
    problems = problems_of(problem_set)
    return tuple(row.with_origin(problems) for row in gradebook(problems, submissions))


def marks_table(problem_set: Document, rows: Iterable[Row]) -> str:
    """The rows of `mark_answers` as CSV for a spreadsheet, with the commonest mistakes at each exercise below them.

    >>> marks_table(problem_set("Week 1", practice_exercise()), []).endswith("Right,Right at once\\r\\n")
    True
    """
    from causal_core.teaching.gradebook import gradebook_csv, problems_of

    rows, problems = tuple(rows), problems_of(problem_set)
    for row in rows:
        require_origin(row, problems, "These marks are for another problem set. Mark the answers again.")
    return gradebook_csv(problem_set, rows)
