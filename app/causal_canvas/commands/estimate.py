"""`causal-canvas estimate`: the question's answer as a number, from files of rows."""

from __future__ import annotations

import json
from argparse import Namespace
from typing import Any

import msgspec

import causal_core
from causal_canvas.attachments import at_hand
from causal_canvas.commands.datasets import by_dataset, pairs
from causal_canvas.commands.questions import Questions
from causal_canvas.direction import in_order
from causal_core.api.estimates import as_files
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.estimation.methods import described
from causal_core.limits import Budget
from causal_core.rows.matching import UnclearWeightsError
from causal_core.rows.reading import read_rows


def run(arguments: Namespace) -> None:
    for _, document in Questions(arguments, {"estimate": None}):
        tables = as_files(document, by_dataset(document, arguments.data, "--data") or _example_rows(document)).rows
        choices: dict[str, Any] = {
            option: {name: value.split(",") for name, value in pairs(getattr(arguments, option), f"--{option}")}
            for option in ("levels", "limits")
        }
        options: dict[str, Any] = {
            "kinds": dict(pairs(arguments.kind, "--kind")),
            "counts": by_dataset(document, arguments.counts, "--counts"),
            "weights": by_dataset(document, arguments.weights, "--weights"),
        }
        try:
            found = causal_core.estimate(document, tables, budget=Budget(arguments.seconds), **choices, **options)
        except UnclearWeightsError as error:
            raise StudyError(
                f"{error} Add --counts N=COLUMN, --weights N=COLUMN or, for neither, --weights N="
            ) from None
        if arguments.json:
            headline = {"estimate": found.estimate, "low": found.low, "high": found.high}
            fields = (
                headline | msgspec.to_builtins(found)
                if found.comparisons or found.partial or found.notes
                else {"estimate": None}
            )
            print(json.dumps(fields | {"reason": found.reason} if found.reason else fields, ensure_ascii=False))
        else:
            _say([*str(found).splitlines(), *described(found, document.dataset_names)])
            if tables:
                _say(str(causal_core.check_diagram(document, tables, **options)).splitlines())


def _say(lines: list[str]) -> None:
    """At once, since the tests that follow an estimate can take longer than it did."""
    print("\n".join(map(in_order, lines)), flush=True)


def _example_rows(document: Document) -> dict[str | int, Any]:
    return {index: read_rows(file.name, file.content) for index, file in at_hand(document, {})}
