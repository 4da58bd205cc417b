"""The built-in examples: study files in this folder, named by their place in the gallery and their name."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from causal_core.annotations import Lesson
from causal_core.diagram import require_known
from causal_core.document import Document
from causal_core.formats.study_file import parse_study_file

FIRST_VISIT = "statins"


@cache
def example_files() -> dict[str, Path]:
    """Each example's file by its name, in the gallery's order. A file's folder is its topic."""
    return {path.stem.partition("-")[2]: path for path in sorted(Path(__file__).parent.glob("*/*.json"))}


@cache
def example(name: str) -> Document:
    require_known([name], example_files(), "The command", "an example")
    return parse_study_file(example_files()[name].read_text(encoding="utf-8"))


def topic(name: str) -> str:
    return example_files()[name].parent.name.partition("-")[2].replace("-", " ").capitalize()


def first_study() -> Document:
    """What a first visit shows. It comes without its lesson, so that one line of guidance is all there is to read."""
    return replace(example(FIRST_VISIT), lesson=Lesson())
