"""The Share dialog: a link to the study, or to an exercise made from it."""

from __future__ import annotations

import htpy as h
import msgspec

from causal_canvas.requests.teaching import DownloadSet, SetExercise, Use
from causal_canvas.views import embed
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.drafts import Draft
from causal_canvas.views.html import act, bind, button, field, section, toggle, working
from causal_canvas.views.paths.parts import Slots, slot_row
from causal_canvas.views.teaching.exercise import SELF_STUDY
from causal_core.annotations import Claim, Task
from causal_core.answer import Verdict
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formats.study_file import to_json
from causal_core.teaching.problem_sets import HOMEWORK, for_students
from causal_core.teaching.setting import (
    ABOUT_A_CLAIM,
    ABOUT_THE_DIAGRAM,
    MOST_PATHS,
    NEUTRAL_TITLE,
    TASKS,
    as_exercise,
    offered_paths,
    usual_claim,
)

_SLOTS = {"left": "Between", "right": "And", "given": "Given"}
_USES: dict[Use, str] = {
    "try": "Try it as a student",
    "download": "Download as a file",
    "add": "Add to my problem set",
    "new set": "Start a new set with it",
}
_LOCAL = (
    "This editor runs on your computer only. Others can paste the link on the canvas of their own Causal Canvas. "
    "To let a class connect to yours, start it with “causal-canvas serve --room”. "
    "If your course has a Causal Canvas site, add “--site” and its address, and links will open for anyone."
)


class Setting(ViewState, frozen=True):
    """The exercise that the teacher is setting."""

    task: Task | None = None


class ExerciseTitle(Draft, frozen=True):
    text: str = ""


class ExerciseText(Draft, frozen=True):
    text: str = ""


class ExerciseClaim(Slots, frozen=True):
    """Until it is `shown`, the study's question and conditioned set stand for it."""

    left: Names = ()
    right: Names = ()
    given: Names = ()


def render(context: Context) -> h.Node:
    if context.document.problem_set:
        return _problem_set(context.document)
    setting = context.state(Setting)
    tasks = [toggle(name, task == setting.task, Setting(task), kind="chip") for task, name in TASKS.items()]
    return [
        section(
            "A link to this study",
            h.p(".muted")["The whole study is inside the link, so no server stores it. Readers get their own copy."],
            _link("Link to the study", None),
            h.p(".muted", {"data-if-local": True}, hidden=True)[_LOCAL],
        ),
        section(
            "Embed it in a page",
            h.p(".muted")["The diagram and its verdict, for a course page or slides. Readers click to condition."],
            _embed_code(context),
        ),
        section(
            "Set it as an exercise",
            h.div(".chips", {"role": "group", "aria-label": "Task"})[tasks],
            setting.task and _exercise(context, setting.task),
            h.p(".muted")[SELF_STUDY],
        ),
    ]


def _problem_set(document: Document) -> h.Node:
    return section(
        "A link to this problem set",
        h.p(".muted")["Every exercise is inside the link, and no one’s answers or marks are."],
        _link("Link to the problem set", for_students(document)),
        h.p(".muted", {"data-if-local": True}, hidden=True)[_LOCAL],
        h.div(".row")[button("Download as a file", act(DownloadSet()))],
        h.p(".muted")[HOMEWORK],
    )


def _exercise(context: Context, task: Task) -> h.Node:
    if task in ABOUT_A_CLAIM:
        chooser, claim = _claim(context)
        return [chooser, _claim_fault(context, task, claim) or _form(context, task, claim)]
    if task not in ("block", *ABOUT_THE_DIAGRAM) and context.study.has_question and context.progress.working:
        return working("Checking that the exercise has an answer…")
    fault = _fault(context, task)
    return h.p(".card.warn")[fault] if fault else _form(context, task, None)


