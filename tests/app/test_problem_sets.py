"""A problem set from the lecturer to the students and back."""

import csv
import io
import json

import pytest

from causal_canvas.cli import main
from causal_canvas.edits import Edit
from causal_canvas.edits.homework import AddExercise, Commit, HandIn, MoveExercise, SetStudent, StartAgain, TurnTo
from causal_canvas.edits.links import Connect
from causal_canvas.edits.released import upgraded
from causal_canvas.edits.roles import SetRole
from causal_canvas.examples import example
from causal_canvas.messages import decode
from causal_canvas.requests.teaching import DownloadAnswers, DownloadMarks, DownloadSet
from causal_canvas.views.frame import render
from causal_core import StudyError, from_json, to_json
from causal_core.annotations import Attempt
from causal_core.diagram import Link
from causal_core.teaching.problem_sets import for_students, problem_set
from causal_core.teaching.setting import TASKS, as_exercise
from tests.support.analyses import AtOnce

SIMPSON = example("simpson")
SET = problem_set("Week 1", [as_exercise(SIMPSON, task, "A story") for task in ("block", "recoverable", "draw")])
STONE_SIZE = Attempt(names=("Stone size",))


def after(document, *edits):
    for edit in edits:
        document = from_json(to_json(edit.apply(document)))
    return document


def answers(name, *edits):
    file = DownloadAnswers().respond(after(for_students(SET), SetStudent(name), *edits))
    return file.filename, file.text.encode()


ADA = answers("Ada", TurnTo(0), Commit(STONE_SIZE), TurnTo(1), Commit(Attempt(yes=True)))
BO = answers("Bo", TurnTo(0), Commit(Attempt()), Commit(STONE_SIZE), TurnTo(1), Commit(Attempt(yes=False)))


def table(text):
    return [[row[0], *row[2:]] for row in csv.reader(io.StringIO(text))][1:]


MARKS = [
    ["Ada", "right", "right", "no answer", "2", "2"],
    ["Bo", "right on try 2", "wrong", "no answer", "1", "0"],
    ["Common mistake 1", "Adjusted for nothing (1)", "Said that it can’t be answered (1)", "", "", ""],
]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_page_reads_answers_however_they_were_saved(encoding):
    name, content = answers("Zoé Lefèvre", TurnTo(0), Commit(STONE_SIZE))
    marked = after(SET, HandIn(((name, content.decode().encode(encoding)),)))
    assert table(DownloadMarks().respond(marked).text)[0][:2] == ["Zoé Lefèvre", "right"]


def test_answers_that_a_browser_stored_as_text_are_still_handed_in():
    stored = {"kind": "hand_in", "files": [[ADA[0], ADA[1].decode()]]}
    assert decode(Edit, upgraded(stored, SET)) == HandIn((ADA,))


def test_the_page_and_the_command_give_the_same_marks(tmp_path, capsys):
    assert table(DownloadMarks().respond(after(SET, HandIn((BO, ADA)), HandIn((ADA,)))).text) == MARKS

    (tmp_path / "set.json").write_text(DownloadSet().respond(SET).text, encoding="utf-8")
    (tmp_path / "Bo_123").mkdir()
    (tmp_path / "Bo_123" / BO[0]).write_text(BO[1].decode(), encoding="utf-8-sig")
    (tmp_path / ADA[0]).write_text(ADA[1].decode(), encoding="utf-16")
    (tmp_path / "essay.pdf").write_bytes(b"%PDF\xff\xfe")
    assert main(["mark", str(tmp_path / "set.json"), str(tmp_path)]) == 0
    printed = capsys.readouterr()
    assert table(printed.out) == MARKS
    assert printed.err.count("wasn’t marked") == printed.err.count("essay.pdf") == 1


def test_answers_follow_their_exercises_when_the_set_is_changed():
    first, _, last = (exercise.lesson.id for exercise in SET.exercises)
    changed = after(SET, MoveExercise(first, 1), MoveExercise(last), HandIn((BO,)))
    assert table(DownloadMarks().respond(changed).text)[0] == ["Bo", "wrong", "right on try 2", "1", "0"]


def test_work_on_an_exercise_is_kept_while_another_is_open_and_cleared_for_the_next_student():
    link = Link.arrow("Stone size", "Open surgery")
    worked = after(for_students(SET), SetStudent("Ada"), TurnTo(2), Connect(link), TurnTo(0), Commit(STONE_SIZE))
    assert after(worked, TurnTo(2)).diagram.links == (link,)
    assert after(worked, TurnTo(None), TurnTo(0)).lesson.attempts == (STONE_SIZE,)
    assert to_json(after(worked, StartAgain())) == to_json(for_students(SET))


def test_what_students_get_holds_no_ones_answers():
    marked = after(SET, HandIn((ADA,)))
    assert "Ada" not in DownloadSet().respond(marked).text
    assert "Ada" not in render(marked, {"OpenDialog": {"dialog": "share"}}, AtOnce())["dialog"]


@pytest.mark.parametrize(
    ("document", "edit", "message"),
    [
        (SIMPSON, HandIn((ADA,)), "Open that set first"),
        (
            problem_set("Other", [as_exercise(example("napkin"), "block")]),
            HandIn((ADA,)),
            "another problem set, “Week 1”",
        ),
        (SET, HandIn((("cut.json", ADA[1][:50]),)), "“cut.json” wasn’t marked"),
        (SET, AddExercise(to_json(SET.exercises[0])), "has that exercise already"),
        (SET, TurnTo(3), "no such exercise"),
        (as_exercise(SIMPSON, "independent"), SetRole("Stone size", "conditioned"), "says what is given"),
    ],
)
def test_a_slip_is_refused_with_its_cause(document, edit, message):
    with pytest.raises(StudyError, match=message):
        edit.apply(document)


def test_answers_need_a_name_and_marking_needs_a_set(tmp_path, capsys):
    with pytest.raises(StudyError, match="Type your name"):
        DownloadAnswers().respond(for_students(SET))
    (tmp_path / "study.json").write_text(json.dumps(to_json(SIMPSON)), encoding="utf-8")
    assert main(["mark", str(tmp_path / "study.json"), str(tmp_path)]) == 2
    assert "is no problem set" in capsys.readouterr().err


@pytest.mark.parametrize("task", TASKS)
def test_each_task_can_be_set_shown_and_marked(task):
    study = example("hidden-confounder" if task == "collect" else "simpson")
    view = {"OpenDialog": {"dialog": "share"}, "Setting": {"task": task}, "ExerciseText": {"text": "A story"}}
    assert "Link to the exercise" in render(study, view, AtOnce())["dialog"]
    opened = after(for_students(problem_set("Set", [as_exercise(study, task)])), TurnTo(0))
    before, tried = (render(document, {}, AtOnce()) for document in (opened, after(opened, Commit(Attempt()))))
    assert TASKS[task] in before["verdict"]
    assert "To do" in before["verdict"]
    assert "To do" not in tried["verdict"]
    assert not any("path" in link for link in before["scene"]["links"])
    assert before["page"]["locked"] == (task != "draw")
