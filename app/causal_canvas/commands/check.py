"""`causal-canvas check`: the verdict on each study in a file."""

from __future__ import annotations

import json
from argparse import Namespace
from time import perf_counter
from typing import Any

from causal_core.answer import Answer
from causal_core.formats.files import load_all
from causal_core.formula.tree import formula_json
from causal_core.identify.solver import Seek, solve
from causal_core.limits import Budget


def run(arguments: Namespace) -> None:
    documents = load_all(arguments.file)
    seek: Seek = "always" if arguments.counterexample else "never" if arguments.search_only else "auto"
    for document in documents:
        started = perf_counter()
        answer = solve(document.study, Budget(arguments.seconds), counterexample=seek, steps=arguments.why)
        print(json.dumps(_as_json(answer, perf_counter() - started), ensure_ascii=False))


def _as_json(answer: Answer, seconds: float) -> dict[str, Any]:
    counterexample = None
    if answer.counterexample:
        from causal_core.models.counterexample import counterexample_json

        counterexample = counterexample_json(answer.counterexample)
    return {
        "verdict": answer.verdict.value,
        "formula": None if answer.formula is None else formula_json(answer.formula),
        "counterexample": counterexample,
        "seconds": round(seconds, 6),
        "method": answer.method,
        "reason": answer.reason,
    }
