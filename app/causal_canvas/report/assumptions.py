"""The report's assumptions, in words and with the user's notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import htpy as h

from causal_canvas.report.setting import table
from causal_canvas.views.context import Context
from causal_canvas.views.design.assumptions import searching
from causal_canvas.views.protocol import FurtherSections
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.planning.assumptions import Assumptions
from causal_core.planning.statements import CONSEQUENCES, caveats, statement, statements

_MOST_IN_ROWS = 25


def in_brief(context: Context) -> h.Node:
    """With the user's notes, but for those that a further section sets beside their links."""
    document, further = context.document, context.state(FurtherSections)
    diagram = document.diagram
    if not diagram.nodes:
        return None
    found = _breaking(context) if further.hangs_on else None
    told = {assumption.link for assumption in (found.breaking if found else ())}
    noted = [link for link, detail in document.link_details.items() if detail.note and link not in told]
    absent = [link for link in noted if link not in diagram.links]
    present = [] if further.links else [link for link in noted if link in diagram.links]
    nodes = [
        (document.label(name), _note(document.node(name).note)) for name in diagram.nodes if document.node(name).note
    ]
    return [
        h.p[
            "The diagram is taken to be complete. Where it has no arrow, there is no direct effect; where it has no "
            "arc, there is no hidden common cause. Every combination of levels is taken to be possible, each "
            "variable to be measured without error, and one unit’s treatment not to affect another’s outcome."
        ],
        absent and [h.h3["Notes on absent links"], _table(document, absent, present=False)],
        present and [h.h3["Notes on links"], _table(document, present, present=True)],
        nodes and [h.h3["Notes on variables"], table(("Variable", "Note"), nodes)],
    ]


def hung_on(context: Context) -> h.Node:
    found = _breaking(context)
    return None if found is None else _hung_on(context.document, found)


def every_link(context: Context) -> h.Node:
    links = context.document.diagram.links
    return bool(links) and _group(context.document, links, present=True)


def _breaking(context: Context) -> Assumptions | None:
    return searching(context).latest if context.formula is not None else None


def _hung_on(document: Document, found: Assumptions) -> h.Node:
    return [
        [
            [
                h.h3[f"With one of these absent links: {consequence.title.lower()}"],
                h.p(".muted")[consequence.explanation],
                _group(document, links, present=False),
            ]
            for verdict, consequence in CONSEQUENCES.items()
            if (links := found.links(verdict))
        ],
        None if found.breaking or found.unexamined else h.p["No single absent link would break the formula."],
        h.p(".muted")[" ".join(caveats(found, document.study))],
    ]


def _group(document: Document, links: Sequence[Link], *, present: bool) -> h.Node:
    """In a long list, only a link with a note has a row. The others share a sentence with their like."""
    if len(links) <= _MOST_IN_ROWS:
        return _table(document, links, present=present)
    noted = [link for link in links if document.link(link).note]
    others = [link for link in links if not document.link(link).note]
    return [
        noted and _table(document, noted, present=present),
        others
        and h.ul[[h.li[line] for line in statements(others, document.study, document.vocabulary, present=present)]],
    ]


def _table(document: Document, links: Iterable[Link], *, present: bool) -> h.Node:
    rows = [
        (
            document.vocabulary.link(link),
            [statement(link, document.study, document.vocabulary, present=present), _note(document.link(link).note)],
        )
        for link in links
    ]
    return table(("Link" if present else "Absent link", "Assumption"), rows)


def _note(text: str) -> h.Node:
    return h.p(".written", dir="auto")[text] if text else None
