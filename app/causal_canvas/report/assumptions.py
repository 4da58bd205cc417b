"""The report's assumptions, in words and with the user's notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import htpy as h

from causal_canvas.report.setting import table
from causal_core.answer import Answer
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.limits import Budget
from causal_core.planning.assumptions import Assumptions, assumptions
from causal_core.planning.statements import CONSEQUENCES, caveats, statement, statements

_MOST_IN_ROWS = 25


def render(document: Document, answer: Answer | None, budget: Budget) -> h.Node:
    diagram = document.diagram
    if not diagram.nodes:
        return None
    found = assumptions(document.study, answer, budget) if answer and answer.formula is not None else None
    told = {*diagram.links, *(assumption.link for assumption in (found.breaking if found else ()))}
    absent = [link for link, detail in document.link_details.items() if detail.note and link not in told]
    nodes = [(name, _note(document.node(name).note)) for name in diagram.nodes if document.node(name).note]
    return [
        h.p[
            "The diagram is taken to be complete. Where it has no arrow, there is no direct effect; where it has no "
            "arc, there is no hidden common cause. Every combination of levels is taken to be possible, each "
            "variable to be measured without error, and one unit’s treatment not to affect another’s outcome."
        ],
        _hung_on(document, found) if found else None,
        absent and [h.h3["Other absent links" if found else "Absent links"], _table(document, absent, present=False)],
        diagram.links and [h.h3["What the diagram allows"], _group(document, diagram.links, present=True)],
        nodes and [h.h3["Notes on variables"], table(("Variable", "Note"), nodes)],
    ]


def _hung_on(document: Document, found: Assumptions) -> h.Node:
    return [
        [
            [
                h.h3[f"Absent links that the answer hangs on: {consequence.title.lower()}"],
                h.p(".muted")[consequence.explanation],
                _group(document, links, present=False),
            ]
            for verdict, consequence in CONSEQUENCES.items()
            if (links := found.links(verdict))
        ],
        None if found.breaking or found.unexamined else h.p["No single absent link would break the formula."],
        h.p(".muted")[" ".join(caveats(found))],
    ]


def _group(document: Document, links: Sequence[Link], *, present: bool) -> h.Node:
    """In a long list, only a link with a note has a row. The others share a sentence with their like."""
    if len(links) <= _MOST_IN_ROWS:
        return _table(document, links, present=present)
    noted = [link for link in links if document.link(link).note]
    others = [link for link in links if not document.link(link).note]
    return [
        noted and _table(document, noted, present=present),
        others and h.ul[[h.li[line] for line in statements(others, document.diagram, present=present)]],
    ]


def _table(document: Document, links: Iterable[Link], *, present: bool) -> h.Node:
    rows = [
        (str(link), [statement(link, document.diagram, present=present), _note(document.link(link).note)])
        for link in links
    ]
    return table(("Link" if present else "Absent link", "Assumption"), rows)


def _note(text: str) -> h.Node:
    return h.p(".written", dir="auto")[text] if text else None
