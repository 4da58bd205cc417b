"""The dialog in which the user checks and corrects how a file's columns fit its card."""

from __future__ import annotations

from typing import get_args

import htpy as h

from causal_canvas.attachments import Attachment, file_on
from causal_canvas.edits.files import MatchColumn, RemoveFile, SetKind, SetWeights, weights_choice
from causal_canvas.views.context import Context
from causal_canvas.views.estimate.work import SECONDS, Inputs, Progress, summarised
from causal_canvas.views.files import choose_button, progress
from causal_canvas.views.html import act, bind, button, field
from causal_canvas.views.state import OpenDialog, OpenTab
from causal_core.annotations import Card, Kind
from causal_core.rows.table_summary import TableSummary, VariableSummary

_MOST_OPTIONS = 20_000


def render(context: Context) -> h.Node:
    document = context.document
    index = document.card_positions.get(context.state(OpenDialog).about)
    file = None if index is None else file_on(document, index, context.attached)
    if index is None or not isinstance(file, Attachment):
        return h.p(".muted")["This card has no file."]
    card, inputs = document.cards[index], Inputs.of(document)
    arguments = file, card.covered, document.diagram.order, inputs.matchings[index], inputs.codings
    so_far = context.analyses.stream(summarised, *arguments, seconds=SECONDS)
    latest = so_far.value[-1] if so_far.value else Progress(f"Reading {file.name}…")
    if so_far.problem:
        body: h.Node = h.p(".card.warn")[so_far.problem]
    elif isinstance(latest, Progress):
        # While a correction is read, the table stays as it is, and keeps the focus.
        body = h.div("#matching.stack", {"data-stale": True})[progress(*latest)]
    else:
        body = h.div("#matching.stack")[_table(context, card, file, latest)]
    return h.div(".matching.stack")[
        body,
        h.p(".muted")["The rows are kept in this browser. The study file, links and the report never hold them."],
        h.div(".row.spread")[
            h.div(".row")[
                choose_button(card, "Choose another file…"),
                button(
                    "Remove the file",
                    act("forget_rows", RemoveFile(card.id), OpenDialog()),
                    {"data-card": card.id},
                    kind="link",
                ),
            ],
            button("See the estimate", act(OpenDialog(), OpenTab("estimate")), kind="primary"),
        ],
    ]


def _table(context: Context, card: Card, file: Attachment, summary: TableSummary) -> h.Node:
    offered = summary.columns[: _MOST_OPTIONS // max(len(summary.variables), 1)]
    return [
        h.p[
            h.strong[h.bdi[file.name]],
            f" has {summary.rows:,} row{'s' * (summary.rows != 1)} for ",
            h.bdi[card.name],
            ".",
        ],
        [h.p(".muted")[note] for note in summary.notes],
        h.table[
            h.thead[h.tr[[h.th(scope="col")[title] for title in ("Variable", "Column", "Seen as", "Values")]]],
            h.tbody[[_row(context, card, offered, variable) for variable in summary.variables]],
        ],
        _weights(card, summary),
    ]


def _row(context: Context, card: Card, columns: tuple[str, ...], variable: VariableSummary) -> h.Element:
    name, coding = variable.name, context.document.node(variable.name).coding
    kind = variable.kind or (coding and coding.kind)
    explained = name in card.missing
    return h.tr({"data-variable": name, "class": None if variable.kind else "unmatched"})[
        h.th(scope="row", dir="auto")[name],
        h.td[
            h.select(bind(MatchColumn(card.id, name), "column"), {"aria-label": f"The column of {name}"})[
                not variable.column and h.option(value="", selected=True)["Choose…"],
                [
                    h.option(value=c, selected=c == variable.column)[c]
                    for c in dict.fromkeys((*columns, variable.column))
                    if c
                ],
            ]
        ],
        h.td[
            bool(variable.column)
            and h.select(bind(SetKind(name), "seen_as"), {"aria-label": f"The kind of {name}"})[
                not kind and h.option(value="", selected=True)["Choose…"],
                [h.option(value=option, selected=option == kind)[option] for option in get_args(Kind)],
            ]
        ],
        h.td(".values")[
            variable.words,
            variable.empty > 0
            and h.span({"class": "muted" if explained else "lacking"})[f"; {variable.empty:,} empty"],
        ],
    ]


def _weights(card: Card, summary: TableSummary) -> h.Node:
    used, matching = {variable.column for variable in summary.variables}, summary.matching
    spare = [column for column in summary.columns if column not in used]
    options = {weights_choice("none"): "One person"}
    options |= {weights_choice("count", column): f"As many people as “{column}” counts" for column in spare}
    options |= {weights_choice("survey", column): f"One person, with the survey weight “{column}”" for column in spare}
    chosen = matching.weighting and weights_choice(matching.weighting, matching.weights)
    menu = h.select(bind(SetWeights(card.id), "choice"))[
        chosen not in options and h.option(value="", selected=True, disabled=True)["Choose…"],
        [h.option(value=key, selected=key == chosen)[words] for key, words in options.items()],
    ]
    return [
        bool(spare or summary.problem) and field("Each row is", menu),
        summary.problem and h.p(".card.warn")[summary.problem],
    ]
