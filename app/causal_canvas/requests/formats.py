"""Requests that bring a study in as text, or take one out."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Literal, TypeAlias

from causal_canvas.requests import Copy, Download, OpenStudy, Request
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.export import FORMATS, caveat, export
from causal_core.formats.files import read_all
from causal_core.formats.latex import beyond_pdflatex
from causal_core.formats.study_file import to_json

FormatName: TypeAlias = Literal[
    "json", "dagitty", "dot", "tikz", "svg", "png", "lines", "python", "r-dagitty", "r-dosearch"
]


class OpenText(Request, frozen=True):
    """Opens a file's content or pasted text, in any format that can be read, as a new study."""

    text: str
    filename: str = ""

    def respond(self, document: Document) -> OpenStudy:  # noqa: ARG002
        try:
            (opened, notices), *others = read_all(self.text, self.filename)
        except StudyError as error:
            raise StudyError(f"{self.filename or 'The pasted text'} wasn’t opened. {error}") from None
        if others:
            notices += (f"The file holds {len(others) + 1:,} studies. This is the first.",)
        title = opened.title or PurePath(self.filename).name.partition(".")[0]
        return OpenStudy(to_json(replace(opened, title=title)), " ".join(notices))


class Export(Request, frozen=True):
    """Downloads the study in a format, or with `copy` puts it on the clipboard."""

    to: FormatName = "json"
    copy: bool = False
    highlights: bool = False
    dataset: int | None = None

    def respond(self, document: Document) -> Download | Copy:
        to = "svg" if self.to == "png" else self.to
        text, lost = export(document, to, highlights=self.highlights, dataset=self.dataset), caveat(document, to)
        if self.copy:
            return Copy(text, f"Copied. {lost}".strip())
        suffix, media_type = (".png", "image/png") if self.to == "png" else FORMATS[to][1:3]
        return Download(file_stem(document) + suffix, media_type, text, lost)


class CopyText(Request, frozen=True):
    """Copies what a view has already written out, so that the copy is the very answer that is shown."""

    text: str
    latex: bool = False

    def respond(self, document: Document) -> Copy:  # noqa: ARG002
        if self.latex and beyond_pdflatex(self.text):
            return Copy(self.text, "Copied. Some names need LuaLaTeX or XeLaTeX, and a font that has their letters.")
        return Copy(self.text, "Copied as LaTeX." if self.latex else "Copied.")


def file_stem(document: Document) -> str:
    """The title, as a file name that every system takes."""
    return "-".join(re.findall(r"\w+", document.title.lower()))[:60] or "study"
