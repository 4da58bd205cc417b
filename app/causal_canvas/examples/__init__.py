"""The built-in examples: study files at `<order>-<topic>/<order>-<name>.json` in this folder."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from causal_core.annotations import Lesson
from causal_core.diagram import Names, require_known
from causal_core.document import Document
from causal_core.formats.study_file import parse_study_file
from causal_core.words import capitalised

FIRST_VISIT = "statins"


@cache
def example_files() -> dict[str, Path]:
    """Each example's file by its name, in the gallery's order."""
    return {path.stem.partition("-")[2]: path for path in sorted(Path(__file__).parent.glob("*/*.json"))}


def topics() -> dict[str, Names]:
    """The examples' names, by topic. A site's own folders may share a name, with each other or with one of these."""
    by_topic: dict[str, Names] = {}
    for name, file in example_files().items():
        topic = file.parent.name.partition("-")[2]
        topic = capitalised(topic.replace("-", " ")) if topic.islower() else topic
        by_topic[topic] = (*by_topic.get(topic, ()), name)
    return by_topic


def example_text(name: str) -> str:
    require_known([name], example_files(), "The call", "an example")
    return example_files()[name].read_text(encoding="utf-8")


@cache
def example(name: str) -> Document:
    return parse_study_file(example_text(name))


def first_study() -> Document:
    """What a first visit shows. It comes without its lesson, so that one line of guidance is all there is to read."""
    return replace(example(FIRST_VISIT), lesson=Lesson())
