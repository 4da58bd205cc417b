"""`causal-canvas report`: one self-contained HTML page about a study, or just its methods paragraph."""

from __future__ import annotations

from argparse import Namespace

import causal_core
from causal_canvas.commands.datasets import by_dataset
from causal_canvas.edits.offline import load
from causal_core.limits import Budget


def run(arguments: Namespace) -> None:
    document, budget = load(arguments.file, arguments.diagram), Budget(arguments.seconds)
    files = by_dataset(document, arguments.data, "--data")
    if arguments.only:
        estimate = causal_core.estimate(document, files, budget=budget) if files else None
        found = causal_core.methods_paragraph(document, causal_core.solve(document, budget), estimate)
        print(found.bibtex if arguments.only == "bibtex" else found)
    else:
        print(causal_core.report(document, files, further=arguments.further, budget=budget))
