"""GML, as networkx, igraph, yEd and DoWhy write it."""

from __future__ import annotations

import re
from html import unescape
from typing import TypeAlias

from lark import Token

from causal_core.formats.readers import marks
from causal_core.formats.readers.draft import DraftDiagram
from causal_core.formats.readers.grammar import Grammar, Lists, refusal_at
from causal_core.formats.readers.placing import point_in
from causal_core.formats.reading import quote
from causal_core.limits import MAX_NODES, require_at_most

GML = re.compile(r'(?:\s++|#[^\n]*+|(?:Creator|Version)\b[^\n]*+)*+graph\s*+\[\s*+(?:#|\]|\w++(?:\s*+["\[]|\s++[\w-]))')
_NODE = re.compile(r"node\s*+\[\s*+id\s")

_RULES = r"""
start: pair*
pair: (KEY | LINK) (VALUE | group)
group: "[" pair* "]"

LINK.2: /edge\b/
KEY: /[A-Za-z_]\w*+/
VALUE: /"[^"]*+"|[-+]?[\d.]++([eE][-+]?\d++)?|[-+]?\w++/
%ignore /(\s++|#[^\n]*+)++/
"""
_GRAMMAR = Grammar(_RULES, Lists())
_Pairs: TypeAlias = "list[tuple[Token, Token | _Pairs]]"


def read_gml(text: str, draft: DraftDiagram) -> None:
    require_at_most(len(_NODE.findall(text)), MAX_NODES, "nodes")  # Far sooner than the parser could say.
    (start, graph), *others = _groups(_GRAMMAR.parse(text), "graph")
    if others:
        raise refusal_at(others[0][0], "A second graph starts here. Keep one in a GML file.")
    if _values(graph).get("directed") != "1":
        raise refusal_at(start, "Without “directed 1”, a GML graph is undirected, and has no causal meaning.")
    names: dict[str, str] = {}
    for token, node in _groups(graph, "node"):
        values = _values(node)
        name = values.get("label") or values.get("name") or values.get("id", "")
        if name in draft.nodes or values.get("id", name) in names:
            raise refusal_at(token, f"{quote(name)} is declared twice.")
        names[values.get("id", name)] = draft.node(name, token.line)
        _describe(draft, name, node, token.line)
    for token, edge in _groups(graph, "edge"):
        values = _values(edge)
        if not {values.get("source"), values.get("target")} <= names.keys():
            raise refusal_at(token, "This edge needs a “source” and a “target”, each the id of a node.")
        both = values.get("dir") == "both" or values.get("bidirected", "no").lower() not in marks.NO
        draft.link(names[values["source"]], "<->" if both else "->", names[values["target"]], token.line)
    marks.take_labels(draft)


def _describe(draft: DraftDiagram, name: str, node: _Pairs, line: int | None) -> None:
    for key, value in _values(node).items():
        if key in marks.KEYS and len(key) > 1:
            marks.take_attribute(draft, name, key, value, line)
        else:
            marks.require_known_key(key, line, has_value=True)
    for _, graphics in _groups(node, "graphics"):
        if (place := _values(graphics)).keys() >= {"x", "y"}:
            draft.positions[name] = point_in(f"{place['x']},{place['y']}", line)


def _groups(pairs: _Pairs, wanted: str) -> list[tuple[Token, _Pairs]]:
    return [(key, value) for key, value in pairs if key == wanted and isinstance(value, list)]


def _values(pairs: _Pairs) -> dict[str, str]:
    return {key.lower(): unescape(value.strip('"')) for key, value in pairs if isinstance(value, Token)}
