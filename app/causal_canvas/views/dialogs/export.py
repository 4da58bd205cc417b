"""The Export dialog: the study file, the figure, the answer, and other tools' formats."""

from __future__ import annotations

from urllib.parse import quote

import htpy as h

from causal_canvas.requests.formats import Export, FormatName
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.copying import copy_derivation, copy_formula, download_report, protocol_button
from causal_canvas.views.gate import gated
from causal_canvas.views.html import act, bind, button, offline, section, tick
from causal_core.document import Document
from causal_core.formats.export import caveat
from causal_core.formats.svg import to_svg

_MOST_LINKS_PREVIEWED = 150
_TEXTS: dict[FormatName, tuple[str, str]] = {
    "dagitty": ("DAGitty", "Model code to paste into dagitty.net."),
    "dot": ("Graphviz", "The diagram in the DOT language."),
    "lines": ("Plain text", "The lines of the Text view."),
}
_SCRIPTS: dict[FormatName, tuple[str, str]] = {
    "python": ("Python", "Repeats this analysis with causal_core."),
    "r-dagitty": ("R, with dagitty", "Lists adjustment sets and implications."),
    "r-dosearch": ("R, with dosearch", "Searches for a formula from the same datasets."),
}


class FigureOptions(ViewState, frozen=True):
    highlights: bool = False


def render(context: Context) -> h.Node:
    document = context.document
    return h.div(".export")[
        h.div(".card.export-main")[
            _row(
                "Study file",
                "Holds everything, and opens here again.",
                button("Save study file", act(Export("json")), offline("save"), {"data-focus": True}, kind="primary"),
            ),
            _row(
                "Report",
                "For a protocol or a pre-registration.",
                h.div(".row")[protocol_button(), download_report()],
            ),
        ],
        section("Figure", gated(_figure, context)),
        section("Answer", gated(_answer, context)),
        section("Diagram for other tools", [_text_row(document, to, *words) for to, words in _TEXTS.items()]),
        section("Script", [_text_row(document, to, *words) for to, words in _SCRIPTS.items()]),
    ]


def _figure(context: Context) -> h.Node:
    document, lit = context.document, context.state(FigureOptions).highlights
    kinds: dict[FormatName, str] = {"png": "PNG", "svg": "SVG", "tikz": "TikZ"}
    preview = None
    if len(document.diagram.links) + len(document.diagram.nodes) <= _MOST_LINKS_PREVIEWED:
        svg = to_svg(document, highlights=lit, dataset=context.dataset)
        preview = h.img(src=f"data:image/svg+xml,{quote(svg, safe=' =/:,')}", alt="The figure as it will be saved")
    return h.div(".export-figure")[
        preview,
        h.div(".stack")[
            h.p(".muted")["PNG for slides and Word, SVG for journals, TikZ for LaTeX. All read well in greyscale."],
            tick("Highlight the open paths", lit, bind(FigureOptions(), "highlights")),
            h.div(".row")[
                [
                    button(label, {"aria-label": f"Download {label}"}, act(Export(to, False, lit, context.dataset)))
                    for to, label in kinds.items()
                ]
            ],
            _caveat(document, "tikz"),
        ],
    ]


def _answer(context: Context) -> h.Node:
    document, answer = context.document, context.answer and context.answer.best
    if answer is None or answer.formula is None:
        return h.p(".muted")["Once the question can be answered, its formula and derivation can be copied here."]
    return [
        _row(
            "Formula", "The question and its answer, as one equation.", copy_formula(document, answer.formula, kind="")
        ),
        _row(
            "Derivation",
            "Each step, with its rule.",
            copy_derivation(document, answer.formula, answer.steps, kind=""),
        ),
    ]


def _text_row(document: Document, to: FormatName, title: str, purpose: str) -> h.Element:
    buttons = [
        button(verb, {"aria-label": f"{verb} {title}"}, act(Export(to, copy=verb == "Copy")))
        for verb in ("Copy", "Download")
    ]
    return _row(title, purpose, h.div(".row")[buttons], _caveat(document, to))


def _caveat(document: Document, to: str) -> h.Node:
    return (lost := caveat(document, to)) and h.p(".export-caveat")[lost]


def _row(title: str, purpose: str, actions: h.Node, note: h.Node = None) -> h.Element:
    return h.div(".export-row")[h.div[h.h3[title], h.p(".muted")[purpose], note], actions]
