"""Marking a diagram by its links, with the independences on which it and the story's differ."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice

from causal_core.annotations import Attempt
from causal_core.diagram import Diagram, Link, Names
from causal_core.limits import Budget, Deadline
from causal_core.separation.implications import describe_independence, implied_independences
from causal_core.teaching.marks.values import ExerciseProblem, Mark
from causal_core.vocabulary import Vocabulary
from causal_core.words import counted

_MOST_IMPLICATIONS = 3
_BUDGET = Budget(seconds=1)


def mark_drawing(problem: ExerciseProblem, attempt: Attempt) -> Mark:
    key, drawn = ({link.canonical: None for link in links} for links in (problem.key, attempt.links))
    missing, extra = [link for link in key if link not in drawn], [link for link in drawn if link not in key]
    if not missing and not extra:
        return Mark(True, "Those are the story’s links, and no others.")
    turned = [link for link in missing if link.kind == "->" and Link.arrow(link.head, link.tail) in extra]
    called = problem.vocabulary.link
    mistakes = (
        *(f"Reversed {called(link)}" for link in turned),
        *(f"Left out {called(link)}" for link in missing if link not in turned),
        *(f"Added {called(link)}" for link in extra if Link(link.head, link.kind, link.tail) not in turned),
    )
    diagram = problem.study.diagram
    nodes = tuple(dict.fromkeys((*diagram.nodes, *(end for link in (*key, *drawn) for end in (link.tail, link.head)))))
    story, own = (_diagram(nodes, links, diagram.latent) for links in (key, drawn))
    details = (
        *(f"You {mistake[0].lower()}{mistake[1:]}." for mistake in mistakes),
        *_differences(story, own, problem.vocabulary),
    )
    ends = tuple(dict.fromkeys(end for link in (*missing, *extra) for end in (link.tail, link.head)))
    reason = f"Your diagram differs from the story’s in {counted(len(mistakes), 'link')}."
    return Mark(False, reason, mistakes, details, nodes=ends, links=tuple(extra))


def _diagram(nodes: Names, links: Collection[Link], latent: Names) -> Diagram:
    arrows, arcs = (tuple((link.tail, link.head) for link in links if link.kind == kind) for kind in ("->", "<->"))
    return Diagram(nodes, arrows, arcs, latent)


def _differences(story: Diagram, own: Diagram, vocabulary: Vocabulary) -> Iterator[str]:
    deadline, any_found = _BUDGET.start(), False
    sides = (("Only the story’s diagram implies", story, own), ("Only yours implies", own, story))
    try:
        for lead, one, other in sides:
            for sentence in islice(_implied_by_only(one, other, deadline, vocabulary), _MOST_IMPLICATIONS):
                any_found = True
                yield f"{lead} that {sentence}"
    except TimeoutError:
        return
    if not any_found:
        yield "Both diagrams imply the same independences, so no test of those could tell them apart."


def _implied_by_only(one: Diagram, other: Diagram, deadline: Deadline, vocabulary: Vocabulary) -> Iterator[str]:
    for claim in implied_independences(one, deadline=deadline):
        deadline.check()
        if not claim.holds(other):
            yield describe_independence(claim, one, vocabulary)
