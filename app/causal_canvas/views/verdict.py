"""The verdict card, with the separate line on the conditioned set and the remarks."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import accumulate

import htpy as h
from markupsafe import Markup

from causal_canvas.edits.choice import ForgetChoice
from causal_canvas.spotlight import Spotlight
from causal_canvas.views import paths, remarks
from causal_canvas.views.context import LONGER, LONGEST_SEARCH_SECONDS, NOT_COVERED, Context
from causal_canvas.views.formula import any_level, typeset
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import act, button, spot, working
from causal_canvas.views.icons import icon, icon_button
from causal_canvas.views.state import OpenDialog, OpenTab, Search
from causal_core.answer import Answer, Verdict
from causal_core.formula.tree import Formula, terms
from causal_core.identify.stages import AMBIGUOUS
from causal_core.remarks.verdicts import after_method, for_binary, why_not
from causal_core.words import counted

_LOOKS = {
    Verdict.DERIVABLE: ("good", "yes", "Can be answered"),
    Verdict.IMPOSSIBLE: ("bad", "no", "Can’t be answered"),
    Verdict.UNDECIDED: ("warn", "unknown", "Undecided"),
}
_MOST_FACTORS_ON_A_SLIDE = 8
# The card is at most 300 px tall. Room is counted in letters, and a factor or an obstacle wastes the end of a line.
_MOST_FACTORS_UNFOLDED = 5
_ROOM_FOR_A_FORMULA = 340
_ROOM_FOR_OBSTACLES = 240
_LETTERS_FOR_A_FACTOR = 20
_ANSWER, _SPREAD = h.div(".answer"), h.div(".row.spread")


def render(context: Context) -> h.Node:
    asked = context.study.has_question
    if asked and context.answer and context.state(OpenTab).tab == "by_hand":
        # The formula would spoil the student's own derivation.
        tone, sign, headline = _look(context.answer)
        return _frame(context.answer.verdict.value, tone, h.h2[icon(sign), headline])
    # The Why tab repeats most notes, and the Design tab needs their room.
    tab = context.state(OpenTab).tab
    kinds = ("missing", "two-levels") if tab in ("why", "design") else None
    return h.div(".stack")[
        card(context),
        asked and paths.conditioned_line(context, under_the_answer=True),
        asked and remarks.notes(context, kinds, brief=tab == "design"),
        remarks.warnings(context),
    ]


def card(context: Context, *, bare: bool = False) -> h.Element:
    """A `bare` card has no buttons."""
    if not context.study.has_question:
        advice = h.p(".muted")["Choose an outcome, and a treatment if you ask about an effect."]
        return _frame("none", "", [h.h2["No question yet"], advice])
    answer = settled(context)
    if answer is None:
        reports = context.progress.value
        stop = button("Stop", act(Search(context.fingerprint, context.search.seconds, stopped=True)), kind="link")
        body = [h.h2["Working…"], _SPREAD[working(str(reports[-1]) if reports else "Searching"), stop]]
        return _frame("working", "", body)
    (tone, sign, headline), best = _look(answer), answer.best
    return _frame(
        answer.verdict.value,
        tone,
        [
            _SPREAD[h.h2[icon(sign), headline], not bare and _own_choice(context)],
            best.formula is not None
            and [_method(context, best), _formula(context, best.formula, len(_sentence(context, answer)), bare)],
            answer.formula is None and h.p[_sentence(context, answer)],
            answer.if_binary is None and _obstacles(context),
            not bare and _next_steps(context, answer),
        ],
    )


def announcement(context: Context) -> str:
    """What a screen reader says when the verdict changes."""
    answer = settled(context) if context.study.has_question else None
    return f"{_look(answer)[2]}: {_sentence(context, answer)}" if answer else ""


def _look(answer: Answer) -> tuple[str, str, str]:
    if answer.if_binary and (proviso := for_binary(answer)):
        return "warn", _LOOKS[answer.if_binary][1], proviso.headline
    return _LOOKS[answer.verdict]


def _own_choice(context: Context) -> h.Node:
    if context.chosen.value is None:
        return None
    forget = icon_button("close", "Forget my choice, and let the solver choose", act(ForgetChoice()))
    return h.span(".own-choice")["Your choice", forget]


def _method(context: Context, answer: Answer) -> h.Node:
    return h.p(".method")[h.strong[explained(answer.method)], after_method(answer, context.document)]


def _formula(context: Context, formula: Formula, letters_above: int, bare: bool) -> h.Node:
    """It shows whole or not at all, because a formula that is cut between two factors looks right and is wrong."""
    document, count = context.document, sum(1 for _ in terms(formula))
    label = f"Show the formula, of {counted(count, 'factor')}"
    if count <= _MOST_FACTORS_UNFOLDED or bare:
        written = _ANSWER[typeset(formula, document, document.query.variables)]
        shown = Markup(h.fragment[written, any_level(formula, document)])
        if bare:
            return shown if count <= _MOST_FACTORS_ON_A_SLIDE else h.details[h.summary[label], shown]
        if letters_above + _letters(shown) + _LETTERS_FOR_A_FACTOR * count <= _ROOM_FOR_A_FORMULA:
            return shown
    return h.div(".row")[button(label, act(OpenDialog("formula")), {"aria-haspopup": "dialog"})]


@lru_cache(maxsize=512)
def _letters(html: Markup) -> int:
    return len(html.striptags())


def _obstacles(context: Context) -> h.Node:
    found = why_not(context.subject) or []
    lengths = accumulate(len(each.headline) + _LETTERS_FOR_A_FACTOR for each in found)
    shown = found[: max(1, sum(length <= _ROOM_FOR_OBSTACLES for length in lengths))]
    lines = [
        h.li(spot(Spotlight(each.nodes, each.links)) if each.nodes else {})[explained(each.headline)] for each in shown
    ]
    others = f" The other{'s are' if len(found) > len(shown) + 1 else ' is'} under Why." if shown != found else ""
    return [
        len(found) > 1 and h.p[h.strong[f"{len(found)} things stand in the way."], others],
        lines and h.ul(".obstacles")[lines],
    ]


def settled(context: Context) -> Answer | None:
    if context.answer or context.progress.working:
        return context.answer
    return Answer(Verdict.UNDECIDED, "", context.progress.problem or "You stopped the search.")


def _frame(state: str, tone: str, body: h.Node) -> h.Element:
    return _empty_frame(state, tone)[body]


@cache
def _empty_frame(state: str, tone: str) -> h.Element:
    # `static/shell/status.js` restores `data-verdict` from `data-answer` after a wait for the server.
    return h.div({"class": f"card verdict stack {tone}", "data-verdict": state, "data-answer": state})


def _sentence(context: Context, answer: Answer) -> str:
    if proviso := for_binary(answer):
        return proviso.detail
    if answer.formula is None:
        impossible = answer.verdict == Verdict.IMPOSSIBLE
        return (
            "from these data without further assumptions."
            if impossible
            else answer.reason_in(context.document.vocabulary)
        )
    return f"{answer.method}{after_method(answer, context.document)}"


def _next_steps(context: Context, answer: Answer) -> h.Node:
    if answer.best.verdict == Verdict.DERIVABLE:
        return None
    if answer.method in (AMBIGUOUS, NOT_COVERED):
        return None  # Neither time nor data would help.
    if answer.verdict == Verdict.IMPOSSIBLE:
        first = button("See why", act(OpenTab("why")), kind="link")
    else:
        seconds = min(context.search_seconds * (LONGER if context.answer else 1), LONGEST_SEARCH_SECONDS)
        label = f"Search for up to {seconds:g} s"
        first = button(label, act(Search(context.fingerprint, seconds)), kind="link")
    return _SPREAD[first, button("What would help?", act(OpenTab("design")), kind="link")]
