"""A named criterion, judged condition by condition for one set of variables."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from causal_core.diagram import Diagram, Link, Names
from causal_core.formula.tree import Formula
from causal_core.readable import Readable
from causal_core.separation.independence import Independence
from causal_core.separation.path import Path
from causal_core.vocabulary import PLAIN


class Condition(Struct, frozen=True):
    """A condition on the graph is about `nodes`, given some others and with some links cut. If it fails, `witness` is
    a path that breaks it. A condition on the data may name what it `lacks`.
    """

    wording: str
    holds: bool
    witness: Path | None = None
    nodes: Names = ()
    given: Names = ()
    cut: tuple[Link, ...] = ()
    lacks: Names = ()

    @property
    def text(self) -> str:
        return PLAIN.worded(self.wording)

    @classmethod
    def graphical(cls, text: str, claim: Independence, diagram: Diagram) -> Condition:
        witness = claim.witness(diagram)
        return cls(text, witness is None, witness, (*claim.left, *claim.right), claim.given, claim.cut_links(diagram))

    @classmethod
    def covering(cls, text: str, needed: Iterable[str], covered: Iterable[str]) -> Condition:
        present = set(covered)
        lacks = tuple(name for name in needed if name not in present)
        return cls(text, not lacks, lacks=lacks)


class Checklist(Readable, Struct, frozen=True):
    """`formula` is there when every condition holds for `members`, with the outcome read from `dataset`."""

    title: str
    dataset: int
    members: Names
    conditions: tuple[Condition, ...]
    formula: Formula | None

    @property
    def holds(self) -> bool:
        return self.formula is not None

    def __str__(self) -> str:
        heading = f"{self.title}, for {{{', '.join(self.members)}}}: {self.formula or 'not met'}"
        lines = (f"  {'✓' if c.holds else '✗'} {c.text} {c.witness or ''}".rstrip() for c in self.conditions)
        return "\n".join((heading, *lines))
