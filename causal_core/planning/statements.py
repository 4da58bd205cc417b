"""What a link, or the lack of one, claims about the world."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from causal_core.answer import Verdict
from causal_core.diagram import Diagram, Link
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


def statement(link: Link, diagram: Diagram, *, present: bool) -> str:
    def called(end: str, *, opening: bool = False) -> str:
        return f"{'S' if opening else 's'}election (“{end}”)" if end in diagram.indicators else end

    tail, kind, head = link
    population = next((name for name, square in diagram.squares.items() if square == tail), None)
    if population is not None:
        arises, than = ("may arise differently", "than") if present else ("arises in the same way", "as")
        return f"{called(head, opening=True)} {arises} in “{population}” {than} in the target population."
    if kind == "<->":
        return (
            f"{called(tail, opening=True)} and {called(head)} {'may share a' if present else 'share no'} hidden cause."
        )
    if head in diagram.indicators:
        return f"{called(head, opening=True)} {'may' if present else 'does not'} depend directly on {called(tail)}."
    return f"{called(tail, opening=True)} {'may have a' if present else 'has no'} direct effect on {head}."


def caveats(found: Assumptions) -> Iterator[str]:
    if found.unexamined:
        yield f"{found.unexamined:,} more absent links were not tried in the time."
    if not found.exact:
        yield "The diagram is too wide for exact arithmetic: for some links, only the derivation is known to fail."
    yield "Links are tried one at a time. Two that are harmless alone may matter together."
