"""The Estimate tab: the question's answer as a number, from the files on the cards."""

from __future__ import annotations

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.attachments import Arriving, at_hand, file_on
from causal_canvas.edits.files import ResetLevels
from causal_canvas.edits.missing import ToggleMissing, new_indicator
from causal_canvas.views.context import Context
from causal_canvas.views.estimate import chart, checks, overlap, partial, result, sizes, strata
from causal_canvas.views.estimate.work import News, Progress, Stopped, Trouble, fingerprint, news
from causal_canvas.views.files import choose_button, match_button, progress
from causal_canvas.views.html import act, button
from causal_canvas.views.state import Marking
from causal_core.estimation.findings import Checks
from causal_core.estimation.results import Alternative, Estimate, Strata


def render(context: Context) -> h.Node:
    document = context.document
    for index in context.study.datasets:
        if isinstance(file := file_on(document, index, context.attached), Arriving):
            stop = button("Stop", act("forget_rows"), {"data-card": document.cards[index].id})
            return h.div(".estimate.stack", {"data-estimated": "working"})[
                h.div(".row.spread")[progress(f"Opening {file.name}…", file.share), stop]
            ]
    if not at_hand(document, context.attached):
        return h.div(".estimate.stack", {"data-estimated": "none"})[
            h.p(".muted")["Drop a CSV or Excel file on a card, and the formula becomes a number."], _lacking(context)
        ]
    so_far = news(context)
    main = next((item for item in so_far.value if isinstance(item, Estimate | Trouble)), None)
    tested = next((item for item in so_far.value if isinstance(item, Checks)), None)
    state = "working" if so_far.working else so_far.state
    return h.div(".estimate.stack", {"data-estimated": state})[
        not context.study.has_question and h.p(".muted")["Choose a treatment and an outcome to get an estimate."],
        main is None and _status(context, so_far),
        isinstance(main, Trouble) and _trouble(context, main),
        isinstance(main, Estimate) and _estimate(context, main, so_far.value, tested),
        main is not None and _status(context, so_far),
        tested is not None and checks.render(tested, document.vocabulary, pinned=bool(document.diagram.links)),
        isinstance(main, Estimate) and [sizes.from_pilot(context, main), result.methods(context, main)],
    ]


def _estimate(context: Context, main: Estimate, so_far: tuple[News, ...], tested: Checks | None) -> h.Node:
    return [
        result.render(main, contradicted=bool(tested and tested.failed and not tested.formula_stands)),
        partial.render(main, context.document),
        not main.people and _lacking(context),
        result.levels(main, context.study.query.held, context.document.vocabulary),
        [strata.render(item, main.comparisons[0]) for item in so_far if isinstance(item, Strata)],
        chart.render(main, [item for item in so_far if isinstance(item, Alternative)]),
        overlap.render(context, main),
        result.hidden_confounding(main),
    ]


def _lacking(context: Context) -> h.Node:
    held = dict(at_hand(context.document, context.attached))
    cards = [context.document.cards[index] for index in context.study.datasets if index not in held]
    return [choose_button(card, f"Choose a file for {card.name}…") for card in cards]


def _status(context: Context, so_far: Result[tuple[News, ...]]) -> h.Node:
    if so_far.problem:
        return h.p(".card.warn")[so_far.problem]
    if so_far.state == "stopped":
        return h.div(".row.spread")[h.p(".muted")["Stopped."], button("Start again", act(Stopped()))]
    latest = next(
        (item for item in reversed(so_far.value) if isinstance(item, Progress)), Progress("Reading the rows…")
    )
    return (
        so_far.working and h.div(".row.spread")[progress(*latest), button("Stop", act(Stopped(fingerprint(context))))]
    )


def _trouble(context: Context, trouble: Trouble) -> h.Node:
    document = context.document
    held = [index for index, _ in at_hand(document, context.attached)]
    cards = [document.cards[index] for index in (held if trouble.dataset is None else [trouble.dataset])]
    remedies = [match_button(card, f"Check the columns of {card.name}") for card in cards]
    if trouble.unexplained and trouble.unexplained in cards[0].measured:
        causes = Marking(card=cards[0].id, role="recording", indicator=new_indicator(document, trouble.unexplained))
        saying = act(ToggleMissing(cards[0].id, name=trouble.unexplained), causes)
        remedies = [button("Say why it is missing", saying, kind="primary")]
    chosen = any((coding := document.node(name).coding) and coding.level for name in document.query.variables)
    return h.div(".card.warn.stack", {"data-trouble": True})[
        h.p[trouble.words],
        h.div(".row")[remedies, chosen and button("Compare the usual levels", act(ResetLevels()), kind="link")],
    ]
