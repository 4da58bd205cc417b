"""A lecturer's own studies, added to the examples. Their folders hold other things too, which are never published."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from causal_canvas.edits.offline import load_all
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.files import find, text_in
from causal_core.formats.readers.markdown import chunks_in
from causal_core.formats.readers.tables import table_reader
from causal_core.formats.reading import TextError, looks_like_json
from causal_core.formats.study_file import to_study_file
from causal_core.layout import placed
from causal_core.words import few

_OF_DIAGRAMS = (".json", ".jsonl", ".dag", ".dagitty", ".dot", ".gv", ".gml", ".mmd", ".mermaid")
_OF_TEXT = ("", ".txt", ".md", ".qmd", ".rmd", ".r")
_OF_TABLES = (".csv", ".tsv", ".tab")
_ABOUT_THE_FOLDER = ("readme", "license", "licence", "changelog")
_TABLE = "a table may hold rows of data (to add an edge list or a matrix, open it in the editor and export the study)"


@dataclass
class Topic:
    name: str
    studies: list[Document] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by the file's name."""

    def account(self) -> str:
        added = few(f"“{study.title}”" for study in self.studies) or "nothing"
        lines = (f"  {name} is left out: {reason}." for name, reason in self.left_out.items())
        return "\n".join([f"From {self.name}, Examples gains {added}.", *lines])


def topic_in(folder: Path) -> Topic:
    """The studies come in the order of their files' names. A broken one is an error."""
    if not folder.is_dir():
        raise StudyError(f"There is no folder {folder}.")
    topic, faults = Topic(folder.resolve().name), []
    for file in sorted(folder.glob("[!.]*"), key=_natural_order):
        if reason := _why_left_out(file):
            topic.left_out[file.name] = reason
            continue
        try:
            topic.studies += [replace(placed(study), title=study.title or file.stem) for study in load_all(file)]
        except StudyError as error:
            faults.append(str(error))
    if faults:
        raise StudyError("\n".join(["Mend each of these files, or move it out of its folder.", *faults]))
    return topic


def add(topics: Sequence[Topic], examples: Path) -> None:
    """Ahead of the built-in topics."""
    names = (f"own-{number}" for number in count(1))
    for number, topic in enumerate(topics):
        (folder := examples / f"0{number:03}-{topic.name}").mkdir()
        for place, study in enumerate(topic.studies):
            (folder / f"{place:04}-{next(names)}.json").write_text(to_study_file(study), encoding="utf-8")


def _why_left_out(file: Path) -> str:
    """Empty for a study, whether or not it is sound."""
    suffix = file.suffix.lower()
    if file.is_dir():
        return "a folder needs a --studies of its own"
    if suffix in _OF_DIAGRAMS:
        return ""
    if suffix in _OF_TABLES:
        return _TABLE
    if suffix not in _OF_TEXT or file.stem.lower() in _ABOUT_THE_FOLDER:
        return "its name isn’t that of a study"
    return _why_no_study(file)


def _why_no_study(file: Path) -> str:
    text = ""
    try:
        text = text_in(file)
        if table_reader(text):  # Columns named “parent” and “child” may as well be people.
            return _TABLE
        if file.suffix.lower() == ".md" and not chunks_in(text):
            return "it has no chunk of code"
        find(text, file.name)
    except StudyError as error:
        if not (isinstance(error, TextError) or looks_like_json(text)):
            return f"no diagram was found in it ({str(error).partition('. ')[0].rstrip('.')})"
    return ""


def _natural_order(file: Path) -> list[str]:
    """Week 2 comes before week 10."""
    return [part.zfill(10) if part.isdigit() else part for part in re.split(r"(\d+)", file.name.casefold())]
