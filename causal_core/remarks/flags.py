"""Warnings about a study with no data or assumed data, and S-nodes that can't be doing what the user meant."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.formula.tree import terms
from causal_core.remarks.remark import Remark, Subject


def no_data(subject: Subject) -> Iterator[Remark]:
    study = subject.study
    if study.has_question and not study.datasets:
        lack = "Every dataset is switched off." if study.data else "There is no dataset."
        remedy = "Switch one on" if study.data else "Add one"
        yield Remark("no-data", lack, advice=f"{remedy}, under “Data you have”.", warns=True)


def idle_s_nodes(subject: Subject) -> Iterator[Remark]:
    study = subject.study
    diagram, datasets = study.diagram, study.datasets.values()
    if not (diagram.indicators or diagram.populations) or (study.has_question and not datasets):
        return
    used = {
        *study.query.selected,
        *(name for dataset in datasets for name in (*dataset.selected, *dataset.recording())),
    }
    linked = {end for pair in (*diagram.arrows, *diagram.arcs) for end in pair}
    for name in diagram.indicators:
        label = subject.document.vocabulary.label(name)
        if name not in used:
            switched_off = any(name in dataset.selected for dataset in study.data)
            fault = f"No dataset {'in use ' * switched_off}is selected by “{label}”, so it biases nothing."
            yield _idle(name, fault, "Tick it on a card if it should.")
        elif name not in linked and any(name in dataset.recording() for dataset in datasets):
            fault = f"Nothing points at “{label}”, so chance alone decides which values are missing."
            yield _idle(name, fault, "Draw arrows from what decides it.")
        elif name not in linked:
            fault = f"Nothing points at “{label}”, so it selects at random."
            yield _idle(name, fault, "Draw arrows from what decides it.")
    for population, differing in diagram.populations:
        square = diagram.squares[population]
        if not differing:
            fault = f"“{population}” has no difference, so it counts as the target."
            yield _idle(square, fault, "Draw arrows to what differs.")
        elif all(dataset.population != population for dataset in datasets):
            yield _idle(square, f"No dataset comes from “{population}”, so it changes nothing.", "Choose it on a card.")


def _idle(node: str, fault: str, advice: str) -> Remark:
    return Remark("idle-s-node", fault, advice=advice, warns=True, nodes=(node,))


def assumed_data(subject: Subject) -> Iterator[Remark]:
    """The user has described a study of the question, yet the answer comes from data that they never claimed."""
    if subject.answer is None or subject.answer.best.formula is None or len(subject.study.datasets) < 2:
        return
    cards, query = subject.document.cards, subject.study.query
    if any(card.enabled and not card.assumed and {*query.outcomes, *query.do} <= set(card.covered) for card in cards):
        for index in {term.data for term in terms(subject.answer.best.formula)}:
            if index is not None and cards[index].assumed:
                headline = f"This answer leans on “{cards[index].name}”, which you haven’t described."
                detail = "It stands for every variable, observed in the target population."
                yield Remark("assumed-data", headline, detail, warns=True, dataset=index)
