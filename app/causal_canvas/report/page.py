"""The report's page: its order, its styles and its fonts. It holds no script, and refers to no other file.

It is a view like the editor's, and asks for the same analyses, so the two agree.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cache
from pathlib import Path

import htpy as h
from markupsafe import Markup

from causal_canvas.analyses import OnTheSpot
from causal_canvas.attachments import Attachment
from causal_canvas.direction import html_in_order
from causal_canvas.edits.files import UseFile
from causal_canvas.report import assumptions, estimate, findings, setting
from causal_canvas.static_files import STATIC
from causal_canvas.views import protocol
from causal_canvas.views.context import Context, View
from causal_canvas.views.estimate.work import Trouble, outcome_of
from causal_canvas.views.gate import Covering, gated
from causal_canvas.views.protocol import FURTHER_TITLES, FurtherSections
from causal_core.data import DATASET_EXTENSIONS, EXTENSIONS, QUERY_EXTENSIONS
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.identify.stages import require_stage
from causal_core.limits import DEFAULT_BUDGET, Budget

_STYLES = ("tokens.css", "base.css", "components.css", "formula.css", "derivation.css", "protocol.css")
_FONTS = {"Inter": ("inter", "100 900"), "STIX Two Math": ("stix-two-math", "400")}
_NOTHING_FROM_OUTSIDE = "default-src 'none'; style-src 'unsafe-inline'; font-src data:"

_USUAL: dict[str, View] = {
    "Question": Covering(lambda context: setting.question(context.document), DATASET_EXTENSIONS),
    "Verdict": findings.verdict,
    "Estimate": estimate.render,
    "Methods": findings.methods_section,
    "Diagram": Covering(lambda context: setting.diagram(context.document), EXTENSIONS),
    "Datasets": Covering(lambda context: setting.datasets(context.document), QUERY_EXTENSIONS),
    "Variables": lambda context: context.answer is not None and protocol.role_table(context),
    "Analysis": findings.analysis,
    "Plans": findings.plans,
    "Assumptions": assumptions.in_brief,
}
"""Together they should print on four pages. A section that draws nothing is left out."""
_FURTHER: dict[str, View] = {
    "hangs_on": assumptions.hung_on,
    "links": assumptions.every_link,
    "savings": findings.savings,
    "implications": findings.implications,
    "derivation": findings.derivation,
}


def report_html(
    document: Document,
    budget: Budget = DEFAULT_BUDGET,
    further: Iterable[str] = (),
    files: Mapping[int, Path] | None = None,
) -> str:
    """The report away from the editor. `further` names fields of `FurtherSections`, and `files` go by position."""
    require_stage(document.study)
    attached = {}
    for position, path in (files or {}).items():
        from causal_core.rows.reading import content_of  # It brings numpy.

        card = document.cards[position].id
        document = UseFile(card, path.name).apply(document)
        attached[card] = Attachment(path.name, content_of(path))
    view_state = {FurtherSections.__name__: dict.fromkeys(further, True)}
    context = Context(document, view_state, OnTheSpot(), attached, budget.seconds)
    outcome = outcome_of(context) if document.study.is_familiar else ()
    if trouble := next((news for news in outcome if isinstance(news, Trouble)), None):
        raise StudyError(trouble.words)
    return render(context)


def _release() -> str:
    from importlib.metadata import version  # The site fetches what this imports, so it is a worker's job.

    return version("causal-canvas")


def render(context: Context) -> str:
    title, chosen = context.document.title or "Causal study", context.state(FurtherSections)
    views = _USUAL | {FURTHER_TITLES[field]: view for field, view in _FURTHER.items() if getattr(chosen, field)}
    parts = {heading: gated(view, context) for heading, view in views.items()}
    made = f"Made with Causal Canvas {context.analyses.value(_release).value} on {date.today().isoformat()}."
    page = h.html(lang="en")[
        h.head[
            h.meta(charset="utf-8"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.meta({"http-equiv": "Content-Security-Policy"}, content=_NOTHING_FROM_OUTSIDE),
            h.title[title],
            h.style[Markup(_styles())],
        ],
        h.body(".editor.report")[
            h.header[h.h1(dir="auto")[title], h.p(".muted")[made]],
            h.main[[h.section(".part")[h.h2[heading], body] for heading, body in parts.items() if body]],
        ],
    ]
    # Plain text: `str` would give `Markup`, which messages can't hold.
    return html_in_order("".join(page.iter_chunks()))


@cache
def _styles() -> str:
    fonts = (
        f'@font-face {{ font-family: "{family}"; font-weight: {weights}; src: url("data:font/woff2;base64,{data}"); }}'
        for family, (stem, weights) in _FONTS.items()
        for data in [b64encode((STATIC / "fonts" / f"{stem}.woff2").read_bytes()).decode()]
    )
    sheets = (*(STATIC / "styles" / name for name in _STYLES), STATIC / "report.css")
    return "\n".join([*fonts, *(path.read_text(encoding="utf-8") for path in sheets)])
