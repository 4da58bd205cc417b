"""A derivation as a numbered list. The Why tab, the report and do-calculus by hand all draw their steps here."""

from __future__ import annotations

from collections.abc import Sequence

import htpy as h
from msgspec import structs

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.formula import shorthand_in, symbol_key, typeset, where
from causal_core.document import Document
from causal_core.formula.shorthand import Shorthand
from causal_core.formula.tree import Formula, free_variables, terms
from causal_core.identify.explaining import explain
from causal_core.separation.independence import Independence
from causal_core.steps import Rule, Step
from causal_core.vocabulary import Vocabulary, abbreviated


def printed_steps(steps: Sequence[Step], formula: Formula, document: Document) -> h.Node:
    """Every step to `formula` with its explanation, and no controls. `derivation.css` styles it."""
    short = shorthand_in(formula, document)
    items = [
        h.li(".step")[step_summary(number, step, document, short), h.p(".step-more")[explanation(step, document)]]
        for number, step in enumerate(steps, start=1)
    ]
    return [letters(short, steps, document), h.ol(".steps")[items]]


def letters(short: Shorthand, steps: Sequence[Step], document: Document) -> h.Node:
    """Said once, above the steps that use them."""
    vocabulary = document.vocabulary
    key = vocabulary.symbols and symbol_key(tuple(side for s in steps for side in (s.term, s.result)), vocabulary)
    return bool(short or key) and h.p[where(short, vocabulary, "Below,"), key]


def step_summary(number: int, step: Step, document: Document, short: Shorthand) -> h.Element:
    """The number, the rule, the equation and the independence. It may stand inside a button."""
    sides = typeset(step.result, document, free_variables(step.term), short=short)
    if step.rule is not Rule.READ:
        sides = [typeset(step.term, document, short=short), " ", h.span(".equals")["=", sides]]
    return h.span(".step-summary")[
        h.span(".step-number")[number],
        h.span(".step-rule")[step.rule.value],
        h.span(".equation")[sides],
        h.span(".step-claim")[f"since {_shortened(claim, short, document.vocabulary)}"]
        if (claim := step.independence)
        else None,
    ]


def _shortened(claim: Independence, short: Shorthand, vocabulary: Vocabulary) -> Independence:
    parts = (abbreviated(vocabulary.shortened(names), dict(short)) for names in structs.astuple(claim))
    written = {**vocabulary.label_of, **vocabulary.symbol_of}
    return Independence(*(tuple(written.get(name, name) for name in names) for names in parts))


def explanation(step: Step, document: Document) -> str:
    return explain(step, document.dataset_names, document.vocabulary)


def step_spotlight(step: Step, document: Document, short: Shorthand = ()) -> Spotlight:
    """The cut graph and the separating set. A step that needs none shows the graph that its term is about."""
    if step.independence:
        lit = Spotlight.of_independence(step.independence, document)
        return (
            lit
            if lit.links
            else structs.replace(
                lit, caption=str(_shortened(step.independence, short, document.vocabulary.labels_only))
            )
        )
    term, parts = step.term, list(terms(step.result))
    nodes = tuple(dict.fromkeys(name for part in (term, *parts) for name in part.outcomes))
    districts = enumerate(parts if step.rule is Rule.DISTRICTS else (), start=1)
    return Spotlight(
        nodes,
        given=(*term.given, *term.selected),
        cut=document.diagram.links_cut(into=term.do),
        badges=tuple((name, f"district {number}") for number, part in districts for name in part.outcomes),
        caption=step.rule.value,
    )
