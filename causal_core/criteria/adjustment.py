"""Whether adjusting for a set answers the question: its formula, the data that it lacks, or its flaw."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct, structs

from causal_core.criteria.adjustment_flaws import Flaw, flaw_of
from causal_core.criteria.adjustment_routes import Question, Wishes
from causal_core.criteria.pairing import Pairing
from causal_core.diagram import Names
from causal_core.formula.tree import Formula, Term, product, summed
from causal_core.graph import NodeSet, members
from causal_core.readable import Readable
from causal_core.study import Study


class Adjustment(Readable, Struct, frozen=True):
    """Adjusting for `variables` in `dataset`, with `reweighted` standardised to the dataset `weights`.

    With a `flaw`, no further measurement would make it right. Otherwise it may lack data: the dataset doesn't hold
    `unmeasured`, or is None because none fits the question, or `weights` is None though something is `reweighted`.
    A total effect that `works` has a `formula`.
    """

    variables: Names
    dataset: int | None = None
    reweighted: Names = ()
    weights: int | None = None
    unmeasured: Names = ()
    formula: Formula | None = None
    flaw: Flaw | None = None
    context: Names = ()
    """The variables and indicators of the question that the data must be conditioned on."""
    recording: Names = ()
    """The indicators of missing values that are 1 in the rows that are adjusted."""
    pieced: bool = False
    """No one dataset gives the weights, but the solver derives them. There is then no `formula` here."""

    @property
    def lacks_weights(self) -> bool:
        return bool(self.reweighted) and self.weights is None and not self.pieced

    @property
    def works(self) -> bool:
        return self.flaw is None and self.dataset is not None and not self.unmeasured and not self.lacks_weights

    def __bool__(self) -> bool:
        return self.works

    def __str__(self) -> str:
        if self.works:
            return f"It works: {self.formula}" if self.formula else "It works."
        return self.flaw.reason if self.flaw else "It would work, but the datasets lack some of what it needs."


def judge_adjustment(
    study: Study, variables: Iterable[str], dataset: int | None = None, *, direct: bool = False, only: bool = False
) -> Adjustment:
    """The best that the study's datasets make of a set. Among equals, and for a flaw, `dataset` is preferred.

    With `only`, no other dataset is adjusted.
    """
    question = Question(study, Wishes(tuple(variables), direct=direct, dataset=dataset if only else None), settled=True)
    selecting = [name for data in study.datasets.values() for name in (*data.selected, *data.recording())]
    return judged(question, question.required & ~question.graph.set_of(selecting), dataset)


def judged(question: Question, adjusted: NodeSet, preferred: int | None = None) -> Adjustment:
    pairings = sorted(question.pairings, key=lambda pairing: pairing.dataset != preferred)
    lacking = []
    for pairing in () if adjusted & ~question.allowed else pairings:
        if pairing.admits(adjusted, adjusted):
            adjustment = _along(question, pairing, adjusted)
            if adjustment.works:
                return adjustment
            lacking.append(adjustment)
    if lacking:
        return min(lacking, key=lambda one: len(one.unmeasured) + one.lacks_weights * len(one.reweighted))
    dataset = pairings[0].dataset if pairings else preferred
    return Adjustment(question.names(adjusted), dataset, flaw=flaw_of(question, dataset, adjusted))


def _along(question: Question, pairing: Pairing, adjusted: NodeSet) -> Adjustment:
    names, whole = question.names, pairing.rows if pairing.dataset is None else question.study.data[pairing.dataset]
    reweighted = _reweighted(pairing, adjusted)
    weights = pairing.weights if reweighted else None
    unmeasured = adjusted & ~pairing.covered | question.unrecorded(pairing)
    has_formula = not (question.direct or unmeasured or (reweighted and weights is None))
    formula = _formula(question, pairing, adjusted, reweighted) if has_formula else None
    return Adjustment(
        names(adjusted),
        pairing.dataset,
        names(reweighted),
        weights,
        names(unmeasured),
        formula,
        context=names(pairing.context),
        recording=whole.recording(pairing.rows.measured),
    )


def _reweighted(pairing: Pairing, adjusted: NodeSet) -> NodeSet:
    """Nothing if that will do, else all that the weights cover. Of data that the study lacks, ask for the least."""
    if pairing.generalises(0):
        return 0
    if pairing.weights is not None and pairing.generalises(adjusted & pairing.pool):
        return adjusted & pairing.pool
    reweighted = pairing.useful_weights(adjusted)
    for v in members(reweighted):
        if pairing.generalises(reweighted & ~(1 << v)):
            reweighted &= ~(1 << v)
    return reweighted


def _formula(question: Question, pairing: Pairing, adjusted: NodeSet, reweighted: NodeSet) -> Formula | None:
    if pairing.dataset is None:
        return None
    study, graph = question.study, question.graph
    names, data = question.names, pairing.rows
    context = pairing.context & question.observed & ~pairing.ignored
    rest = adjusted & ~reweighted & graph.set_of(data.measured)
    conditions = (*study.query.do, *names(reweighted | rest | context))
    factors = [Term.read(pairing.dataset, data, study.query.outcomes, conditions)]
    if rest:
        factors.append(Term.read(pairing.dataset, data, names(rest), names(reweighted | context)))
    weights = [_weights(question, pairing, reweighted)] if reweighted else []
    return summed(names(reweighted | rest), product([*factors, *weights]))


def _weights(question: Question, pairing: Pairing, reweighted: NodeSet) -> Formula:
    """The distribution of these variables among those that the question is about."""
    assert pairing.weighing is not None
    position, rows, base, anchors = structs.astuple(pairing.weighing)
    graph, names = question.graph, question.names
    known = pairing.context & graph.set_of((base or rows).measured)
    gaps = reweighted & ~graph.set_of((base or rows).measured)
    if not gaps:
        return Term.read(position, base or rows, names(reweighted), names(known))
    complete = reweighted & ~gaps | anchors
    factors = [Term.read(position, rows, names(gaps), names(complete | known))]
    factors += [Term.read(position, base, names(complete), names(known))] if complete else []
    return summed(names(anchors & ~reweighted), product(factors))
