"""The parts of the report that follow from the study: its verdict, plans, implications and derivation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import htpy as h

from causal_canvas.report.setting import table
from causal_canvas.views.context import Context
from causal_canvas.views.design import plans as plans_view
from causal_canvas.views.design import savings as savings_view
from causal_canvas.views.design.analysis import instructions
from causal_canvas.views.design.limits import liftings_of
from causal_canvas.views.formula import any_level, typeset
from causal_canvas.views.protocol import methods_of, paragraph
from causal_canvas.views.verdict import settled
from causal_canvas.views.why.derivation import printed_steps
from causal_core.annotations import NodeDetail
from causal_core.answer import Verdict
from causal_core.data import Dataset
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.formula.tree import Formula, Term
from causal_core.limits import Budget
from causal_core.listing import End, limited, split
from causal_core.planning.costs import LIMIT_WORDS, Costs, amount
from causal_core.planning.documents import with_data
from causal_core.planning.remedies import ANY_LEVELS, TWO_LEVELS, Remedies
from causal_core.planning.savings import Savings
from causal_core.remarks.counterfactuals import witness_worlds
from causal_core.remarks.verdicts import after_method, for_binary, why_not
from causal_core.separation.implications import describe_independence, implied_independences
from causal_core.separation.independence import Independence
from causal_core.words import listed

_MOST_IMPLICATIONS = 40
_MOST_SAVINGS = 3
_SECONDS_FOR_A_LIST = 2
_VERDICTS = {
    Verdict.DERIVABLE: ("good", "The question can be answered from these data, if the assumptions below hold."),
    Verdict.IMPOSSIBLE: ("bad", "The question can’t be answered from these data without further assumptions."),
    Verdict.UNDECIDED: ("warn", "Undecided: no formula was found, nor a proof that there is none."),
}


def verdict(context: Context) -> h.Node:
    document, answer = context.document, settled(context) if context.study.has_question else None
    if answer is None:
        return None
    (tone, headline), reason = _VERDICTS[answer.verdict], answer.reason_in(document.vocabulary)
    obstacles = [h.li[str(each)] for each in why_not(context.subject) or ()]
    if proviso := for_binary(answer):
        tone, headline, obstacles = "warn", f"{proviso.headline}.", [h.li[f"{proviso.detail} {reason}"]]
    best = answer.best
    return [
        h.div({"class": f"card stack {tone}", "data-verdict": answer.verdict.value})[
            h.p(".lead")[headline],
            best.formula is not None
            and [
                h.p[h.strong[best.method], after_method(best, document), " ", best.reason_in(document.vocabulary)],
                _equation(best.formula, document),
            ],
            obstacles and h.ul[obstacles],
            answer.verdict is Verdict.UNDECIDED and not proviso and h.p[reason],
            [h.p[sentence] for sentence in witness_worlds(document)],
        ],
        [
            h.p({"data-note": remark.kind})[h.strong["Warning. " if remark.warns else "Note. "], str(remark)]
            for remark in context.remarks
        ],
    ]


def methods_section(context: Context) -> h.Node:
    return context.answer is not None and paragraph(methods_of(context))


def _equation(formula: Formula, document: Document) -> h.Node:
    asked = typeset(Term.of(document.study), document)
    equation = h.p[asked, " = ", typeset(formula, document, document.query.variables)]
    return [equation, any_level(formula, document)]


def analysis(context: Context) -> h.Node:
    return None if context.formula is None else instructions(context.formula, context.document)


def derivation(context: Context) -> h.Node:
    answer = context.answer and context.answer.best
    return (
        None
        if answer is None or answer.formula is None
        else printed_steps(answer.steps, answer.formula, context.document)
    )


def plans(context: Context) -> h.Node:
    if context.answer is None or context.answer.formula is not None:
        return None
    document, found = context.document, plans_view.searching(context).latest or Remedies()
    binary, rows = (
        [(p.kind.value, p.sentence(document.dataset_names, document.vocabulary), amount(p.cost)) for p in listing]
        for listing in ((p for p in found.if_binary if p.changes), found.best_of_each_kind)
    )
    ways_out = (liftings_of(context).value or ()) if found.found_short and not found.plans else ()
    return [
        binary and [h.h3[TWO_LEVELS], table(("Plan", "Change", "Cost"), binary)],
        bool(found.if_binary) and h.h3[ANY_LEVELS if binary else "For a treatment with more levels"],
        h.p[
            "The cheapest change of each kind that would make the question answerable. " if rows else "",
            found.standing_in(context.document.vocabulary),
            " There would be one:" if ways_out else "",
        ],
        rows and table(("Plan", "Change", "Cost"), rows),
        bool(ways_out)
        and h.ul[
            [h.li[each.sentence(context.study, document.dataset_names, document.vocabulary)] for each in ways_out]
        ],
        _costs(document),
    ]


def savings(context: Context) -> h.Node:
    if context.formula is None or (found := savings_view.searching(context).latest) is None:
        return None
    document = context.document
    options = [option for option in found.options if option.data != document.study.data][:_MOST_SAVINGS]
    intro = f"No further data are needed. Collecting all the datasets costs {amount(found.full_cost)}."
    return [
        h.p[intro, " ", _saving_standing(found, shown=len(options))],
        [_plan("Collect less", o.cost, o.sentence(document), o.formula, o.data, document) for o in options],
        _costs(document),
    ]


def _saving_standing(found: Savings, shown: int) -> str:
    if not shown:
        return "Nothing in them can be left out." if found.complete else "Nothing was found that can be left out."
    return f"Less would do; the first below is {'the cheapest' if found.proved else 'the cheapest found'}."


def _plan(title: str, cost: float, text: str, formula: Formula, data: Sequence[Dataset], document: Document) -> h.Node:
    return h.article(".card.stack")[
        h.div(".row.spread")[h.h3[title], h.span["Cost ", h.strong[amount(cost)]]],
        h.p[text],
        _equation(formula, with_data(document, data)),
    ]


def _costs(document: Document) -> h.Node:
    costs, usual = Costs.of(document), NodeDetail()
    finished = listed(f"“{document.dataset_names[index]}”" for index in costs.finished)
    rows = [
        (
            document.label(name),
            amount(d.measure_cost),
            amount(d.randomise_cost),
            listed(LIMIT_WORDS[limit] for limit in d.limits),
        )
        for name, d in costs.details
    ]
    return [
        [h.h3["Costs and limits"], table(("Variable", "To measure", "To randomise", "Limits"), rows)] if rows else None,
        h.p(".muted")[
            f"{'Any other' if rows else 'Each'} variable costs {amount(usual.measure_cost)} to measure in a dataset, "
            f"and {amount(usual.randomise_cost)} to randomise.",
            finished and f" Nothing can be added to {finished}.",
        ],
    ]


def _implied(diagram: Diagram, dataset: Dataset | None) -> Iterator[Independence | End]:
    implied = implied_independences(diagram, dataset, every=False, deadline=Budget(_SECONDS_FOR_A_LIST).start())
    return limited(implied, _MOST_IMPLICATIONS)


def implications(context: Context) -> h.Node:
    document, diagram = context.document, context.document.diagram

    def tested_in(name: str, dataset: Dataset | None) -> h.Node:
        claims, end = split(context.analyses.stream(_implied, diagram, dataset).value)
        complete = end is not None and end.complete
        return [
            h.h3[f"In {name}"],
            h.ul[[h.li[describe_independence(claim, diagram, document.vocabulary)] for claim in claims]]
            if claims
            else None,
            h.p(".muted")["None."] if complete and not claims else None,
            None if complete else h.p(".muted")[f"The list is cut after {len(claims)}."],
        ]

    datasets = document.study.datasets
    in_full = any(
        set(d.measured) == set(diagram.observed) and not d.complete_cases().selected for d in datasets.values()
    )
    return diagram.variables and [
        h.p["If the data contradict one of these independences, the diagram is wrong."],
        [tested_in(f"“{document.dataset_names[index]}”", dataset) for index, dataset in datasets.items()],
        None if in_full else tested_in("a full survey of the target population, if one were made", None),
    ]
