"""What a protocol needs: the methods paragraph, its references and the variables' roles. The report shows them too."""

from __future__ import annotations

from collections.abc import Iterable

import htpy as h

from causal_canvas.attachments import names_files
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.html import working
from causal_core.estimation.results import Estimate
from causal_core.remarks.estimated import with_estimate
from causal_core.remarks.methods import Methods, methods
from causal_core.remarks.roles import VariableRole, variable_roles
from causal_core.vocabulary import Vocabulary
from causal_core.words import listed

_MOST_ROWS = 24
_ADJUSTED = {True: "Yes", False: "No", None: ""}


class FurtherSections(ViewState, frozen=True):
    """What the report holds beyond its usual few pages."""

    hangs_on: bool = False
    links: bool = False
    savings: bool = False
    implications: bool = False
    derivation: bool = False


FURTHER_TITLES = {
    "hangs_on": "What the answer hangs on",
    "links": "Every link in words",
    "savings": "What can be left out",
    "implications": "Testable implications",
    "derivation": "Derivation",
}


def methods_of(context: Context) -> Methods:
    """With the models and the result, once the files have given them."""
    found = methods(context.subject)
    if not names_files(context.document):
        return found
    from causal_canvas.views.estimate.work import outcome_of  # Most studies have no file.

    estimate = next((item for item in outcome_of(context) if isinstance(item, Estimate)), None)
    return with_estimate(found, estimate, context.document.dataset_names, context.document.vocabulary)


def paragraph(found: Methods) -> h.Node:
    return [
        h.p(".methods", {"data-methods": True})[found.paragraph],
        h.ul(".references", {"aria-label": "References"})[[h.li[str(work)] for work in found.references]],
    ]


def roles(context: Context) -> Iterable[VariableRole] | None:
    return context.analyses.value(variable_roles, context.study, context.formula).value


def role_rows(found: Iterable[VariableRole], vocabulary: Vocabulary) -> list[tuple[str, ...]]:
    """The headings, and a row for each variable. Those that are alike share one in a group, and in a long table."""
    found, rows = list(found), dict[tuple[str, ...], list[str]]()
    homes = {name: group for group, members in vocabulary.groups for name in members}
    for each in found:
        own = homes.get(each.name, each.name) if len(found) <= _MOST_ROWS else ""
        rows.setdefault((own, each.role, _ADJUSTED[each.adjusted], each.reason), []).append(each.name)
    body = [(listed(vocabulary.shown(names)), *cells[1:]) for cells, names in rows.items()]
    if any(each.adjusted is not None for each in found):
        return [("Variable", "Role", "Adjusted for", "Why"), *body]
    return [("Variable", "Role", "Note"), *((name, role, reason) for name, role, _, reason in body)]


def role_table(context: Context) -> h.Node:
    if (found := roles(context)) is None:
        return working()
    headings, *rows = role_rows(found, context.document.vocabulary)
    return h.table(".roles")[
        h.thead[h.tr[[h.th(scope="col")[heading] for heading in headings]]],
        h.tbody[[h.tr[h.th(scope="row")[h.bdi[name]], [h.td[cell] for cell in cells]] for name, *cells in rows]],
    ]
