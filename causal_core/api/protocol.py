"""What a protocol needs: a methods paragraph, and each variable's role."""

from __future__ import annotations

from typing import TYPE_CHECKING

from causal_core.answer import Answer
from causal_core.api.answers import answer_to
from causal_core.api.arguments import Subject, as_document, as_study, require_origin
from causal_core.errors import require_type
from causal_core.identify.chosen import preference

if TYPE_CHECKING:
    from causal_core.estimation.results import Estimate
    from causal_core.remarks.methods import Methods
    from causal_core.remarks.roles import VariableRole


def methods_paragraph(subject: Subject, answer: Answer | None = None, estimate: Estimate | None = None) -> Methods:
    """A `paragraph` on the question, its answer and its assumptions, with its `references` and their `bibtex`.

    With an `estimate`, it goes on to the models and the result.

    >>> found = methods_paragraph(parse("Age -> X -> Y; Age -> Y; treatment: X; outcome: Y"))
    >>> "by standardising over Age" in found.paragraph, found.references[0].citation
    (True, 'Greenland et al. 1999')

    Source: Hernán and Robins (2020).
    """
    from causal_core.remarks import estimated, methods, remark

    document = as_document(subject)
    if estimate is not None:
        from causal_core.estimation import results

        require_type(estimate, results.Estimate, "a result of estimate")
        refusal = "This estimate is for another study, or another chosen set or route. Estimate it again."
        require_origin(estimate, (document.study, preference(document)), refusal)
    found = methods.methods(remark.Subject(document, answer_to(subject, answer)))
    return estimated.with_estimate(found, estimate, document.dataset_names)


def variable_roles(subject: Subject, answer: Answer | None = None) -> tuple[VariableRole, ...]:
    """Each variable's `role`, whether the answer has `adjusted` for it, and the `reason`.

    >>> roles = variable_roles(parse("Age -> X -> M -> Y; Age -> Y; treatment: X; outcome: Y"))
    >>> [(each.name, each.role, each.adjusted) for each in roles[2:]]
    [('Age', 'Confounder', True), ('M', 'Mediator', False)]

    Source: Greenland, Pearl and Robins (1999).
    """
    from causal_core.remarks import roles

    return roles.variable_roles(as_study(subject), answer_to(subject, answer).best.formula)
