"""What is wrong with an adjustment set, or with every one."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from causal_core.criteria.adjustment_routes import Question, Route, effect_carriers
from causal_core.diagram import Names
from causal_core.graph import NodeSet, members
from causal_core.separation.path import Path
from causal_core.separation.reach import open_path
from causal_core.words import listed


class Flaw(Struct, frozen=True):
    """`reason` says it in a sentence, `blamed` are the nodes at fault, and `path` shows it on the diagram."""

    kind: Literal["affected", "unusable", "forbidden", "biasing", "generalising"]
    reason: str
    blamed: Names = ()
    path: Path | None = None


def flaw_of(question: Question, dataset: int | None, adjusted: NodeSet) -> Flaw:
    """The first condition that a set fails in a dataset."""
    route = question.best_route(dataset)
    if route is None:
        return _affected(question)
    if flaw := _unfit_member(question, route, adjusted):
        return flaw
    kind, path = _leak(question, route, adjusted)
    opened = route.graph.descendants(route.graph.set_of(path.colliders)) & adjusted
    # A member that opens a collider isn't to blame if the rest of the set fails too.
    blamed = question.names(opened) if route.admits(adjusted & ~opened, adjusted & ~opened) else ()
    return Flaw(kind, f"The {_called(question, kind)} {path} is open.", blamed, path)


def flaw_of_every_set(question: Question, dataset: int | None) -> Flaw:
    """Why no set works in a dataset, whatever more were measured. That must be so."""
    route = question.best_route(dataset)
    if route is None:
        return _affected(question)
    if flaw := _unfit_member(question, route, question.required):
        return flaw
    ancestors = route.graph.ancestors(route.left | route.outcomes | route.held | question.required)
    kind, path = _leak(question, route, ancestors & question.allowed & ~route.forbidden | question.required)
    colliders = route.graph.set_of(path.colliders)
    inner = route.graph.set_of(path.nodes[1:-1]) & ~colliders
    called, obstacles = f"{_called(question, kind)} {path}", _obstacles(question, route, inner)
    if colliders & ~route.graph.ancestors(route.held | question.required):
        reason = f"Blocking the other paths opens the {called} at {listed(path.colliders)}"
        reason += f", and {obstacles}" if obstacles else ""
    elif colliders:
        reason = f"The {called} is held open at {listed(path.colliders)}, and can’t be blocked"
        reason += f": {obstacles}" if obstacles else ""
    else:
        reason = f"The {called} can’t be blocked: {obstacles or 'no variable lies on it'}"
    return Flaw(kind, f"{reason}.", question.names(inner), path)


def _obstacles(question: Question, route: Route, inner: NodeSet) -> str:
    """Why each of the nodes that could block a path is of no use."""
    hidden = inner & ~question.observed
    barred = inner & question.observed & ~route.forbidden & ~question.allowed
    affected = inner & ~hidden & ~barred
    clauses = [
        f"{listed(question.names(nodes))} {'is' if nodes.bit_count() == 1 else 'are'} {why}"
        for nodes, why in ((hidden, "unobserved"), (barred, "not to be adjusted for"))
        if nodes
    ]
    if affected:
        clauses.append(
            f"the {'outcome' if question.direct else 'treatment'} affects {listed(question.names(affected))}"
        )
    return ", and ".join(clauses)


def _called(question: Question, kind: str) -> str:
    return "path" if question.direct else f"{kind} path"


def _leak(question: Question, route: Route, adjusted: NodeSet) -> tuple[Literal["biasing", "generalising"], Path]:
    if path := open_path(route.graph, route.left, route.outcomes, adjusted | route.held):
        return "biasing" if path.nodes[0] in question.study.query.do else "generalising", path
    reweighted = route.useful_weights(adjusted)
    path = open_path(route.graph, route.origins & ~reweighted, route.outcomes, reweighted | route.fixed)
    assert path is not None, "a set with no open path has no flaw"
    return "generalising", path


def _affected(question: Question) -> Flaw:
    names = question.graph.names_of(question.affected)
    cause = "outcome" if question.direct else "treatment"
    reason = f"The question conditions on {listed(names)}, which the {cause} affects. No set meets the criterion."
    return Flaw("affected", reason, names)


def _unfit_member(question: Question, route: Route, adjusted: NodeSet) -> Flaw | None:
    graph, diagram = question.graph, question.study.diagram
    for v in members(adjusted & ~question.allowed):
        name = graph.names[v]
        if name in diagram.latent:
            why = "is latent, so it can’t be measured"
        elif name in diagram.indicators:
            why = "is a sampling indicator, so it can’t be adjusted for"
        else:
            why = "is an outcome, so it can’t be adjusted for" if question.outcomes >> v & 1 else "is also excluded"
        return Flaw("unusable", f"{name} {why}.", (name,))
    for v in members(adjusted & route.forbidden):
        return _forbidden(question, v)
    return None


def _forbidden(question: Question, node: int) -> Flaw:
    graph, treatments, outcomes = question.graph, question.treatments, question.outcomes
    name = graph.names[node]
    carriers = outcomes if question.direct else effect_carriers(graph, treatments, outcomes)
    above = graph.ancestors(1 << node, -1 if question.direct else ~treatments)
    source = (above & carriers).bit_length() - 1
    if source == node:
        why, end = "is a mediator: adjusting for it hides part of the effect", outcomes
    elif outcomes >> source & 1:
        why, end = f"is affected by the outcome {graph.names[source]}: adjusting for it biases the effect", 1 << node
    else:
        why = f"is affected by the mediator {graph.names[source]}: adjusting for it hides part of the effect"
        end = 1 << node
    if question.direct:
        path = _descent(question, 1 << source, end)
    else:
        path = _descent(question, treatments, 1 << source).then(_descent(question, 1 << source, end))
    return Flaw("forbidden", f"{name} {why}. Remove it.", (name,), path)


def _descent(question: Question, starts: NodeSet, ends: NodeSet) -> Path:
    """A directed path that meets no treatment after its start, where the effect sought is the total one."""
    graph = question.graph
    route = graph.ancestors(ends, -1 if question.direct else ~question.treatments)
    nodes = [next(v for v in members(starts) if graph.children[v] & route)]
    while not ends >> nodes[-1] & 1:
        nodes.append((graph.children[nodes[-1]] & route).bit_length() - 1)
    return Path.directed(tuple(graph.names[v] for v in nodes))
