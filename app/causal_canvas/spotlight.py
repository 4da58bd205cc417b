"""A passing emphasis on the canvas, such as a path that is pointed at. It never enters the document."""

from __future__ import annotations

from msgspec import Struct

from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.separation.independence import Independence


class Spotlight(Struct, frozen=True, omit_defaults=True):
    """`nodes` and `links` are lit and the rest fades. An arc's ends are sorted, as `Link.arc` does it."""

    nodes: Names = ()
    links: tuple[Link, ...] = ()
    given: Names | None = None
    """Drawn as conditioned on, in place of the conditioned set."""
    cut: tuple[Link, ...] = ()
    """Drawn as removed."""
    ghosts: tuple[Link, ...] = ()
    """Drawn though the diagram lacks them."""
    only_ghosts: bool = False
    """Hides the diagram's own links, so that the ghosts show another graph on the same nodes."""
    badges: tuple[tuple[str, str], ...] = ()
    """Short labels beside nodes."""
    caption: str = ""

    @classmethod
    def of_independence(cls, claim: Independence, document: Document) -> Spotlight:
        """The cut graph and the separating set, with an open path lit if the claim fails."""
        diagram, shown = document.diagram, claim.labelled(document.vocabulary)
        path = claim.witness(diagram)
        nodes, links = (path.nodes, path.links) if path else ((*claim.left, *claim.right), ())
        caption = f"Not true: {shown}" if path else str(shown)
        return cls(nodes, links, claim.given, claim.cut_links(diagram), caption=caption)
