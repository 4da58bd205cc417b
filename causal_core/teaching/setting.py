"""Making an exercise of a study. Whatever would give the answer away is left out."""

from __future__ import annotations

import math
from dataclasses import replace
from itertools import islice

from msgspec import structs

from causal_core.annotations import Claim, Lesson, Task
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.layout import node_size
from causal_core.layout.grouping import unfolded
from causal_core.separation.reasons import ExplainedPath
from causal_core.separation.separators import paths_between

NEUTRAL_TITLE = "Exercise"
MOST_PATHS = 12
TASKS: dict[Task, str] = {
    "block": "Find a blocking set",
    "recoverable": "Can it be answered?",
    "collect": "Choose the data",
    "derive": "Derive the formula",
    "independent": "Are they independent?",
    "paths": "Which paths are open?",
    "draw": "Draw the diagram",
}
ABOUT_A_CLAIM: tuple[Task, ...] = ("independent", "paths")
ABOUT_THE_DIAGRAM: tuple[Task, ...] = (*ABOUT_A_CLAIM, "draw")
"""These need no question and no data."""

_LEAST_RADIUS = 150


def as_exercise(
    document: Document, task: Task, instructions: str = "", title: str = "", claim: Claim | None = None
) -> Document:
    """A task `ABOUT_A_CLAIM` takes the `usual_claim` unless it is given another."""
    lesson, title = Lesson(instructions.strip(), task=task), title.strip() or NEUTRAL_TITLE
    document = unfolded(document) if document.groups else document  # A student needs to see every path.
    if task == "draw":
        return replace(_unlinked(document), title=title, lesson=structs.replace(lesson, key=document.diagram.links))
    if task in ABOUT_A_CLAIM:
        lesson = structs.replace(lesson, claim=claim or usual_claim(document))
        return Document(
            document.diagram,
            title=title,
            lesson=lesson,
            node_details=document.node_details,
            link_details=document.link_details,
        )
    return replace(document, title=title, conditioned=(), choice=None, lesson=lesson, problem_set=None, exercises=())


def usual_claim(document: Document) -> Claim:
    query = document.query
    given = (name for name in (*query.given, *document.conditioned) if name not in (*query.do, *query.outcomes))
    return Claim(query.do, query.outcomes, tuple(dict.fromkeys(given)))


def task_of(document: Document) -> Task | None:
    """None unless the document has all that its task needs."""
    lesson = document.lesson
    if lesson.task in ABOUT_A_CLAIM:
        return lesson.task if lesson.claim else None
    if lesson.task in ("block", "derive") and document.query.extensions:
        return None
    return lesson.task if lesson.task == "draw" or document.study.has_question else None


def offered_paths(diagram: Diagram, claim: Claim) -> tuple[ExplainedPath, ...]:
    """More than `MOST_PATHS` means that the list is cut. The order says nothing of which are open."""
    found = islice(paths_between(diagram, claim.left, claim.right, claim.given), MOST_PATHS + 1)
    return tuple(sorted(found, key=lambda one: (len(one.path.nodes), str(one.path))))


def _unlinked(document: Document) -> Document:
    """The nodes stand in a ring, in alphabetical order, since their places hint at their links."""
    diagram = document.diagram
    populations = tuple((population, ()) for population in diagram.differences)
    bare = Diagram(tuple(sorted(diagram.variables)), (), (), diagram.latent, diagram.indicators, populations)
    names = sorted(bare.nodes, key=document.label)
    radius = max(_LEAST_RADIUS, sum(node_size(document.label(name))[0] + 40 for name in names) / math.tau)
    turns = {name: math.tau * number / len(names) for number, name in enumerate(names)}
    places = {name: (round(1.3 * radius * math.sin(t)), round(-radius * math.cos(t))) for name, t in turns.items()}
    details = {name: {"position": place, "label": document.node(name).label} for name, place in places.items()}
    return Document(bare).with_nodes(details)
