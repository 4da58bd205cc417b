"""A claim of d-separation in a cut graph: what every rule and criterion rests on."""

from __future__ import annotations

from msgspec import Struct, structs

from causal_core.diagram import Diagram, Link, Names
from causal_core.readable import Readable
from causal_core.separation.path import Path
from causal_core.separation.reach import open_path
from causal_core.vocabulary import Vocabulary


class Independence(Readable, Struct, frozen=True):
    """`left` ⊥ `right` | `given`, once links into `cut_into` and arrows out of `cut_out_of` are removed.

    Either side may hold S-nodes of both kinds; a square goes by its name in `Diagram.squares`.
    """

    left: Names
    right: Names
    given: Names = ()
    cut_into: Names = ()
    cut_out_of: Names = ()

    def witness(self, diagram: Diagram) -> Path | None:
        """An open path that refutes the claim, or None if it holds."""
        graph = diagram.graph_with((*self.left, *self.right))
        graph = graph.cut(into=graph.set_of(self.cut_into), out_of=graph.set_of(self.cut_out_of))
        return open_path(graph, graph.set_of(self.left), graph.set_of(self.right), graph.set_of(self.given))

    def holds(self, diagram: Diagram) -> bool:
        return self.witness(diagram) is None

    def cut_links(self, diagram: Diagram) -> tuple[Link, ...]:
        """The links that the cut graph lacks."""
        return diagram.links_cut(into=self.cut_into, out_of=self.cut_out_of)

    def labelled(self, vocabulary: Vocabulary) -> Independence:
        """For showing only."""
        return Independence(*map(vocabulary.labelled, structs.astuple(self)))

    def __str__(self) -> str:
        claim = f"{', '.join(self.left)} ⊥ {', '.join(self.right)}"
        if self.given:
            claim += f" | {', '.join(self.given)}"
        sides = (("into", self.cut_into), ("out of", self.cut_out_of))
        cuts = " and ".join(f"{side} {', '.join(names)}" for side, names in sides if names)
        return f"{claim}, with arrows {cuts} cut" if cuts else claim
