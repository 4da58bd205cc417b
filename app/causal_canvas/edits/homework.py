"""Answering exercises, and making, working through and marking a problem set."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar

from msgspec import structs

from causal_canvas.edits import Edit
from causal_core.annotations import MAX_ATTEMPTS, MAX_STUDENTS, Attempt, Submission
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.files import text_of
from causal_core.formats.study_file import from_json
from causal_core.limits import require_at_most
from causal_core.teaching.problem_sets import for_students, read_answers, state_of, turned_to, with_exercise
from causal_core.words import MOST_NAMES, counted


class Commit(Edit, frozen=True):
    """With `amend`, the attempt takes the last one's place, as a derivation does while it grows."""

    attempt: Attempt
    amend: bool = False

    def apply(self, document: Document) -> Document:
        earlier = document.lesson.attempts
        if self.amend or earlier[-1:] == (self.attempt,):
            earlier = earlier[:-1]
        attempts = (*earlier[: MAX_ATTEMPTS - 1], self.attempt)
        return replace(document, lesson=structs.replace(document.lesson, attempts=attempts))

    def is_final(self, after: Document) -> bool:
        """In a problem set, the lecturer is told of every try."""
        return after.problem_set is not None


class _OnASet(Edit, frozen=True):
    spells_out_cards: ClassVar = True


class TurnTo(_OnASet, frozen=True):
    at: int | None = None

    def apply(self, document: Document) -> Document:
        return turned_to(document, self.at)


class SetStudent(_OnASet, frozen=True):
    name: str = ""

    def apply(self, document: Document) -> Document:
        return _with_state(document, student=self.name)


class StartAgain(_OnASet, frozen=True):
    """For the next student at a shared computer."""

    def apply(self, document: Document) -> Document:
        return for_students(document)


class AddExercise(_OnASet, frozen=True):
    exercise: dict[str, Any]

    def apply(self, document: Document) -> Document:
        state_of(document)
        return with_exercise(document, from_json(self.exercise))


class MoveExercise(_OnASet, frozen=True):
    """With no place `to`, it is removed."""

    id: str
    to: int | None = None

    def apply(self, document: Document) -> Document:
        others = [exercise for exercise in document.exercises if exercise.lesson.id != self.id]
        if self.to is not None:
            others[self.to : self.to] = [exercise for exercise in document.exercises if exercise.lesson.id == self.id]
        return replace(document, exercises=tuple(others))


class HandIn(_OnASet, frozen=True):
    """Takes in files of answers, each a name and its bytes. A student's later file of one name replaces the earlier."""

    contents: tuple[tuple[str, bytes], ...]

    def apply(self, document: Document) -> Document:
        if document.problem_set is None:
            raise StudyError("These are answers to a problem set. Open that set first, and then drop them on it.")
        read, refusals = self._read(document)
        if not read:
            raise StudyError(" ".join(refusals))
        handed_in = {(one.file, one.student): one for one in (*document.problem_set.handed_in, *read)}
        require_at_most(len(handed_in), MAX_STUDENTS, "files of answers")
        return _with_state(turned_to(document, None), handed_in=tuple(handed_in.values()))

    def side_effects(self, before: Document, after: Document) -> list[str]:  # noqa: ARG002
        return self._read(before)[1]

    def _read(self, document: Document) -> tuple[list[Submission], list[str]]:
        read, refusals = [], []
        for name, content in self.contents:
            try:
                read.append(read_answers(document, name, text_of(content)))
            except StudyError as error:
                refusals.append(f"“{name}” wasn’t marked. {error}")
        if len(refusals) > MOST_NAMES:
            refusals[MOST_NAMES:] = [f"Left out too: {counted(len(refusals) - MOST_NAMES, 'more file')}."]
        return read, refusals


class ClearMarks(_OnASet, frozen=True):
    def apply(self, document: Document) -> Document:
        return _with_state(document, handed_in=())


def _with_state(document: Document, **fields: object) -> Document:
    return replace(document, problem_set=structs.replace(state_of(document), **fields))
