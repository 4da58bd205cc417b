"""Reading a file of studies for a command that answers their questions."""

from __future__ import annotations

from pathlib import Path

from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.files import load_all


def load_questions(path: Path) -> list[Document]:
    """A study with no question is refused before any is answered."""
    documents = load_all(path)
    for number, document in enumerate(documents, start=1):
        try:
            document.study.require_question()
        except StudyError as error:
            place = f"{path}, study {number}" if len(documents) > 1 else path
            raise StudyError(f"{place}: {error}") from None
    return documents
