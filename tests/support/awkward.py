"""Names that break careless code, and random studies that use them."""

from dataclasses import replace

from msgspec import structs

from causal_canvas.edits.references import renamed
from tests.support.studies import random_document

AWKWARD_NAMES = (
    'so-called "dose"',
    "it's",
    "back\\slash",
    "ends with\\",
    '\\"both',
    "$5 & 10% #1",
    "snake_case^2 ~{}",
    "<img src=x onerror=alert(1)>",
    "a &lt; b",
    "]]> -->",
    "👩‍🔬 lab",
    "ضغط الدم",
    "\u202eלחץ",
    "血圧",
    "Größe αβ",
    "A -> B",
    "x, y; z: w",
    " padded ",
    "two  spaces",
    "// no comment /*",
    "[a long name in square brackets] [that wraps over] *several lines",
    "dagify(y ~ x)",
    "dag {",
    "```",
    "'''\"\"\"",
    "'); stop('run",
    "\\input{/etc/hostname}",
    "%20",
    "everything",
    "title",
    "subgraph",
    "edge",
    "o",
    "-1",
    "1",
    "if",
    "Y X",
    "<NODES>",
)


def awkward_document(rng, size=6):
    """A random study in which nodes, populations, datasets and the title all have awkward names."""
    document = random_document(rng, size)
    nodes = document.diagram.nodes
    document = renamed(document, dict(zip(nodes, rng.sample(AWKWARD_NAMES, len(nodes)), strict=True)))
    cards = [structs.replace(c, name=rng.choice(AWKWARD_NAMES), enabled=rng.random() < 0.8) for c in document.data]
    conditioned = [name for name in document.diagram.order if rng.random() < 0.2]
    return replace(document, data=tuple(cards), title=rng.choice(AWKWARD_NAMES), conditioned=tuple(conditioned))
