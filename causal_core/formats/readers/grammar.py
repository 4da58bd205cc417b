"""A lark parser that keeps to the limits as it goes, and refuses in plain words."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from lark import Lark, Token, Transformer, Tree, UnexpectedCharacters, UnexpectedToken

from causal_core.errors import StudyError
from causal_core.formats.reading import TOO_DEEP, quote, refusal
from causal_core.limits import MAX_DATASETS, MAX_LINKS, MAX_NESTING, MAX_NODES

TOO_MANY_NODES = f"There are too many nodes; the limit is {MAX_NODES:,}."
TOO_MANY_LINKS = f"There are too many arrows and arcs; the limit is {MAX_LINKS:,}."
TOO_MANY_DATASETS = f"There are too many datasets; the limit is {MAX_DATASETS}."
MAX_MENTIONS = 3 * MAX_LINKS

_COUNTED = {
    "NAME": (MAX_MENTIONS, f"Nodes are named more than {MAX_MENTIONS:,} times, which is past the limit for a text."),
    "LINK": (MAX_LINKS, TOO_MANY_LINKS),
    "HEADING": (MAX_DATASETS + 1, TOO_MANY_DATASETS),
}
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
# Keywords count too, so this only stops the parser early. The draft keeps the exact limit.
_MAX_WORDS = MAX_NODES + 500


def refusal_at(token: Token, cause: str) -> StudyError:
    return refusal(token.line, cause, token.column)


def _is_node(name: Token, following: Token, keywords: frozenset[str]) -> bool:
    return not (following.value in ("=", "{") or name.lower() in keywords)


class Lists(Transformer[Token, Any]):
    """Builds each rule as a plain list of its parts."""

    def __default__(self, data: str, children: list[Any], _: object) -> Any:
        return Tree(data, children) if data.startswith("_") else children  # lark splices such trees into their parents.


@dataclass(frozen=True)
class Grammar:
    """`builder` turns rules into values. The terminals `NAME`, `LINK` and `HEADING` count against the limits.

    `advice` says what to do when the terminal that is its key comes before a mistake. With `keywords`, every
    other `NAME` that neither `=` nor `{` follows is a node, so the parser can stop at the very first one too many.
    """

    rules: str
    builder: Transformer[Token, Any]
    advice: Mapping[str, str] = field(default_factory=dict)
    keywords: frozenset[str] | None = None

    @cached_property
    def _parser(self) -> Lark:
        return Lark(self.rules, parser="lalr", transformer=self.builder)

    def parse(self, text: str) -> Any:
        parser = self._parser.parse_interactive(text)
        names: set[str] = set()
        opened: list[Token] = []
        counts = dict.fromkeys(_COUNTED, 0)
        keywords, most_names = self.keywords, MAX_NODES if self.keywords else _MAX_WORDS
        before: Token | None = None
        last: Token | None = None
        try:
            for token in parser.iter_parse():
                if (kind := token.type) in counts:
                    counts[kind] += 1
                    if counts[kind] > _COUNTED[kind][0]:
                        raise refusal(token.line, _COUNTED[kind][1])
                elif token.value in _DEPTH:
                    opened = [*opened, token] if _DEPTH[token.value] > 0 else opened[:-1]
                    if len(opened) > MAX_NESTING:
                        raise refusal_at(token, TOO_DEEP)
                if last is not None and last.type == "NAME" and (not keywords or _is_node(last, token, keywords)):
                    names.add(last.value.strip('"'))
                    if len(names) > most_names:
                        raise refusal(last.line, TOO_MANY_NODES)
                before, last = last, token
            return parser.feed_token(Token("$END", ""))
        except UnexpectedCharacters as error:
            unclosed = error.char in "\"'`“"
            cause = "These quotes are never closed." if unclosed else self._out_of_place(error.char, last)
            raise refusal(error.line, cause, error.column) from None
        except UnexpectedToken as error:
            raise self._unexpected(error.token, before if error.token is last else last, opened) from None

    def _unexpected(self, token: Token, previous: Token | None, opened: list[Token]) -> StudyError:
        if previous and previous.type == "LINK":
            return refusal_at(previous, "This arrow needs a name after it.")
        if token.type == "$END" and opened:
            return refusal_at(opened[-1], f"This {quote(opened[-1])} is never closed.")
        if token.type == "LINK":
            return refusal_at(token, "This arrow needs a name just before it.")
        if token.type == "$END" or not token.strip():
            return refusal_at(previous or token, f"Something is missing after {quote(previous or '')}.")
        return refusal_at(token, self._out_of_place(token.strip(), previous))

    def _out_of_place(self, text: str, previous: Token | None) -> str:
        advice = self.advice.get(previous.type, "") if previous else ""
        return f"{quote(text)} doesn’t belong here. {advice}".strip()
