"""A derivation as a numbered list. The Why tab, the report and do-calculus by hand all draw their steps here."""

from __future__ import annotations

from collections.abc import Sequence

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.formula import typeset
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.formula.tree import free_variables, terms
from causal_core.identify.explaining import explain
from causal_core.separation.independence import Independence
from causal_core.steps import Rule, Step


def printed_steps(steps: Sequence[Step], document: Document) -> h.Element:
    """Every step with its explanation, and no controls. `derivation.css` styles it."""
    return h.ol(".steps")[
        [
            h.li(".step")[step_summary(number, step, document), h.p(".step-more")[explanation(step, document)]]
            for number, step in enumerate(steps, start=1)
        ]
    ]


def step_summary(number: int, step: Step, document: Document) -> h.Element:
    """The number, the rule, the equation and the independence. It may stand inside a button."""
    result = typeset(step.result, document, free_variables(step.term))
    sides: h.Node = (
        result if step.rule is Rule.READ else [typeset(step.term, document), " ", h.span(".equals")["=", result]]
    )
    return h.span(".step-summary")[
        h.span(".step-number")[number],
        h.span(".step-rule")[step.rule.value],
        h.span(".equation")[sides],
        h.span(".step-claim")[f"since {step.independence}"] if step.independence else None,
    ]


def explanation(step: Step, document: Document) -> str:
    return explain(step, document.dataset_names)


def step_spotlight(step: Step, diagram: Diagram) -> Spotlight:
    """The cut graph and the separating set. A step that needs none shows the graph that its term is about."""
    if step.independence:
        return Spotlight.of_independence(step.independence, diagram)
    term, parts = step.term, list(terms(step.result))
    nodes = tuple(dict.fromkeys(name for part in (term, *parts) for name in part.outcomes))
    districts = enumerate(parts if step.rule is Rule.DISTRICTS else (), start=1)
    return Spotlight(
        nodes,
        given=(*term.given, *term.selected),
        cut=Independence((), (), cut_into=term.do).cut_links(diagram),
        badges=tuple((name, f"district {number}") for number, part in districts for name in part.outcomes),
        caption=step.rule.value,
    )
