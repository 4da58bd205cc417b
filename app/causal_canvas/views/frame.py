"""One drawing of the whole editor: the canvas's scene, and the HTML of each region around it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import htpy as h

from causal_canvas.analyses import Analyses
from causal_canvas.attachments import Attached
from causal_canvas.direction import html_in_order
from causal_canvas.scene import Scene, scene
from causal_canvas.views import dialogs, embed, overlays, tabs, top_bar, verdict
from causal_canvas.views.context import Context
from causal_canvas.views.state import LeftPanel, Marking, OpenTab, Presenting, TextPane
from causal_canvas.views.study import cards, question, text
from causal_canvas.views.teaching import exercise, lesson, present
from causal_canvas.views.teaching.sets import page as set_page
from causal_canvas.views.teaching.tasks import separating
from causal_core.annotations import Task
from causal_core.document import Document
from causal_core.teaching.setting import ABOUT_THE_DIAGRAM, task_of

REGIONS = ("top", "lesson", "question", "cards", "strip", "legend", "text", "verdict", "tabs", "dialog")
"""The parts of `static/shell/layout.js` that the server fills."""


class _Page(NamedTuple):
    mode: Literal["edit", "present", "exercise", "set"]
    shows_paths: bool
    regions: dict[str, h.Node]


def render(
    document: Document, view_state: Mapping[str, Any], analyses: Analyses, attached: Attached | None = None
) -> dict[str, Any]:
    """`scene` and `page` are data. The other keys are the regions' HTML."""
    context = Context(document, view_state, analyses, attached or {})
    if context.state(embed.Embedded).on:
        return embed.frame(context)
    if task := task_of(document):
        page = _exercising(context, task)
    elif document.problem_set:
        page = _listing(context)
    else:
        page = _presenting(context) if context.state(Presenting).on else _editing(context)
    derived = _derived_scene(context) if page.mode == "edit" else None
    return {
        "scene": derived or scene(document, context.highlights if page.shows_paths else None),
        "page": {
            "title": document.title,
            "mode": page.mode,
            "locked": page.mode == "set" or derived is not None or task not in (None, "draw"),
            "announcement": verdict.announcement(context) if page.mode == "edit" else "",
        },
        **{name: html_in_order(str(h.fragment[page.regions.get(name)])) for name in REGIONS},
    }


def early_scene(document: Document, view_state: Mapping[str, Any], analyses: Analyses) -> Scene | None:
    """The scene that `render` will give, where it doesn't depend on what has been revealed."""
    context = Context(document, view_state, analyses)
    return (
        None
        if task_of(document) or document.problem_set or context.state(Presenting).on
        else _derived_scene(context) or scene(document, context.highlights)
    )


def _derived_scene(context: Context) -> Scene | None:
    if context.state(OpenTab).tab != "implications":
        return None
    from causal_canvas.views.implications.derived_graphs import own_scene  # The tab loads when it is first opened.

    return own_scene(context)


def _editing(context: Context) -> _Page:
    document, marking = context.document, context.state(Marking)
    regions = {
        "top": top_bar.render(document.title, context.state(TextPane).shown, False),
        "lesson": lesson.render(document.lesson),
        "question": question.render(document, marking.question),
        "cards": cards.render(document, marking, context.attached),
        "strip": [
            overlays.fold_button(context.state(LeftPanel).folded),
            overlays.strip(context),
            overlays.guidance(context),
        ],
        "legend": [overlays.legend(context), overlays.notation(context)],
        "text": context.state(TextPane).shown and text.render(context),
        "verdict": verdict.render(context),
        "tabs": tabs.render(context),
        "dialog": dialogs.render(context),
    }
    return _Page("edit", True, regions)


def _exercising(context: Context, task: Task) -> _Page:
    shows_paths, claim = exercise.shows_paths(context, task), context.document.lesson.claim
    asked = claim and separating.question(claim, context.document.vocabulary)
    regions = {
        "top": top_bar.render(context.document.title, False, True),
        "question": asked or (task != "draw" and question.fixed(context)),
        "cards": task not in ABOUT_THE_DIAGRAM and cards.fixed(context.document),
        "legend": [shows_paths and overlays.legend(context), overlays.notation(context)],
        "verdict": exercise.heading(context, task),
        "tabs": exercise.render(context, task),
        "dialog": dialogs.render(context),
    }
    return _Page("exercise", shows_paths, regions)


def _listing(context: Context) -> _Page:
    top = top_bar.render(context.document.title, False, True)
    return _Page("set", False, {"top": top, "tabs": set_page.render(context), "dialog": dialogs.render(context)})


def _presenting(context: Context) -> _Page:
    regions = {"top": present.bar(context), "question": question.fixed(context), "verdict": present.render(context)}
    return _Page("present", present.place(context) > 0, regions)
