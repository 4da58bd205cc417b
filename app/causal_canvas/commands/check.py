"""`causal-canvas check`: the verdict on each study in a file."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from causal_canvas.commands.questions import Questions
from causal_canvas.direction import in_order
from causal_core.answer import Answer, Verdict
from causal_core.document import Document
from causal_core.formats.answer_text import equation_text, formula_text
from causal_core.formula.key import key_text
from causal_core.formula.printing import any_level_note
from causal_core.formula.tree import Term, formula_json
from causal_core.identify.chosen import answering
from causal_core.identify.explaining import explain
from causal_core.identify.solver import Seek
from causal_core.identify.stages import STAGES
from causal_core.limits import Budget
from causal_core.remarks import remarks
from causal_core.remarks.remark import Subject
from causal_core.remarks.verdicts import why_not
from causal_core.steps import Rule, Step

_HEADLINES = {
    Verdict.DERIVABLE: "can be answered",
    Verdict.IMPOSSIBLE: "can’t be answered from these data without further assumptions",
    Verdict.UNDECIDED: "is undecided",
}
_PATIENCE_SECONDS = 1.0
"""A person at a terminal is shown the solver's progress after this long."""


def run(arguments: Namespace) -> None:
    unanswered = {"verdict": Verdict.UNDECIDED.value, "formula": None, "counterexample": None, "seconds": 0}
    documents = Questions(arguments, unanswered, covers={name for stage in STAGES for name in stage.covers})
    seek: Seek = "always" if arguments.counterexample else "never" if arguments.search_only else "auto"
    one_a_line = arguments.file.suffix.lower() == ".jsonl" and not arguments.why
    for number, document in documents:
        started = perf_counter()
        answer = _answer(document, Budget(arguments.seconds), seek, arguments.why)
        seconds = perf_counter() - started
        if arguments.json:
            print(json.dumps(_as_json(document, answer, seconds), ensure_ascii=False))
        elif one_a_line:
            brief = f"{_label(document, number)}: {_verdict(answer)}. {_in_brief(document, answer)}"
            print(in_order(" ".join([brief, *(f"[{remark.headline}]" for remark in remarks(document, answer))])))
        else:
            heading = [f"{_label(document, number)}:"] if document.title or len(documents) > 1 else []
            lines = map(in_order, (*heading, *_in_words(document, answer)))
            print(*lines, sep="\n", end="\n\n" if number < len(documents) else "\n")


def _answer(document: Document, budget: Budget, seek: Seek, with_steps: bool) -> Answer:
    started = perf_counter()
    for report in answering(document, budget, counterexample=seek, steps=with_steps):
        if isinstance(report, str) and perf_counter() - started > _PATIENCE_SECONDS and sys.stderr.isatty():
            print(report, file=sys.stderr)
    assert isinstance(report, Answer)
    return report


def _verdict(answer: Answer) -> str:
    if answer.binary:
        return f"{answer.binary.verdict.value} for a binary treatment, otherwise {answer.verdict.value}"
    return answer.verdict.value


def _label(document: Document, number: int) -> str:
    return " ".join((document.title or str(document.extra.get("id", f"Study {number}"))).split())


def _as_json(document: Document, answer: Answer, seconds: float) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "verdict": answer.verdict.value,
        "formula": None,
        "counterexample": None,
        "seconds": round(seconds, 6),
        "method": answer.method,
        "reason": answer.reason,
        "remarks": [{"kind": each.kind, "text": str(each)} for each in remarks(document, answer)],
    }
    if answer.binary:
        fields["if_binary"] = answer.binary.verdict.value
        fields["binary"] = {"method": answer.binary.method, "formula": None, **_derivation(document, answer.binary)}
    if answer.counterexample:
        from causal_core.models.counterexample import counterexample_json  # It brings numpy, which is slow to load.

        fields["counterexample"] = counterexample_json(answer.counterexample)
    return fields | _derivation(document, answer)


def _derivation(document: Document, answer: Answer) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if answer.formula is not None:
        fields["formula"] = formula_json(answer.formula, document.study.data, document.query.do)
    if answer.steps:
        fields["steps"] = [
            {
                "rule": step.rule.value,
                "equation": _equation(document, step),
                "independence": step.independence and str(step.independence),
                "explanation": explain(step, document.dataset_names),
            }
            for step in answer.steps
        ]
    return fields


def _in_brief(document: Document, answer: Answer) -> str:
    if answer.formula is None:
        return f"{answer.reason} {_in_brief(document, answer.best)}" if answer.best.formula else answer.reason
    note = any_level_note(answer.formula, document.query.variables)
    return ". ".join(filter(None, (formula_text(document, answer.formula), note)))


def _in_words(document: Document, answer: Answer) -> Iterator[str]:
    headline = _HEADLINES[answer.verdict]
    if answer.if_binary:
        headline = f"{_HEADLINES[answer.if_binary]} for a binary treatment. With three or more levels it {headline}"
    yield f"{Term.of(document.study)} {headline}."
    obstacles = [each for each in why_not(Subject(document, answer)) or () if each.kind == "obstacle"]
    if len(obstacles) > 1:
        yield f"{len(obstacles)} things stand in the way."
    yield from (f"  {each}" for each in obstacles)
    yield f"{answer.method}. {answer.reason}" if answer.verdict != Verdict.UNDECIDED else answer.reason
    best = answer.best
    if best.formula is not None:
        yield f"\n    {formula_text(document, best.formula)}"
        if note := any_level_note(best.formula, document.query.variables):
            yield f"\n{note}"
    for remark in remarks(document, answer):
        yield f"\n{'Warning' if remark.warns else 'Note'}: {remark}"
    for number, step in enumerate(best.steps, start=1):
        equation = step.term if step.rule is Rule.READ and len(document.cards) == 1 else _equation(document, step)
        yield f"\n{number:>3}. {equation}"
        yield f"     {step.rule.value}. {explain(step, document.dataset_names)}"
        if step.independence:
            yield f"     In the diagram: {step.independence}."
    if key := key_text((side for step in best.steps for side in (step.term, step.result)), document.vocabulary):
        yield f"\n{key}"
    if answer.counterexample:
        from causal_canvas.commands.check_worlds import two_worlds  # It brings numpy too.

        yield from two_worlds(answer.counterexample, document)


def _equation(document: Document, step: Step) -> str:
    return equation_text(step.term, step.result, document.dataset_names, document.vocabulary)
