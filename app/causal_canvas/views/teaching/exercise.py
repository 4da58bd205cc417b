"""An exercise: the task, the student's answer, and once they commit to it, its marking."""

from __future__ import annotations

import htpy as h
from msgspec import structs

from causal_canvas.edits.practice import ReplaceExercise
from causal_canvas.requests.teaching import ExploreExercise
from causal_canvas.views.context import Context, View
from causal_canvas.views.html import act, button
from causal_canvas.views.teaching.sets import student
from causal_canvas.views.teaching.tasks import blocking, collecting, deriving, drawing, latest, recoverable, separating
from causal_core.annotations import Practice, Task
from causal_core.formats.study_file import to_study_file
from causal_core.teaching.practice import practice_exercise
from causal_core.teaching.setting import TASKS

SELF_STUDY = "This is for self-study, not a secure exam: anyone with the exercise can open it and see the answer."

_PROMPTS: dict[Task, str] = {
    "block": "Which variables should be adjusted for, so that these data give the effect? Any right set counts.",
    "recoverable": "Do these data answer the question, with no assumption beyond the diagram?",
    "collect": "These data aren’t enough. What would you collect to answer the question? Cheaper is better.",
    "derive": "Turn the question into a formula that these data can supply.",
    "independent": "Does the diagram imply that they are independent, given the variables in frames?",
    "paths": "Choose each path that is open, given the variables in frames.",
    "draw": "Drag from a variable’s rim to draw an arrow. The Arc tool is for a common cause that isn’t shown.",
}
_VIEWS: dict[Task, View] = {
    "block": blocking.render,
    "recoverable": recoverable.render,
    "collect": collecting.render,
    "derive": deriving.render,
    "independent": separating.independent,
    "paths": separating.open_paths,
    "draw": drawing.render,
}


def heading(context: Context, task: Task) -> h.Node:
    # `data-verdict` is `none`, since an exercise shows no live verdict.
    text = context.document.lesson.text
    return h.div(".stack")[
        context.document.problem_set is not None and student.steps(context),
        h.div(".card.verdict.stack.task", {"data-verdict": "none", "data-answer": "none"})[
            h.h2[TASKS[task]], text and h.p(dir="auto")[text], h.p(".muted")[_PROMPTS[task]]
        ],
    ]


def render(context: Context, task: Task) -> h.Node:
    footer = student.onward(context) if context.document.problem_set else _alone(context)
    return h.div(".stack.exercise")[_VIEWS[task](context), h.footer(".stack")[footer]]


def shows_paths(context: Context, task: Task) -> bool:
    """The highlights would give the answer away, so they wait until the student has committed to one."""
    return {"block": blocking.committed, "recoverable": latest}.get(task, lambda _: None)(context) is not None


def _alone(context: Context) -> h.Node:
    practice = context.document.lesson.practice
    return [
        h.div(".row.spread")[
            button("Open with the answers showing", act(ExploreExercise()), kind="link"),
            practice is not None and _next(context, practice),
        ],
        h.p(".muted")[SELF_STUDY],
    ]


def _next(context: Context, practice: Practice) -> h.Node:
    made = context.analyses.value(_study_file, structs.replace(practice, seed=practice.seed + 1)).value
    return button("Next exercise", act(ReplaceExercise(made)) if made else {"disabled": True})


def _study_file(practice: Practice) -> str:
    return to_study_file(practice_exercise(practice))
