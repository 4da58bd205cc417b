"""Options of the form NAME=VALUE, and those among them whose name is a dataset's."""

from __future__ import annotations

from typing import Any

from causal_core.document import Document
from causal_core.errors import StudyError


def pairs(values: list[str], option: str) -> list[tuple[str, Any]]:
    if lacking := [value for value in values if "=" not in value]:
        raise StudyError(f"{option} takes a name, “=” and a value, but was given “{lacking[0]}”.")
    return [(name.strip(), value) for name, _, value in (value.partition("=") for value in values)]


def by_dataset(document: Document, values: list[str], option: str) -> dict[str | int, str]:
    """A study with one dataset needn't name it."""
    names = document.dataset_names
    found: dict[str | int, str] = {}
    for name, value in pairs([v if "=" in v or len(names) > 1 else f"1={v}" for v in values], option):
        if name.isdecimal() and name not in names and not 1 <= int(name) <= len(names):
            raise StudyError(f"There is no dataset {name}: the study has {len(names)}, counting from 1.")
        key = names.index(name) if name in names else int(name) - 1 if name.isdecimal() else name
        if key in found:
            raise StudyError(f"{option} is given twice for “{name}”.")
        found[key] = value
    return found
