"""The adjustment-pair criterion (Correa, Tian and Bareinboim, 2018) as a checklist."""

from __future__ import annotations

from collections.abc import Iterable

from causal_core.criteria.adjustment import judged
from causal_core.criteria.adjustment_routes import Question, Wishes, effect_carriers
from causal_core.criteria.checklist import Checklist, Condition
from causal_core.graph import NodeSet
from causal_core.separation.reach import open_path
from causal_core.study import Study
from causal_core.vocabulary import marked
from causal_core.words import listed


def adjustment_pair(study: Study, members: Iterable[str]) -> Checklist | None:
    """The checklist in the dataset that makes the most of the set, or None if no dataset can be adjusted."""
    question = Question(study, Wishes(members := tuple(members)), settled=True)
    graph = question.graph
    names = graph.names_of
    adjusted = graph.set_of(members) & ~graph.set_of((*study.query.variables, *study.diagram.indicators))
    adjustment = judged(question, adjusted)
    pairing = question.best_pairing(adjustment.dataset)
    if pairing is None or adjustment.dataset is None or question.affected:
        return None
    reweighted = pairing.useful_weights(adjusted) if adjustment.flaw else graph.set_of(adjustment.reweighted)
    randomised, carriers = study.data[adjustment.dataset].do, effect_carriers(graph, pairing.left, pairing.outcomes)
    cut = tuple(
        link
        for link in study.diagram.links
        if link.head in randomised
        or (
            link.tail in randomised
            if link.kind == "<->"
            else link.tail in study.query.do and link.head in names(carriers)
        )
    )

    def apart(text: str, sources: NodeSet, given: NodeSet) -> Condition:
        witness = open_path(pairing.graph, sources, pairing.outcomes, given)
        return Condition(
            text,
            witness is None,
            witness,
            names(sources & ~pairing.regime | pairing.outcomes),
            names(given & ~pairing.regime),
            cut,
        )

    forbidden = adjusted & pairing.forbidden
    descent = open_path(graph.cut(into=pairing.left), pairing.left, forbidden)
    weighted = listed(map(marked, names(reweighted)))
    part = f"Its part {weighted} separates the outcome" if reweighted else "The outcome is separated"
    conditions = [
        Condition(
            "No member lies on a causal path, or is affected by one that does", not forbidden, descent, names(adjusted)
        ),
        apart("The set blocks every biasing path in the sample", pairing.left, adjusted | pairing.held),
        apart(
            f"{part} from selection, once the causal paths are cut",
            pairing.origins & ~reweighted,
            reweighted | pairing.fixed,
        ),
        Condition.covering(
            "The dataset measures the set",
            names(adjusted | graph.set_of(adjustment.unmeasured)),
            names(pairing.covered),
        ),
    ]
    if reweighted and not adjustment.flaw:
        conditions.append(Condition("Other data give that part’s true distribution", not adjustment.lacks_weights))
    return Checklist("Adjustment pair", adjustment.dataset, names(adjusted), tuple(conditions), adjustment.formula)
