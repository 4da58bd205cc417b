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
    tail, head = (f"selection by {end}" if end in diagram.indicators else end for end in (link.tail, link.head))
    population = next((name for name, square in diagram.squares.items() if square == link.tail), None)
    if population is not None:
        arises = "may arise differently" if present else "arises in the same way"
        text = f"{head} {arises} in “{population}” {'than' if present else 'as'} in the target population."
    elif link.kind == "<->":
        text = f"{tail} and {head} {'may share a' if present else 'share no'} hidden cause."
    elif link.head in diagram.indicators:
        text = f"{head} {'may' if present else 'does not'} depend directly on {tail}."
    else:
        text = f"{tail} {'may have a' if present else 'has no'} direct effect on {head}."
    opens_with_a_name = not any(text.startswith(f"selection by {end}") for end in (link.tail, link.head))
    return text if opens_with_a_name else f"S{text[1:]}"


def caveats(found: Assumptions) -> Iterator[str]:
    if found.unexamined:
        yield f"{found.unexamined:,} more absent links were not tried in the time."
    if not found.exact:
        yield "The diagram is too wide for exact arithmetic: for some links, only the derivation is known to fail."
    yield "Links are tried one at a time. Two that are harmless alone may matter together."
