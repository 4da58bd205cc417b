"""The text of Tetrad and causal-learn: a list of nodes, latent ones in brackets, and then numbered edges."""

from __future__ import annotations

import re

from causal_core.formats.readers.draft import CIRCLED, UNDIRECTED, DraftDiagram
from causal_core.formats.readers.grammar import Grammar, Lists, refusal_at

TETRAD = re.compile(r"\n[^\S\n]*+Graph Nodes:", re.I)

_RULES = r"""
start: _NODES nodes edges
nodes: (NAME | ";" | ",")*
edges: (_EDGES edge*)? _REST?
edge: _NUMBER? END LINK END _REMARKS?

_NODES.3: /[\s\S]*?Graph Nodes:/i
_EDGES.3: /Graph Edges:/i
_REST.3: /(Graph (Node )?Attributes|(Ambiguous|Underline|Dotted underline) triples)\b[\s\S]*+/i
_NUMBER.2: /\d++\.(?=\s)/
_REMARKS.4: /[^\S\n]++((dd|pd|nl|pl)\b|\[)[^\n]*+/
NAME: /[^\s;,]++([^\S\n]++(?!Graph Edges:)[^\s;,]++)*+/
END: /\S++([^\S\n]++(?![<o-]-[>o-]|(dd|pd|nl|pl)\b|\[)\S++)*+/
LINK.2: /[<o-]-[>o-]/
%ignore /\s++/
"""
_GRAMMAR = Grammar(_RULES, Lists())
_SIGNS = {"-->": "->", "<--": "<-", "<->": "<->"}


def read_tetrad(text: str, draft: DraftDiagram) -> None:
    nodes, edges = _GRAMMAR.parse(text)
    for token in nodes:
        name = draft.node(_bare(token), token.line)
        draft.mark("latent", [name] if name != token else [], token.line)
    for left, link, right in edges:
        if link not in _SIGNS:
            raise refusal_at(link, CIRCLED if "o" in link else UNDIRECTED)
        one, other = (draft.require_drawn(_bare(end), end.line) for end in (left, right))
        draft.link(one, _SIGNS[link], other, link.line)


def _bare(name: str) -> str:
    return name[1:-1] if name[0] + name[-1] == "()" else name
