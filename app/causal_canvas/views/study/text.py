"""The study as editable text beside the canvas."""

from __future__ import annotations

from typing import Literal, Self

import htpy as h

from causal_canvas.edits.text import MAX_TYPED_CHARACTERS, SetText, revise
from causal_canvas.edits.text_merge import merged
from causal_canvas.views.context import Context
from causal_canvas.views.drafts import Draft
from causal_canvas.views.html import act, bind, button
from causal_canvas.views.icons import icon_button
from causal_canvas.views.state import DocumentChange, Following, TextPane, digest
from causal_core.document import Document
from causal_core.errors import NotCoveredError, StudyError
from causal_core.formats.lines import to_lines
from causal_core.formats.readers.detect import is_foreign
from causal_core.formats.reading import TextError
from causal_core.words import listed

_LOSSES_NAMED = 5
_HINT = "Type, and the drawing follows. While a line is unfinished, the drawing waits."
_BEHIND = "This text doesn’t show your latest edits yet. You can type here again once it does."
_GUIDE = {
    "Arrows and arcs": "Age -> Statin -> Stroke\nAge -> Diet, Stroke\nDiet <-> Stroke",
    "Kinds of node": "latent: Frailty\nselection: In registry",
    "The question": "treatment: Statin\noutcome: Stroke\nwithin levels of: Age\namong: In registry\nconditioned: Diet",
    "Another population": "population: Trial site\n  differs in: Age",
    "A dataset": "dataset: Trial\n  measured: Diet, Stroke\n  randomised: Statin\n  sampled within: Age\n"
    "  selected by: In registry\n  from: Trial site\n  in use: no",
    "Missing values, in a dataset": "  missing: Stroke [Followed up]",
    "A group, and arrows from all of it": "group: Baseline\n  members: Age, Diet\nBaseline -> Stroke",
    "Order in time": "time 1: Baseline\ntime 2: Statin",
    "Symbols and labels": "symbols: Statin [A], Age [L0]\nlabels: Age [Age at entry]",
    "A name with signs in it": '"Dose, mg" -> Stroke',
}


class TypedText(Following, Draft, frozen=True):
    """What was last typed, and a digest of the study that was showing then. `overtaken` is as in `SetText`."""

    text: str | None = None
    over: str = ""
    overtaken: bool = False

    def following(self, change: DocumentChange) -> Self:
        """Edits that are made elsewhere enter the text, or finishing a line would undo them."""
        try:
            if self.text is None or change.typed or (lines := to_lines(change.after)) == to_lines(change.before):
                return self
        except NotCoveredError:
            return type(self)()
        standing = _standing(change.before, self)
        mergeable = standing != "replaced" and not is_foreign(self.text)
        text = merged(self.text, change.before, change.after, change.renames) if mergeable else None
        if text is None:
            return type(self)(self.text, digest(lines), overtaken=True) if standing == "waiting" else type(self)()
        carried = type(self)(text, digest(lines), self.overtaken)
        return carried if standing == "waiting" or _standing(change.after, carried) == "applied" else type(self)()


def render(context: Context) -> h.Node:
    lines = to_lines(context.document)
    showing = digest(lines)
    typed = context.state(TypedText)
    text, problem = _shown(context.document, lines, typed)
    too_long = len(lines) > MAX_TYPED_CHARACTERS
    return h.section(".text-pane", aria_labelledby="text-title")[
        h.div(".row.spread")[
            h.h2("#text-title")["The study as text"], icon_button("close", "Close the text", act(TextPane()))
        ],
        h.textarea(
            "#study-text",
            {"aria-labelledby": "text-title", "aria-describedby": "text-status", "readonly": too_long},
            {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"},
            bind(
                [SetText("", overtaken=typed.overtaken), TypedText(over=showing, overtaken=typed.overtaken)],
                "text",
                live=True,
            ),
        )["\n" + text],  # A browser drops the first line break in a textarea.
        h.div("#text-status", role="status", tabindex=0)[
            problem or h.p(".muted")["This study is too long to edit as text." if too_long else _HINT]
        ],
        h.div("#text-behind", role="status")[h.p(".card.warn")[_BEHIND]],
        h.details[
            h.summary["What can I write?"],
            h.dl(tabindex=0)[[(h.dt[topic], h.dd[h.pre[example]]) for topic, example in _GUIDE.items()]],
        ],
    ]


def _standing(document: Document, typed: TypedText) -> Literal["applied", "waiting", "replaced"]:
    """Whether the text says what the study does, awaits a fix or a confirmation, or has been left behind."""
    lines = to_lines(document)
    try:
        revision = revise(document, typed.text or "", overtaken=typed.overtaken)
    except StudyError:
        return "waiting"
    if revision.losses and typed.over == digest(lines):
        return "waiting"
    return "applied" if to_lines(revision.document) == lines else "replaced"


def _shown(document: Document, lines: str, typed: TypedText) -> tuple[str, h.Node]:
    """The user's own text, with its comments and order, for as long as it says the same or awaits a fix."""
    text = typed.text
    if text is None or (standing := _standing(document, typed)) == "replaced":
        return lines, None
    discard = button("Discard my typing", act(TypedText()), kind="link")
    try:
        _, losses, notices = revise(document, text, overtaken=typed.overtaken)
    except StudyError as error:
        return text, h.div(".card.warn")[_faulty_line(text, error), h.p[str(error)], discard]
    if standing == "applied":
        return text, [h.p(".card.warn")[notice] for notice in notices]
    named = losses if len(losses) <= _LOSSES_NAMED + 1 else [*losses[:_LOSSES_NAMED], "more"]
    apply = button("Apply", act(SetText(text, confirmed=True), TypedText(text)), kind="primary")
    return text, h.div(".card.warn.stack")[h.p[f"This would remove {listed(named)}."], h.div(".row")[apply, discard]]


def _faulty_line(text: str, error: StudyError) -> h.Node:
    """A textarea has no line numbers, so the line is shown."""
    number = error.line if isinstance(error, TextError) else None
    return [h.pre[line.strip()] for line in text.split("\n")[number - 1 : number]] if number else None
