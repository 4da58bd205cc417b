"""The formats that announce themselves, whether they fill a file, a chunk of Markdown or a string in R."""

from __future__ import annotations

import re
from collections.abc import Callable

from causal_core.formats.readers.comments import ARROW
from causal_core.formats.readers.dot import read_dot
from causal_core.formats.readers.draft import DraftDiagram
from causal_core.formats.readers.fusion import read_fusion
from causal_core.formats.readers.gml import GML, read_gml
from causal_core.formats.readers.legacy import looks_legacy, read_legacy
from causal_core.formats.readers.mermaid import MERMAID, read_mermaid
from causal_core.formats.readers.model_string import MODEL_STRING, read_model_string
from causal_core.formats.readers.tetrad import TETRAD, read_tetrad

COMMENT = r"#[^\n]*+|//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
WRAPPER = r"(?:strict\s++)?(?P<kind>digraph|graph|p?dag|mag|pag)\b\s*+(?P<name>[\w.]++|[\"'][^\"'\n]*+[\"'])?\s*+\{"
WRAPPED = re.compile(rf"(?>\s++|{COMMENT})*+{WRAPPER}", re.I)
_FUSION = re.compile(r"\n[^\S\n]*+<(NODES|EDGES)>", re.I)


def code_reader(text: str) -> Callable[[str, DraftDiagram], None] | None:
    if WRAPPED.match(text):
        return read_model_code
    lines = f"\n{text}"  # A search for a line break is far quicker than one for the start of a line.
    announced = (
        (MERMAID.match, text, read_mermaid),
        (GML.match, text, read_gml),
        (MODEL_STRING.match, text, read_model_string),
        (TETRAD.search, lines, read_tetrad),
        (_FUSION.search, lines, read_fusion),
    )
    return next((reader for matches, within, reader in announced if matches(within)), None)


def read_model_code(text: str, draft: DraftDiagram) -> None:
    """DAGitty's code, with or without its wrapper, in today's format or the old one. Or DOT."""
    wrapped = WRAPPED.match(text)
    if not wrapped and not ARROW.search(text) and text.strip() and looks_legacy(text):
        read_legacy(text, draft)
    else:
        read_dot(text, draft, graphviz=wrapped is not None and wrapped["kind"].lower() == "digraph")
