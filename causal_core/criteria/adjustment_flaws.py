"""What is wrong with an adjustment set, or with every one."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from causal_core.criteria.adjustment_routes import Question, effect_carriers
from causal_core.criteria.pairing import Pairing
from causal_core.diagram import Names
from causal_core.graph import NodeSet, last_member, members, neighbours
from causal_core.separation.path import Path
from causal_core.separation.reach import open_path
from causal_core.vocabulary import PLAIN, marked
from causal_core.words import listed

_Leak: TypeAlias = Literal["biasing", "generalising", "design"]


class Flaw(Struct, frozen=True):
    """`reason` says it in words, `blamed` are the nodes at fault, and `path` shows it on the diagram.

    With the kind "design" nothing is confounded, but the dataset was collected to answer another question.
    """

    kind: Literal["affected", "unusable", "forbidden", "biasing", "generalising", "design"]
    wording: str
    blamed: Names = ()
    path: Path | None = None

    @property
    def reason(self) -> str:
        return PLAIN.worded(self.wording)


def flaw_of(question: Question, dataset: int | None, adjusted: NodeSet) -> Flaw:
    """The first condition that a set fails in a dataset."""
    pairing = question.best_pairing(dataset)
    if pairing is None or question.affected:
        return _inapplicable(question)
    if flaw := _unfit_member(question, pairing, adjusted):
        return flaw
    if (leak := _leak(question, pairing, adjusted)) is None:
        return _inapplicable(question)
    kind, path = leak
    opened = pairing.graph.descendants(pairing.graph.set_of(path.colliders)) & adjusted
    # A member that opens a collider isn't to blame if the rest of the set fails too.
    blamed = question.names(opened) if pairing.admits(adjusted & ~opened, adjusted & ~opened) else ()
    lead, path = _mismatch(question, pairing, path) if kind == "design" else ("", path)
    return Flaw(kind, f"{lead}The {_called(question, kind)} {path.written(marked)} is open.", blamed, path)


def flaw_of_every_set(question: Question, dataset: int | None) -> Flaw:
    """Why no set works in a dataset, whatever more were measured. That must be so."""
    pairing = question.best_pairing(dataset)
    if pairing is None or question.affected:
        return _inapplicable(question)
    if flaw := _unfit_member(question, pairing, question.required):
        return flaw
    ancestors = pairing.graph.ancestors(pairing.ends | question.required)
    leak = _leak(question, pairing, ancestors & question.allowed & ~pairing.forbidden | question.required)
    if leak is None:
        return _inapplicable(question)
    kind, path = leak
    colliders = pairing.graph.set_of(path.colliders)
    inner = pairing.graph.set_of(path.nodes[1:-1]) & ~colliders
    lead, path = _mismatch(question, pairing, path) if kind == "design" else ("", path)
    called, obstacles = f"{_called(question, kind)} {path.written(marked)}", _obstacles(question, pairing, inner)
    # Conditioning on an effect of the treatment does block a path, at the price of another bias.
    blocked = "blocked without harm" if inner & question.observed & pairing.forbidden else "blocked"
    if colliders & ~pairing.graph.ancestors(pairing.held | question.required):
        reason = f"Blocking the other paths opens the {called} at {_listed(path.colliders)}"
        reason += f", and {obstacles}" if obstacles else ""
    elif colliders:
        reason = f"The {called} is held open at {_listed(path.colliders)}, and can’t be {blocked}"
        reason += f": {obstacles}" if obstacles else ""
    else:
        reason = f"The {called} can’t be {blocked}: {obstacles or 'no variable lies on it'}"
    return Flaw(kind, f"{lead}{reason}.", question.names(inner & question.graph.nodes), path)


def _obstacles(question: Question, pairing: Pairing, inner: NodeSet) -> str:
    """Why each of the nodes that could block a path is of no use."""
    hidden = inner & ~question.observed
    barred = inner & question.observed & ~pairing.forbidden & ~question.allowed
    affected = inner & ~hidden & ~barred
    indicators = hidden & question.graph.set_of(question.study.diagram.indicators)
    clauses = [
        f"{_listed(question.names(nodes))} {'is' if nodes.bit_count() == 1 else 'are'} {why}"
        for nodes, why in (
            (hidden & ~indicators, "unobserved"),
            (indicators, "only a record of who is seen"),
            (barred, "not to be adjusted for"),
        )
        if nodes
    ]
    if affected:
        clauses.append(
            f"the {'outcome' if question.direct else 'treatment'} affects {_listed(question.names(affected))}"
        )
    return ", and ".join(clauses)


def _listed(names: Names) -> str:
    return listed(map(marked, names))


def _called(question: Question, kind: str) -> str:
    return "path" if question.direct or kind == "design" else f"{kind} path"


def _leak(question: Question, pairing: Pairing, adjusted: NodeSet) -> tuple[_Leak, Path] | None:
    """An open path as the canvas shows it. None if the only one is blocked by a condition that is left out."""
    graph, randomised = pairing.graph, neighbours(pairing.graph.children, pairing.regime)
    held = adjusted | pairing.held | question.left_out
    if path := open_path(graph.cut(into=randomised), pairing.left, pairing.outcomes, held):
        return "biasing" if path.nodes[0] in question.study.query.do else "generalising", path
    reweighted = pairing.useful_weights(adjusted)
    s_nodes = pairing.origins & ~question.observed & ~pairing.ignored & ~pairing.regime
    if path := open_path(graph, s_nodes, pairing.outcomes, reweighted | pairing.fixed):
        return "generalising", path
    path = open_path(
        graph, pairing.origins & ~reweighted & ~pairing.regime, pairing.outcomes, reweighted | pairing.fixed
    )
    path = path or open_path(graph, pairing.regime, pairing.outcomes, reweighted | pairing.fixed)
    return None if path is None else ("design", path)


def _mismatch(question: Question, pairing: Pairing, path: Path) -> tuple[str, Path]:
    """How the dataset departs from the question at the start of the path, and the part of the path that is drawn."""
    if pairing.graph.set_of(path.nodes[:1]) == pairing.regime:
        path = Path(path.nodes[1:], path.directions[1:])
    name = path.nodes[0]
    if name in question.study.query.selected:
        return f"The question is about those selected by {marked(name)}, and the dataset isn’t limited to them. ", path
    if pairing.dataset is not None and name in question.study.data[pairing.dataset].do:
        return f"The experiment also sets {marked(name)}, which the question leaves to arise naturally. ", path
    return f"The dataset is sampled within levels of {marked(name)}. ", path


def _inapplicable(question: Question) -> Flaw:
    if left_out := question.names(question.left_out):
        reason = f"The question conditions on {_listed(left_out)}, which the treatment affects."
        return Flaw("affected", f"{reason} The criterion doesn’t cover that here.", left_out)
    if not question.affected:
        fixed = {name for data in question.datasets.values() for name in (*data.do, *data.given)}
        names = tuple(name for name in question.study.query.outcomes if name in fixed)
        return Flaw("affected", f"The dataset fixes the outcome {_listed(names)} by design.", names)
    names = question.graph.names_of(question.affected)
    cause = "outcome" if question.direct else "treatment"
    reason = f"The question conditions on {_listed(names)}, which the {cause} affects. No set meets the criterion."
    return Flaw("affected", reason, names)


def _unfit_member(question: Question, pairing: Pairing, adjusted: NodeSet) -> Flaw | None:
    graph, diagram = question.graph, question.study.diagram
    for v in members(adjusted & ~question.allowed):
        name = graph.names[v]
        if name in diagram.latent:
            why = "is latent, so it can’t be measured"
        elif name in diagram.indicators:
            why = "is a sampling indicator, so it can’t be adjusted for"
        else:
            why = "is an outcome, so it can’t be adjusted for" if question.outcomes >> v & 1 else "is also excluded"
        return Flaw("unusable", f"{marked(name)} {why}.", (name,))
    for v in members(adjusted & pairing.forbidden):
        return _forbidden(question, v)
    return None


def _forbidden(question: Question, node: int) -> Flaw:
    graph, treatments, outcomes = question.graph, question.treatments, question.outcomes
    name = graph.names[node]
    carriers = outcomes if question.direct else effect_carriers(graph, treatments, outcomes)
    above = graph.ancestors(1 << node, -1 if question.direct else ~treatments)
    source = last_member(above & carriers)
    carrier = marked(graph.names[source])
    if source == node:
        why, end = "is a mediator: adjusting for it hides part of the effect", outcomes
    elif outcomes >> source & 1:
        why, end = f"is affected by the outcome {carrier}: adjusting for it biases the effect", 1 << node
    else:
        why = f"is affected by the mediator {carrier}: adjusting for it hides part of the effect"
        end = 1 << node
    if question.direct:
        path = _descent(question, 1 << source, end)
    else:
        path = _descent(question, treatments, 1 << source).then(_descent(question, 1 << source, end))
    return Flaw("forbidden", f"{marked(name)} {why}. Remove it.", (name,), path)


def _descent(question: Question, starts: NodeSet, ends: NodeSet) -> Path:
    """A directed path that meets no treatment after its start, where the effect sought is the total one."""
    graph = question.graph
    leading = graph.ancestors(ends, -1 if question.direct else ~question.treatments)
    nodes = [next(v for v in members(starts) if graph.children[v] & leading)]
    while not ends >> nodes[-1] & 1:
        nodes.append(last_member(graph.children[nodes[-1]] & leading))
    return Path.directed(tuple(graph.names[v] for v in nodes))
