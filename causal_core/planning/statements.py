"""What a link, or the lack of one, claims about the world."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from causal_core.answer import Verdict
from causal_core.diagram import Link
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import capitalised, listed

if TYPE_CHECKING:
    from causal_core.planning.assumptions import Assumptions


class Consequence(NamedTuple):
    title: str
    explanation: str


CONSEQUENCES: Mapping[Verdict, Consequence] = {
    Verdict.IMPOSSIBLE: Consequence(
        "Nothing works", "If any one of these links were real, no formula could answer the question from these data."
    ),
    Verdict.DERIVABLE: Consequence(
        "Another formula works", "If any one of these links were real, this formula would fail, but another would work."
    ),
    Verdict.UNDECIDED: Consequence(
        "Undecided",
        "If any one of these links were real, this formula would fail. No other has been found, nor ruled out.",
    ),
}


def statement(link: Link, study: Study, vocabulary: Vocabulary = PLAIN, *, present: bool) -> str:
    return next(statements([link], study, vocabulary, present=present))


def statements(links: Iterable[Link], study: Study, vocabulary: Vocabulary = PLAIN, *, present: bool) -> Iterator[str]:
    """Links of one kind at one node share a sentence. Selection is the subject of the arrows into it."""
    diagram = study.diagram
    groups: dict[tuple[str, str], list[str]] = {}
    for tail, kind, head in links:
        into_selection = kind == "->" and head in diagram.indicators and tail in diagram.order
        key, other = ((head, "<-"), tail) if into_selection else ((tail, kind), head)
        groups.setdefault(key, []).append(other)
    return (_sentence(node, kind, others, study, vocabulary, present) for (node, kind), others in groups.items())


def _sentence(node: str, kind: str, ends: Sequence[str], study: Study, vocabulary: Vocabulary, present: bool) -> str:
    diagram = study.diagram

    def called(end: str, *, opening: bool = False) -> str:
        if end not in diagram.indicators:
            return vocabulary.label(end)
        what = "being recorded" if any(end in dataset.recording() for dataset in study.data) else "selection"
        return f"{capitalised(what) if opening else what} (“{vocabulary.label(end)}”)"

    population = next((name for name, square in diagram.squares.items() if square == node), None)
    if population is not None:
        same = "arise in the same way" if ends[1:] else "arises in the same way"
        arises, than = ("may arise differently", "than") if present else (same, "as")
        subjects = listed(called(end, opening=not place) for place, end in enumerate(ends))
        return f"{subjects} {arises} in “{population}” {than} in the target population."
    subject, others = called(node, opening=True), listed(map(called, ends), "and" if present else "or")
    if kind == "<->" and len(ends) == 1:
        return f"{subject} and {others} {'may share a' if present else 'share no'} hidden cause."
    if kind == "<->":
        shares = "may share a hidden cause with each of" if present else "shares no hidden cause with"
        return f"{subject} {shares} {others}."
    if kind == "<-":
        return f"{subject} {'may' if present else 'does not'} depend directly on {others}."
    return f"{subject} {'may have a' if present else 'has no'} direct effect on {others}."


def caveats(found: Assumptions, study: Study) -> Iterator[str]:
    if study.query.among_treated and not study.query.binary and found.links(Verdict.IMPOSSIBLE):
        yield "Where nothing works, subtraction from the total effect may still, if the treatment has only two levels."
    if found.unexamined:
        yield f"{found.unexamined:,} more absent links were not tried in the time."
    if not found.exact:
        yield "The diagram is too wide for exact arithmetic: for some links, only the derivation is known to fail."
    yield "Links are tried one at a time. Two that are harmless alone may matter together."
