"""Every format that a study can be written in, and what each can't hold."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from msgspec import structs

from causal_core.annotations import Lesson, NodeDetail
from causal_core.data import EXTENSIONS
from causal_core.description import coverage
from causal_core.document import Document
from causal_core.formats.dagitty import changed_names, to_dagitty
from causal_core.formats.dot import to_dot
from causal_core.formats.latex import beyond_pdflatex, with_symbols
from causal_core.formats.lines import to_lines
from causal_core.formats.scripts import to_python, to_r_dagitty, to_r_dosearch
from causal_core.formats.study_file import to_study_file
from causal_core.formats.svg import to_svg
from causal_core.formats.tikz import to_tikz
from causal_core.study import default_dataset
from causal_core.words import listed

_DATA, _POPULATIONS, _GIVEN, _AMONG = "the datasets", "the populations", "“within levels of”", "“among those selected”"
_LAYOUT, _TITLE, _KIND = "the layout", "the title", "the kind of effect"
_EXTRAS = ("notes", "costs and limits", "the settings for Numbers", "the lesson")
_GROUPS, _TIMES, _SYMBOLS, _LABELS = "the groups", "the times", "the symbols", "the labels"
_ARRANGEMENT = (_GROUPS, _TIMES, _SYMBOLS)
_NOT_IN_DAGITTY = (_DATA, _POPULATIONS, _GIVEN, _AMONG, _KIND, _TITLE, _LABELS, *_ARRANGEMENT, *_EXTRAS)
_NOT_IN_DOT = (_DATA, _AMONG, _KIND, _TITLE, *_ARRANGEMENT, *_EXTRAS)
_DOSEARCH_VARIABLES = 15


class Format(NamedTuple):
    """`lacks` is what it can't hold of a study. A figure or a script isn't expected to hold what it has no use for.

    It declines a study with an extension that isn't familiar, unless it `covers` that.
    """

    title: str
    suffix: str
    media_type: str
    write: Callable[..., str]
    lacks: Collection[str] = ()
    is_figure: bool = False
    covers: Collection[str] = ()


FORMATS = {
    "json": Format("The study file", ".json", "application/json", to_study_file, covers=EXTENSIONS),
    "dagitty": Format("DAGitty code", ".dagitty.txt", "text/plain", to_dagitty, _NOT_IN_DAGITTY, covers=EXTENSIONS),
    "dot": Format("DOT", ".dot", "text/vnd.graphviz", to_dot, _NOT_IN_DOT, covers=EXTENSIONS),
    "tikz": Format("TikZ", ".tex", "application/x-tex", to_tikz, is_figure=True, covers=EXTENSIONS),
    "svg": Format("SVG", ".svg", "image/svg+xml", to_svg, is_figure=True, covers=EXTENSIONS),
    "lines": Format("Plain text", ".txt", "text/plain", to_lines, (_LAYOUT, *_EXTRAS), covers=EXTENSIONS),
    "python": Format("The Python script", ".py", "text/x-python", to_python, covers=EXTENSIONS),
    "r-dagitty": Format(
        "dagitty", ".dagitty.R", "text/plain", to_r_dagitty, (_DATA, _POPULATIONS, _GIVEN, _AMONG, _KIND)
    ),
    "r-dosearch": Format("dosearch", ".dosearch.R", "text/plain", to_r_dosearch),
}


def export(document: Document, to: str, *, highlights: bool = False, dataset: int | None = None) -> str:
    """The study in one of `FORMATS`. `highlights` and `dataset` matter only to figures."""
    chosen = FORMATS[to]
    document.study.require_familiar(*chosen.covers)
    return (
        chosen.write(document, highlights=highlights, dataset=dataset) if chosen.is_figure else chosen.write(document)
    )


def caveat(document: Document, to: str) -> str:
    """What this study loses in the format, in a sentence or two; empty if it loses nothing."""
    chosen, diagram = FORMATS[to], document.diagram
    lost = [part for part in _parts_of(document) if part in chosen.lacks] if chosen.lacks else []
    sentences = [f"{chosen.title} can’t hold {listed(lost, 'or')}."] if lost else []
    if "dagitty" in to and (reserved := [f"“{name}”" for name in changed_names(diagram.order)]):
        sentences.append(f"DAGitty forbids the name {listed(reserved)}, so a number is added to it.")
    if to == "tikz" and beyond_pdflatex(with_symbols("".join((*map(document.label, diagram.nodes), *document.group)))):
        sentences.append("pdfLaTeX prints some characters of these names as “?”. LuaLaTeX can print them.")
    covering = coverage(document.study)
    if covering and _DATA in chosen.lacks:
        sentences.append("Each indicator of missing values becomes a selection, as if only complete cases were kept.")
    if to == "r-dosearch" and any(names[1:] for names in covering.values()):
        sentences.append("dosearch needs an indicator for each variable. It gets copies, and may find less with them.")
    added = sum(map(len, diagram.differences.values())) + sum(map(len, covering.values()))
    if to == "r-dosearch" and len(diagram.order) + added > _DOSEARCH_VARIABLES:
        sentences.append(f"dosearch refuses more than {_DOSEARCH_VARIABLES} variables, S-nodes included.")
    return " ".join(sentences)


def _parts_of(document: Document) -> list[str]:
    nodes, links = document.node_details.values(), document.link_details.values()
    present = {
        _DATA: document.study.data != (default_dataset(document.diagram),),
        _POPULATIONS: document.diagram.populations,
        _GIVEN: document.query.given,
        _AMONG: document.query.selected,
        _KIND: document.query.extensions or document.query.effect != "total",
        _LAYOUT: document.positions,
        _TITLE: document.title,
        _GROUPS: document.groups,
        _TIMES: document.timeline.times,
        _SYMBOLS: document.vocabulary.symbols,
        _LABELS: any(detail.label for detail in nodes),
    }
    extras = (
        any(detail.note for detail in nodes) or any(detail.note for detail in links),
        any(
            structs.replace(detail, position=None, note="", label="", symbol="", time=None) != NodeDetail()
            for detail in nodes
        ),
        any(detail.strength is not None for detail in links),
        document.lesson != Lesson(),
    )
    return [part for part, there in (*present.items(), *zip(_EXTRAS, extras, strict=True)) if there]
