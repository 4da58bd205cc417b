"""The answer that the user chose, where there are several ways to one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from msgspec import Struct, structs

from causal_core.annotations import Choice
from causal_core.answer import Answer
from causal_core.criteria.named import adjustment_answer
from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.tree import Formula
from causal_core.identify.routes import first_routes, uses
from causal_core.identify.solver import Seek, solving
from causal_core.limits import DEFAULT_BUDGET, Budget
from causal_core.listing import last
from causal_core.study import Study


class Preference(Struct, frozen=True):
    """A `Choice` with its cards by position, which can serve in a cache key."""

    adjusted: Names | None = None
    dataset: int | None = None
    reads: frozenset[tuple[int | None, str]] = frozenset()


def preference(document: Document) -> Preference | None:
    """The document's choice. With none, the conditioned set stands for it, for as long as that set works."""
    choice = document.choice
    if not (document.study.has_question and document.study.is_familiar):
        return None
    if choice is None:
        return Preference(document.conditioned) if document.conditioned else None
    positions = document.card_positions
    reads = frozenset((positions.get(card), name) for card, names in choice.reads for name in names)
    return Preference(choice.adjusted, positions.get(choice.card), reads)


def route_choice(formula: Formula, document: Document) -> Choice:
    used, nodes = uses(formula), document.diagram.nodes
    reads = ((card.id, tuple(n for n in nodes if (index, n) in used)) for index, card in enumerate(document.cards))
    return Choice(reads=tuple(pair for pair in reads if pair[1]))


def preferred_answer(study: Study, preferred: Preference, budget: Budget = DEFAULT_BUDGET) -> Answer | None:
    """None if that way doesn't answer the question."""
    if preferred.adjusted is not None:
        known = set(study.diagram.order).issuperset(preferred.adjusted) and not study.query.extensions
        return adjustment_answer(study, preferred.adjusted, preferred.dataset) if known else None
    data = tuple(_reading(d, {n for at, n in preferred.reads if at == index}) for index, d in enumerate(study.data))
    first = None
    for answer in first_routes(replace(study, data=data), budget):
        if answer.formula is not None and uses(answer.formula) == preferred.reads:
            return answer
        first = first or answer
    return first


def _reading(dataset: Dataset, names: set[str]) -> Dataset:
    """An indicator of missing values is known only with the variables that it covers."""
    measured = tuple(name for name in dataset.measured if name in names or dataset.missing.get(name) in names)
    missing = {name: indicator for name, indicator in dataset.missing.items() if name in measured}
    return structs.replace(dataset, measured=measured, missing=missing, enabled=dataset.enabled and bool(measured))


def answering(
    document: Document, budget: Budget = DEFAULT_BUDGET, *, counterexample: Seek = "auto", steps: bool = True
) -> Iterator[str | Answer]:
    """As `solving`, but the user's way comes first."""
    preferred = preference(document)
    if preferred and (answer := preferred_answer(document.study, preferred, budget)):
        yield answer if steps else structs.replace(answer, steps=())
    else:
        yield from solving(document.study, budget, counterexample=counterexample, steps=steps)


def answer_of(
    document: Document, budget: Budget = DEFAULT_BUDGET, *, counterexample: Seek = "auto", steps: bool = True
) -> Answer:
    answer = last(answering(document, budget, counterexample=counterexample, steps=steps))
    assert isinstance(answer, Answer)
    return answer
