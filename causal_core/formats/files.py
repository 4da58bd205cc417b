"""Reading documents from files."""

from __future__ import annotations

from pathlib import Path

from causal_core.document import Document
from causal_core.formats.study_file import parse_study_file


def load_all(path: str | Path) -> list[Document]:
    """The documents in a file: one, or one a line if it is a `.jsonl` file."""
    path = Path(path)
    text = path.read_text(encoding="utf-8-sig")
    parts = [line for line in text.split("\n") if line.strip()] if path.suffix.lower() == ".jsonl" else [text]
    return [parse_study_file(part) for part in parts]
