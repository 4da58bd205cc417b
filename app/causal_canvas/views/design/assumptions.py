"""Hangs on: the absent links that would break the answer, drawn as ghosts."""

from __future__ import annotations

from collections.abc import Iterator

import htpy as h

from causal_canvas.edits.links import Connect
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.design.notes import link_note
from causal_canvas.views.design.steering import Run, run, without_formula
from causal_canvas.views.formula import any_level, typeset
from causal_canvas.views.html import act, button, section, spot, toggle, working
from causal_core.answer import Answer, Verdict
from causal_core.diagram import Link
from causal_core.limits import Budget
from causal_core.planning.assumptions import Assumptions, doubting_assumptions, with_link
from causal_core.planning.oracle import verified_formula
from causal_core.planning.statements import CONSEQUENCES, Consequence, caveats, statement
from causal_core.study import Study
from causal_core.timeline import Timeline

_PAGE = 30
_WAITING = Consequence("Still checking", "Each of these links breaks this formula. Another may yet work.")


class Doubted(ViewState, frozen=True):
    """The group of assumptions that is showing, how much of it, and the one that is open."""

    group: Verdict | None = None
    shown: int = _PAGE
    link: Link | None = None


def searching(context: Context) -> Run[Assumptions]:
    """There must be an answer with a formula."""
    assert context.answer is not None
    return run(context, _doubting, context.answered, context.answer.best, context.document.timeline, many=True)


def render(context: Context) -> h.Node:
    if context.formula is None:
        return without_formula(context, "the missing arrows and arcs that the answer depends on")
    search = searching(context)
    found, state = search.latest or Assumptions(), context.state(Doubted)
    groups = {verdict: links for verdict in CONSEQUENCES if (links := found.links(verdict))}
    # The open link moves to another group when its check ends, and the user may be writing its note.
    opened = [verdict for verdict, links in groups.items() if state.link in links]
    group = next((verdict for verdict in (*opened, state.group, *groups) if verdict in groups), None)
    settled = not found.unexamined and Verdict.UNDECIDED not in groups
    finished = search.latest is not None and not search.working
    return section(
        "What the answer hangs on",
        search.controls("Trying each absent link…", settled=settled),
        None if group is None else _group(context, groups, Doubted(group, state.shown, state.link), search.working),
        h.p["No single absent link would break this formula."] if finished and settled and not groups else None,
        [h.p(".muted")[caveat] for caveat in caveats(found, context.answered) if finished],
    )


def _doubting(study: Study, answer: Answer, timeline: Timeline, budget: Budget) -> Iterator[Assumptions]:
    return doubting_assumptions(study, answer, budget, timeline)


def _group(context: Context, groups: dict[Verdict, tuple[Link, ...]], state: Doubted, searching: bool) -> h.Node:
    consequences = dict(CONSEQUENCES) | ({Verdict.UNDECIDED: _WAITING} if searching else {})
    verdict = state.group or Verdict.UNDECIDED
    links, consequence = groups[verdict], consequences[verdict]
    opened = state.link if state.link in links else None
    caption = f"Ghosts are absent links. With any one of them: {consequence.title.lower()}"
    ghosts = (
        _ghost(context, opened, consequence.title)
        if opened
        else Spotlight(ghosts=links[: state.shown], caption=caption)
    )
    return [
        h.div(".segmented", {"role": "group", "aria-label": "What an added link would do"})[
            [toggle(f"{consequences[v].title} ({len(found)})", v is verdict, Doubted(v)) for v, found in groups.items()]
        ],
        h.p(".muted", spot(ghosts, pinned=True))[consequence.explanation],
        [_entry(context, link, state, consequence.title) for link in links[: state.shown]],
        button(f"Show more of the {len(links)}", act(Doubted(verdict, state.shown * 3, opened)), kind="link")
        if len(links) > state.shown
        else None,
    ]


def _ghost(context: Context, link: Link, consequence: str) -> Spotlight:
    caption = f"With {context.document.vocabulary.link(link)}: {consequence.lower()}"
    return Spotlight((link.tail, link.head), ghosts=(link,), caption=caption)


def _entry(context: Context, link: Link, state: Doubted, consequence: str) -> h.Node:
    document, opened = context.document, link == state.link
    note = document.link(link).note
    return h.div({"class": "card assumption stack" + " active" * opened}, spot(_ghost(context, link, consequence)))[
        h.button(
            {"type": "button", "aria-expanded": str(opened).lower()},
            act(Doubted(state.group, state.shown, None if opened else link)),
        )[
            h.strong[document.vocabulary.link(link)],
            h.span(".muted")[statement(link, document.study, document.vocabulary, present=False)],
            h.span(".note")[note] if note and not opened else None,
        ],
        [
            _other_formula(context, link) if state.group is Verdict.DERIVABLE else None,
            link_note(document, link, "Why is it absent?"),
            button("Add it to the diagram", act(Connect(link)), kind="link"),
        ]
        if opened
        else None,
    ]


def _other_formula(context: Context, link: Link) -> h.Node:
    result = context.analyses.value(verified_formula, with_link(context.study, link))
    if result.value is None:
        return working() if result.working else h.p(".muted")["Add it to the diagram to see the other formula."]
    formula = typeset(result.value, context.document, context.study.query.variables)
    return [h.span(".muted")["If the link were real, use:"], formula, any_level(result.value, context.document)]
