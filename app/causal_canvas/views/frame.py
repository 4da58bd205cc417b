"""One drawing of the whole editor: the canvas's scene, and the HTML of each region around it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias

import htpy as h
from markupsafe import Markup

from causal_canvas.analyses import Analyses
from causal_canvas.attachments import Attached
from causal_canvas.direction import html_in_order
from causal_canvas.scene import Scene, scene
from causal_canvas.views import dialogs, embed, overlays, tabs, top_bar, verdict
from causal_canvas.views.context import Context, View
from causal_canvas.views.gate import Covering, gated
from causal_canvas.views.state import LeftPanel, Marking, OpenTab, Presenting, TextPane
from causal_canvas.views.study import cards, question, text
from causal_canvas.views.teaching import exercise, lesson, present
from causal_canvas.views.teaching.sets import page as set_page
from causal_canvas.views.teaching.tasks import separating
from causal_core.annotations import Task
from causal_core.data import DATASET_EXTENSIONS, EXTENSIONS, QUERY_EXTENSIONS
from causal_core.document import Document
from causal_core.teaching.setting import ABOUT_THE_DIAGRAM, task_of

REGIONS = ("top", "lesson", "question", "cards", "strip", "legend", "text", "verdict", "tabs", "dialog")
"""The parts of `static/shell/layout.js` that the server fills."""

_Regions: TypeAlias = dict[str, list[View]]


class _Page(NamedTuple):
    mode: Literal["edit", "present", "exercise", "set"]
    shows_paths: bool
    regions: _Regions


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
        page = _listing()
    else:
        page = _presenting(context) if context.state(Presenting).on else _editing(context)
    drawn = {name: _html(page.regions.get(name, []), context) for name in REGIONS}
    derived = _derived_scene(context) if page.mode == "edit" else None
    return {
        "scene": derived or scene(document, context.lit if page.shows_paths else None),
        "page": {
            "title": document.title,
            "mode": page.mode,
            "locked": page.mode == "set" or derived is not None or task not in (None, "draw"),
            "announcement": verdict.announcement(context) if page.mode == "edit" else "",
        },
        **drawn,
    }


def early_scene(document: Document, view_state: Mapping[str, Any], analyses: Analyses) -> Scene | None:
    """The scene that `render` will give, where it doesn't depend on what has been revealed."""
    context = Context(document, view_state, analyses)
    return (
        None
        if task_of(document) or document.problem_set or context.state(Presenting).on
        else _derived_scene(context) or scene(document, context.lit)
    )


def _html(views: list[View], context: Context) -> str:
    """Each is written by itself, since one more level of nesting would slow every tag under it."""
    nodes = (gated(view, context) for view in views)
    return html_in_order(Markup("".join(n if isinstance(n, Markup) else str(h.fragment[n]) for n in nodes if n)))


def _derived_scene(context: Context) -> Scene | None:
    if context.state(OpenTab).tab != "implications" or not context.study.is_familiar:
        return None
    from causal_canvas.views.implications.derived_graphs import own_scene  # The tab loads when it is first opened.

    return own_scene(context)


def _editing(context: Context) -> _Page:
    document, marking, typing = context.document, context.state(Marking), context.state(TextPane).shown
    regions: _Regions = {
        "top": [_always(lambda _: top_bar.render(document.title, typing, False))],
        "lesson": [_always(lambda _: lesson.render(document.lesson))],
        "question": [Covering(lambda _: question.render(document, marking.question), DATASET_EXTENSIONS)],
        "cards": [Covering(lambda _: cards.render(document, marking, context.attached), QUERY_EXTENSIONS)],
        "strip": [
            _always(lambda _: overlays.fold_button(context.state(LeftPanel).folded)),
            overlays.strip,
            _always(overlays.guidance),
        ],
        "legend": [_always(overlays.legend), _always(overlays.notation)],
        "text": [_always(text.render)] if typing else [],
        "verdict": [_always(verdict.render)],
        "tabs": [_always(tabs.render)],
        "dialog": [_always(dialogs.render)],
    }
    return _Page("edit", True, regions)


def _exercising(context: Context, task: Task) -> _Page:
    document, claim = context.document, context.document.lesson.claim
    shows_paths = context.study.is_familiar and exercise.shows_paths(context, task)
    asked = claim and separating.question(claim, document.vocabulary)
    regions: _Regions = {
        "top": [_always(_locked_bar)],
        "question": [lambda _: asked or (task != "draw" and question.fixed(context))],
        "cards": [lambda _: task not in ABOUT_THE_DIAGRAM and cards.fixed(document)],
        "legend": [lambda _: shows_paths and overlays.legend(context), _always(overlays.notation)],
        "verdict": [_always(partial(exercise.heading, task=task))],
        "tabs": [partial(exercise.render, task=task)],
        "dialog": [_always(dialogs.render)],
    }
    return _Page("exercise", shows_paths, regions)


def _listing() -> _Page:
    regions: _Regions = {"top": [_always(_locked_bar)], "tabs": [set_page.render], "dialog": [_always(dialogs.render)]}
    return _Page("set", False, regions)


def _presenting(context: Context) -> _Page:
    regions: _Regions = {"top": [_always(present.bar)], "question": [question.fixed], "verdict": [present.render]}
    return _Page("present", present.place(context) > 0, regions)


def _locked_bar(context: Context) -> h.Node:
    return top_bar.render(context.document.title, False, True)


def _always(view: View) -> View:
    """For a view that reads neither the question nor the data, or leaves it to its parts to decline."""
    return Covering(view, EXTENSIONS)
