"""R source as a tree of tokens and brackets: enough to find calls and their literal arguments, and never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from lark import Token, Transformer

from causal_core.formats.readers.grammar import Grammar, refusal_at

_RULES = r"""
start: _item*
_item: NAME | STRING | RAW | NUMBER | LINK | SIGN | brackets
!brackets: "(" _item* ")" | "[" _item* "]" | "{" _item* "}"

RAW.2: /[rR](?P<quote>["'])(?P<dashes>-*+)[(\[{][\s\S]*?([)\]}](?P=dashes)(?P=quote)|\Z)/
STRING: /"(\\[\s\S]|[^"\\])*+"|'(\\[\s\S]|[^'\\])*+'/
NUMBER.2: /(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?L?(?![\w.])/
NAME: /[\w.]++|`[^`\n]++`/
LINK.2: /\+|~(?!\s*+~)/
SIGN: /<<?-|==|[^\w\s.#"'`()\[\]{}]/
%ignore /(\s++|#[^\n]*+)++/
"""
_ESCAPE = re.compile(
    r"\\(?:[uU]\{([\da-fA-F]{1,8})\}|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|x([\da-fA-F]{1,2})|(.))", re.S
)
_LETTER_ESCAPES = {"n": "\n", "t": "\t", "r": "\n"}


class Brackets(NamedTuple):
    opening: Token
    items: list[Item]


Item: TypeAlias = Token | Brackets


class Call(NamedTuple):
    """`after` is the next few items, which show whether something is assigned to the call."""

    name: Token
    brackets: Brackets
    after: list[Item]


class _Builder(Transformer[Token, Any]):
    def start(self, items: list[Item]) -> list[Item]:
        return items

    def brackets(self, parts: list[Any]) -> Brackets:
        return Brackets(parts[0], parts[1:-1])


_GRAMMAR = Grammar(_RULES, _Builder())


def parse_r(text: str) -> list[Item]:
    items: list[Item] = _GRAMMAR.parse(text)
    return items


def first_token(item: Item) -> Token:
    return item.opening if isinstance(item, Brackets) else item


def is_a(item: Item, *types: str) -> bool:
    return isinstance(item, Token) and item.type in types


def calls(items: list[Item]) -> Iterator[Call]:
    """Every call, in reading order."""
    for at, item in enumerate(items):
        if isinstance(item, Brackets):
            if at and item.opening == "(" and is_a(name := items[at - 1], "NAME"):
                yield Call(first_token(name), item, items[at + 1 : at + 7])
            yield from calls(item.items)


def strings(items: list[Item]) -> Iterator[Token]:
    for item in items:
        if isinstance(item, Brackets):
            yield from strings(item.items)
        elif is_a(item, "STRING", "RAW"):
            yield item


def arguments(brackets: Brackets) -> list[tuple[str | None, list[Item]]]:
    """Each argument's name, if it has one, and its items."""
    parts: list[list[Item]] = [[]]
    for item in brackets.items:
        if item == ",":
            parts.append([])
        else:
            parts[-1].append(item)
    return [
        (text_of(first_token(part[0])), part[2:]) if len(part) > 2 and part[1] == "=" else (None, part)
        for part in parts
        if part
    ]


def text_of(token: Token) -> str:
    """The value of a string, or a name without its backticks."""
    if token.type == "RAW":
        margin = len(token) - len(token[2:].lstrip("-")) + 1
        return token[margin : 1 - margin]
    if token.type != "STRING":
        return token.strip("`")

    def unescaped(match: re.Match[str]) -> str:
        if match[5] is not None:
            return _LETTER_ESCAPES.get(match[5], match[5])
        code = int(match[1] or match[2] or match[3] or match[4], 16)
        if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
            raise refusal_at(token, "This string holds an escape that isn’t a character.")
        return chr(code)

    return _ESCAPE.sub(unescaped, token[1:-1])