def _form(context: Context, task: Task, claim: Claim | None) -> h.Node:
    title, text = context.state(ExerciseTitle).text, context.state(ExerciseText).text
    titled = h.input(
        bind(ExerciseTitle(), "text", live=True), value=title, placeholder=NEUTRAL_TITLE, maxlength=200, dir="auto"
    )
    fields = [
        field("Title that students see", titled),
        field(
            "The story" if task == "draw" else "What students read (optional)",
            h.textarea(bind(ExerciseText(), "text", live=True), rows=3, maxlength=2000, dir="auto")[text],
        ),
    ]
    if task == "draw" and not text.strip():
        return [fields, h.p(".muted")["Tell the story. Students get the variables, and draw the links."]]
    return [
        fields,
        _link("Link to the exercise", as_exercise(context.document, task, text, title, claim)),
        h.div(".row")[[button(label, act(SetExercise(use, task, text, title, claim))) for use, label in _USES.items()]],
    ]


def _claim(context: Context) -> tuple[h.Node, Claim]:
    state, nodes = context.state(ExerciseClaim), context.document.diagram.order
    if not state.shown:
        usual = usual_claim(context.document)
        state = ExerciseClaim(shown=True, left=usual.left, right=usual.right, given=usual.given)
    state = state.settled(dict.fromkeys(_SLOTS, nodes))
    chooser = h.div(".card.stack")[[slot_row(context, state, slot, label, nodes) for slot, label in _SLOTS.items()]]
    return chooser, Claim(state.left, state.right, state.given)


def _claim_fault(context: Context, task: Task, claim: Claim) -> h.Node:
    if not (claim.left and claim.right):
        return h.p(".card.warn")["Choose at least one variable for each side."]
    if task != "paths":
        return None
    found = context.analyses.value(offered_paths, context.study.diagram, claim)
    if found.value is None:
        return working() if found.working else h.p(".card.warn")[found.problem]
    if len(found.value) > MOST_PATHS:
        return h.p(".card.warn")[f"More than {MOST_PATHS} paths join them, too many to ask about. Choose others."]
    return not found.value and h.p(".card.warn")["No path joins them, so there is nothing to ask."]


def _fault(context: Context, task: Task) -> str:
    if task == "draw":
        return "" if context.study.diagram.links else "Draw the story’s diagram first."
    if not context.study.has_question:
        return "This task needs a question. Choose an outcome first."
    if task in ("block", "derive") and not context.study.within():
        return "This task is for a total effect, from datasets with no missing values."
    if task == "block":
        return "" if context.study.query.do else "A blocking set needs a treatment. Choose one first."
    verdict = context.answer.verdict if context.answer else Verdict.UNDECIDED
    if task == "collect" and context.formula is not None:
        return "These data already answer the question, so there is nothing to collect. Switch a dataset off first."
    if task == "derive" and verdict != Verdict.DERIVABLE:
        return "No formula is known for this question, so there is nothing to derive."
    if task == "recoverable" and verdict == Verdict.UNDECIDED:
        return "The verdict is undecided, so an answer couldn’t be marked."
    return ""


def _embed_code(context: Context) -> h.Node:
    if embed.is_working(context):
        return working("Waiting for the verdict…")
    shown = msgspec.json.encode(embed.frame(context), enc_hook=str).decode()
    return h.div(".row.spread.link-row")[
        h.input({"aria-label": "Embed code", "data-link": "", "data-embed": shown, "data-keep": True}, readonly=True),
        button("Copy embed code", act("copy_link"), {"data-copied": "Embed code copied."}),
    ]


def _link(label: str, document: Document | None) -> h.Node:
    # `static/shell/dialog.js` makes the link, to the open study unless another is given.
    study = msgspec.json.encode(to_json(document)).decode() if document else ""
    return h.div(".row.spread.link-row")[
        h.input({"aria-label": label, "data-link": study, "data-keep": True}, readonly=True),
        button("Copy link", act("copy_link"), kind="primary"),
    ]
