"""R source as a tree of tokens and brackets: enough to find calls and their literal arguments, and never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from lark import Token, Transformer

from causal_core.errors import StudyError
from causal_core.formats.readers.grammar import Grammar, refusal_at

_RULES = r"""
start: _item*
_item: WORD | STRING | RAW | NUMBER | SIGN | brackets
!brackets: "(" _item* ")" | "[" _item* "]" | "{" _item* "}"

RAW.2: /[rR](?P<quote>["'])(?P<dashes>-*+)[(\[{][\s\S]*?([)\]}](?P=dashes)(?P=quote)|\Z)/
STRING: /"(\\[\s\S]|[^"\\])*+"|'(\\[\s\S]|[^'\\])*+'/
NUMBER.2: /(\d++\.?\d*+|\.\d++)([eE][-+]?\d++)?L?(?![\w.])/
WORD: /[\w.]++|`[^`\n]++`/
SIGN: /<<?-|->>?|[=!<>]=|:::?|\|>|%[^%\n]*+%|[^\w\s.#"'`()\[\]{}]/
%ignore /(\s++|#[^\n]*+)++/
"""
_ESCAPE = re.compile(
    r"\\(?:[uU]\{([\da-fA-F]{1,8})\}|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|x([\da-fA-F]{1,2})|(.))", re.S
)
_LETTER_ESCAPES = {"n": "\n", "t": "\t", "r": "\n"}


class Brackets(NamedTuple):
    opening: Token
    items: list[Item]
    closing: Token


Item: TypeAlias = Token | Brackets


class _Builder(Transformer[Token, Any]):
    def start(self, items: list[Item]) -> list[Item]:
        return items

    def brackets(self, parts: list[Any]) -> Brackets:
        return Brackets(parts[0], parts[1:-1], parts[-1])


_GRAMMAR = Grammar(_RULES, _Builder())
_MAX_TOKENS = 300_000
_TOKEN = re.compile(r"\"[^\"]*+\"|'[^']*+'|#[^\n]*+|[\w.]++|\S")
_HEADS = ("if", "for", "while", "function", "\\")


def parse_r(text: str) -> list[Item]:
    if len(text) > _MAX_TOKENS and next(islice(_TOKEN.finditer(text), _MAX_TOKENS, None), None):
        raise StudyError(f"This R script is too long; the limit is {_MAX_TOKENS:,} words and signs.")
    items: list[Item] = _GRAMMAR.parse(text)
    return items


def first_token(item: Item) -> Token:
    return item.opening if isinstance(item, Brackets) else item


def is_a(item: Item, *types: str) -> bool:
    return isinstance(item, Token) and item.type in types


def statements(items: list[Item]) -> Iterator[list[Item]]:
    """A line's end ends a statement, unless that is incomplete."""
    statement: list[Item] = []
    for item in items:
        if statement and (item == ";" or _ends(statement, item)):
            yield statement
            statement = []
        if item != ";":
            statement.append(item)
    if statement:
        yield statement


def _ends(statement: list[Item], following: Item) -> bool:
    last = statement[-1]
    if isinstance(last, Brackets):
        incomplete = len(statement) > 1 and statement[-2] in _HEADS
        last = last.closing
    else:
        incomplete = last.type == "SIGN" or last == "else"
    return not incomplete and following != "else" and (first_token(following).line or 0) > (last.end_line or 0)


def split(items: list[Item], *signs: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Token) and item.value in signs:
            parts.append([])
        else:
            parts[-1].append(item)
    return [part for part in parts if part]


def as_call(items: list[Item]) -> tuple[Token, Brackets] | None:
    """The function, without its package, if the items are one call."""
    match items[2:] if len(items) == 4 and items[1] in ("::", ":::") else items:
        case [Token(type="WORD") as name, Brackets(opening="(") as brackets]:
            return name, brackets
    return None


def arguments(brackets: Brackets) -> list[tuple[str | None, list[Item]]]:
    """Each argument's name, if it has one, and its items."""
    return [
        (text_of(first_token(part[0])), part[2:]) if len(part) > 2 and part[1] == "=" else (None, part)
        for part in split(brackets.items, ",")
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
