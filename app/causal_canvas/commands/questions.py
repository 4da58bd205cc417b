"""Reading a file of studies for a command that answers their questions."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Collection, Iterator, Mapping

from causal_canvas.direction import in_order
from causal_canvas.edits.offline import load_all
from causal_core.data import FAMILIAR
from causal_core.document import Document
from causal_core.errors import StudyError


class Questions:
    """The studies that ask something, each with its number in the file.

    It is the commands' gate: each extension must be familiar, or one that the command `covers`. Among several, a study
    that is declined or asks nothing still gets its line: `unanswered` in JSON, with the reason.
    """

    def __init__(self, arguments: Namespace, unanswered: Mapping[str, object], covers: Collection[str] = ()) -> None:
        self._arguments, self._unanswered, self._covers = arguments, unanswered, covers
        self._documents = load_all(arguments.file, arguments.diagram)

    def __len__(self) -> int:
        return len(self._documents)

    def __iter__(self) -> Iterator[tuple[int, Document]]:
        for number, document in enumerate(self._documents, start=1):
            try:
                document.study.require_question(*FAMILIAR, *self._covers)
            except StudyError as error:
                self._pass_over(document.title or f"Study {number}", str(error))
            else:
                yield number, document

    def _pass_over(self, label: str, reason: str) -> None:
        arguments = self._arguments
        if len(self) == 1:
            raise StudyError(f"{arguments.file}: {reason}")
        as_json = json.dumps({**self._unanswered, "reason": reason})
        print(as_json if arguments.json else in_order(f"{' '.join(label.split())}: {reason}"))
