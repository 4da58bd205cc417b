"""Problem sets: a document that holds several exercises, and the file in which a student hands in their answers."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b

import msgspec
from msgspec import Struct, structs

from causal_core.annotations import MAX_EXERCISES, Attempts, ProblemSet, Submission
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.study_file import to_study_file
from causal_core.limits import require_at_most

HOMEWORK = (
    "This is homework, and no secure exam: the answers can be worked out from the set itself, and a file of answers "
    "can be edited or copied."
)


class _AnswersFile(Struct):
    answers_to: str
    student: str
    attempts: dict[str, Attempts]


def problem_set(title: str, exercises: Iterable[Document] = ()) -> Document:
    """The lecturer's copy."""
    document = Document(title=title, problem_set=ProblemSet())
    for exercise in exercises:
        document = with_exercise(document, exercise)
    return document


def with_exercise(document: Document, exercise: Document) -> Document:
    lesson = structs.replace(exercise.lesson, id=exercise.lesson.id or _digest(to_study_file(exercise)))
    if any(other.lesson.id == lesson.id for other in document.exercises):
        raise StudyError("The problem set has that exercise already.")
    require_at_most(len(document.exercises) + 1, MAX_EXERCISES, "exercises in the set")
    return replace(document, exercises=(*document.exercises, replace(exercise, lesson=lesson)))


def for_students(document: Document) -> Document:
    """The same for every student, and with no one's answers in it."""
    exercises = tuple(map(_unanswered, document.exercises))
    identity = _digest(repr((document.title, [exercise.lesson.id for exercise in exercises])))
    return Document(title=document.title, problem_set=ProblemSet(identity), exercises=exercises)


def with_work(document: Document) -> tuple[Document, ...]:
    """The exercises, with the work on the one that is open."""
    exercises, at = list(document.exercises), state_of(document).at
    if at is not None:
        exercises[at] = replace(document, title=exercises[at].title, problem_set=None, exercises=())
    return tuple(exercises)


def turned_to(document: Document, at: int | None) -> Document:
    """The set, open at an exercise, or else at its list of them."""
    exercises, state = with_work(document), structs.replace(state_of(document), at=at)
    if at is not None and at not in range(len(exercises)):
        raise StudyError("The problem set has no such exercise.")
    page = Document() if at is None else exercises[at]
    return replace(page, title=document.title, problem_set=state, exercises=exercises)


def state_of(document: Document) -> ProblemSet:
    if document.problem_set is None:
        raise StudyError("This study is no problem set.")
    return document.problem_set


def answers_file(document: Document) -> str:
    """It holds no marks, since they are worked out afresh. It is ASCII, so that saving it again spoils no name."""
    attempts = {exercise.lesson.id: exercise.lesson.attempts for exercise in with_work(document)}
    file = _AnswersFile(document.title, state_of(document).student.strip(), attempts)
    return json.dumps(msgspec.to_builtins(file)) + "\n"


def read_answers(document: Document, filename: str, text: str) -> Submission:
    """Only the attempts at this set's exercises are kept."""
    try:
        file = msgspec.json.decode(text.removeprefix("\ufeff"), type=_AnswersFile)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise StudyError("It isn’t a file of answers, as “Download my answers” saves one.") from None
    known = [key for exercise in document.exercises if (key := exercise.lesson.id) in file.attempts]
    if not known:
        raise StudyError(f"It answers another problem set, “{file.answers_to[:200]}”.")
    return Submission(filename, " ".join(file.student.split())[:200], tuple((key, file.attempts[key]) for key in known))


def _unanswered(exercise: Document) -> Document:
    lesson = structs.replace(exercise.lesson, attempts=())
    if lesson.task != "draw":
        return replace(exercise, lesson=lesson, conditioned=())
    populations = tuple((population, ()) for population in exercise.diagram.differences)
    diagram = replace(exercise.diagram, arrows=(), arcs=(), populations=populations)
    return replace(exercise, diagram=diagram, lesson=lesson, conditioned=(), link_details={})


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()
