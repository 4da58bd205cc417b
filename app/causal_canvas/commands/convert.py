"""`causal-canvas convert`: a study in another format. What the format can't hold is said on standard error."""

from __future__ import annotations

import json
import sys
from argparse import Namespace

from causal_core.errors import StudyError
from causal_core.formats.export import caveat, export
from causal_core.formats.files import load_all
from causal_core.formats.study_file import to_json


def run(arguments: Namespace) -> None:
    documents = load_all(arguments.file)
    if arguments.to == "json" and arguments.file.suffix.lower() == ".jsonl":
        for document in documents:
            print(json.dumps(to_json(document), ensure_ascii=False))
        return
    if len(documents) > 1:
        raise StudyError(f"{arguments.file} holds {len(documents):,} studies, and {arguments.to} can hold only one.")
    print(export(documents[0], arguments.to, highlights=arguments.highlights), end="")
    if lost := caveat(documents[0], arguments.to):
        print(f"causal-canvas: {lost}", file=sys.stderr)
