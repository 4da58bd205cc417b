"""`causal-canvas plan`: the cheapest changes to the data that make the question answerable."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from time import perf_counter
from typing import Any

import msgspec

from causal_canvas.commands.questions import Questions
from causal_canvas.direction import in_order
from causal_core.document import Document
from causal_core.formula.key import key_text
from causal_core.formula.printing import to_text
from causal_core.formula.tree import Formula, formula_json
from causal_core.limits import Budget
from causal_core.planning.costs import Costs, amount
from causal_core.planning.documents import with_data
from causal_core.planning.liftings import fewest_liftings
from causal_core.planning.remedies import ANY_LEVELS, TWO_LEVELS, Plan, Remedies, remedies


def run(arguments: Namespace) -> None:
    documents = Questions(arguments, {"plans": [], "proved": False, "seconds": 0})
    for _, document in documents:
        start = perf_counter()
        study, costs, deadline = document.study, Costs.of(document), Budget(arguments.seconds).start()
        found = remedies(study, costs, Budget(arguments.seconds))
        stuck = found.found_short and not found.plans
        liftings = fewest_liftings(study, costs, Budget(deadline.remaining)) if stuck else ()
        ways_out = [each.sentence(study, document.dataset_names) for each in liftings]
        seconds = perf_counter() - start
        if arguments.json:
            plans = [_plan_json(plan, document) for plan in found.plans]
            fields = {"plans": plans, "proved": found.proved, "seconds": seconds}
            if found.if_binary:
                fields["if_binary"] = [_plan_json(plan, document) for plan in found.if_binary]
            print(json.dumps(fields | {"liftings": ways_out} if stuck else fields), flush=True)
        else:
            text = "\n  ".join([_for_people(found, document) + " There would be one:" * bool(ways_out), *ways_out])
            print(in_order(text), end="\n\n" if len(documents) > 1 else "\n", flush=True)


def _plan_json(plan: Plan, document: Document) -> dict[str, Any]:
    return {
        "cost": int(plan.cost) if plan.cost == int(plan.cost) else plan.cost,
        "data": msgspec.to_builtins(plan.data),
        "formula": formula_json(plan.formula, plan.data, document.query.do),
        "kind": plan.kind.name.lower(),
        "sentence": plan.sentence(document.dataset_names),
    }


def _for_people(found: Remedies, document: Document) -> str:
    if found.plans and not found.plans[0].changes:
        formula = _written(found.plans[0].formula, document)
        return f"The question can be answered already, so no plan is needed.\n  {formula}"
    binary = [f"{TWO_LEVELS}:", *_listed(found.if_binary, document), f"\n{ANY_LEVELS}:"] if found.if_binary else []
    return "\n".join([*binary, *_listed(found.plans, document), found.standing])


def _listed(plans: tuple[Plan, ...], document: Document) -> Iterator[str]:
    for number, plan in enumerate(plans, start=1):
        if plan.changes:
            yield f"{number}. {plan.kind.value}, at a cost of {amount(plan.cost)}"
        yield f"   {plan.sentence(document.dataset_names)}"
        yield f"   {_written(plan.formula, with_data(document, plan.data))}"


def _written(formula: Formula, document: Document) -> str:
    text = to_text(formula, document.dataset_names, (), document.vocabulary)
    return ", ".join(filter(None, (text, key_text([formula], document.vocabulary))))
