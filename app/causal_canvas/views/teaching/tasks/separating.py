"""The exercises of saying whether two sets are independent, and which paths between them are open."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.homework import Commit
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.drafts import Draft
from causal_canvas.views.html import act, button, chips, section, spot, working
from causal_canvas.views.state import digest
from causal_canvas.views.teaching.tasks import feedback, latest, yes_or_no
from causal_core.annotations import Attempt, Claim
from causal_core.diagram import Names
from causal_core.separation.path import Path
from causal_core.teaching.setting import offered_paths
from causal_core.vocabulary import Vocabulary


class Ticked(Draft, frozen=True):
    fingerprint: str = ""
    paths: Names = ()


def question(claim: Claim, vocabulary: Vocabulary) -> h.Node:
    left, right, held = (chips(vocabulary.labelled(names)) for names in (claim.left, claim.right, claim.given))
    given = [h.span["given"], held] if claim.given else h.span["given nothing"]
    sentence = h.div(".sentence")[h.span["Between"], left, h.span["and"], right, given]
    return section("Question", h.div(".card.question")[sentence])


def independent(context: Context) -> h.Node:
    attempt = latest(context)
    choices = yes_or_no(context, "Yes, they are", "No, they needn’t be")
    return [choices, attempt is not None and feedback(context, attempt), _conditioning(context)]


def open_paths(context: Context) -> h.Node:
    claim, last = _claim(context), latest(context)
    found = context.analyses.value(offered_paths, context.study.diagram, claim)
    if found.value is None:
        return working() if found.working else h.p[found.problem]
    state, fingerprint = context.state(Ticked), digest((context.fingerprint, claim))
    if state.fingerprint != fingerprint:
        state = Ticked(fingerprint, last.names if last else ())
    attempt = Attempt(names=state.paths)
    return [
        h.div(".stack", {"role": "group", "aria-label": "Paths"})[
            [_path(one.path, state, claim, context.document.vocabulary) for one in found.value]
        ],
        h.div(".row")[
            button("These are open" if state.paths else "None is open", act(Commit(attempt)), kind="primary")
        ],
        attempt == last and feedback(context, attempt),
        _conditioning(context),
    ]


def _path(path: Path, state: Ticked, claim: Claim, vocabulary: Vocabulary) -> h.Node:
    toggled = Ticked(state.fingerprint, tuple(sorted({str(path)} ^ set(state.paths))))
    pressed = {"type": "button", "aria-pressed": str(str(path) in state.paths).lower()}
    lit = spot(Spotlight(path.nodes, path.links, claim.given))
    return h.button(".card.choice", pressed, act(toggled), lit)[path.written(vocabulary.label)]


def _conditioning(context: Context) -> h.Node:
    """It comes last, so that a mark's own spotlight wins."""
    claim = _claim(context)
    return h.div(spot(Spotlight((*claim.left, *claim.right), given=claim.given), pinned=True), hidden=True)


def _claim(context: Context) -> Claim:
    return context.document.lesson.claim or Claim()
