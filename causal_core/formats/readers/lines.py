"""Plain lines: arrows such as `Smoking -> Tar -> Cancer`, and `field: names` for the rest of a study."""

from __future__ import annotations

import json
import re
from itertools import pairwise, product
from typing import Any, NamedTuple

from lark import Token, Transformer
from msgspec import structs

from causal_core.annotations import Card
from causal_core.formats.line_words import (
    BARE_NAME,
    CARD_FIELDS,
    EFFECTS,
    EVERYTHING,
    MARK_FIELDS,
    MISSING,
    ROLE_IN_BRACKETS,
    SYNONYMS,
)
from causal_core.formats.readers.comments import require_clear_comments
from causal_core.formats.readers.draft import CIRCLED, UNDIRECTED, DraftDiagram
from causal_core.formats.readers.grammar import Grammar, refusal_at
from causal_core.formats.readers.line_extras import FIELDS, PAIRED, is_extra
from causal_core.formats.readers.line_slips import require_meant, without_list_marks
from causal_core.formats.readers.marks import ROLE_WORDS
from causal_core.formats.reading import quote, refusal, require_among
from causal_core.words import listed

_RULES = rf"""
start: (_line? _END)*
_line: chain | field | gaps | heading
chain: names (LINK names)*
field: NAME ":" [names]
gaps: NAME ":" _gap ("," _gap)*
_gap: NAME "[" NAME "]"
heading: HEADING [TEXT]
names: NAME ("," NAME)*

HEADING.2: /(title|dataset)[^\S\n]*+:/i
TEXT: STRING | /[^\s"#;]([^\n#;]|#(?=\d))*+/
LINK.2: /<-[o@](?!\S)|[o@]-[->o@](?!\w)|--@|<-{{1,2}}>|-{{1,2}}>|[–—=]>|<-{{1,2}}|-++(?![^\s-])|--|[→←↔⟶⟵⟷⇒➔➜—–]/
NAME: STRING | /“[^”\n]*+”/ | /{BARE_NAME}/
STRING: /"(\\.|[^"\\\n])*+"/
_END: /[\n;][\s;]*+/
%ignore /[^\S\n]++|(#|\/\/)[^\n]*+/
"""
_SIGNS = {
    **dict.fromkeys(("->", "-->", "–>", "—>", "=>", "→", "⟶", "⇒", "➔", "➜"), "->"),
    **dict.fromkeys(("<-", "<--", "←", "⟵"), "<-"),
    **dict.fromkeys(("<->", "<-->", "↔", "⟷"), "<->"),
}
_DECLARING = ("variables", "latent", "selection")
_CARD_KEYS = (*CARD_FIELDS, MISSING, "from", "in use")
_FIELDS = ["title", "variables", *MARK_FIELDS, "effect", "population", "differs in", "dataset", *_CARD_KEYS, *FIELDS]
_EFFECT_WORDS = listed(map(quote, EFFECTS), "or")


class ArrowChain(NamedTuple):
    groups: list[list[Token]]
    links: list[Token]


class Field(NamedTuple):
    key: Token
    values: list[Token]
    indicators: tuple[Token, ...] = ()
    """One for each value, in `missing`; or its label or symbol."""


class _Builder(Transformer[Token, Any]):
    def start(self, lines: list[ArrowChain | Field]) -> list[ArrowChain | Field]:
        return lines

    def names(self, names: list[Token]) -> list[Token]:
        return names

    def chain(self, parts: list[Any]) -> ArrowChain:
        return ArrowChain(parts[::2], parts[1::2])

    def field(self, parts: list[Any]) -> Field:
        return Field(parts[0], parts[1] or [])

    def gaps(self, parts: list[Token]) -> Field:
        field = Field(parts[0], parts[1::2], tuple(parts[2::2]))
        if _key(field) not in (MISSING, *PAIRED):
            raise refusal_at(parts[2], "If the square brackets are part of a name, put the name in double quotes.")
        return field

    def heading(self, parts: list[Any]) -> Field:
        return Field(parts[0], [parts[1]] if parts[1] else [])


_GRAMMAR = Grammar(_RULES, _Builder(), {"NAME": "If it is part of a name, put the name in double quotes."})


def parse_lines(text: str) -> list[ArrowChain | Field]:
    require_clear_comments(text, r'"(?:\\.|[^"\\\n])*+"|“[^”\n]*+”')
    lines: list[ArrowChain | Field] = _GRAMMAR.parse(without_list_marks(text + "\n"))
    for heading, line in pairwise(lines):
        lone = isinstance(line, ArrowChain) and not line.links and line.groups[0][0]
        if lone and isinstance(heading, Field) and heading.key.type == "HEADING" and heading.key.line == lone.line:
            raise refusal_at(lone, "A semicolon ends a line. If this belongs to the name before it, put all in quotes.")
    return lines


def read_lines(lines: list[ArrowChain | Field], draft: DraftDiagram, *, typing: bool = False) -> None:
    draft.asks_of_latents = True
    declared = _declared(lines)
    _drop_full_stops(lines, declared)
    for field in (line for line in lines if isinstance(line, Field) and is_extra(_key(line))):
        texts = [_text(token) for token in field.indicators]
        draft.extras.take(_key(field), [_text(token) for token in field.values], texts, field.key.line)
    chains = [line for line in lines if isinstance(line, ArrowChain)]
    lone, linked = (
        [t for chain in chains if bool(chain.links) == kind for group in chain.groups for t in group if _is_bare(t)]
        for kind in (False, True)
    )
    require_meant(lone, linked, {*declared, *draft.extras.groups}, typing=typing)
    reader = _Reader(draft, declared)
    for line in lines:
        if isinstance(line, ArrowChain):
            reader.chain(line)
        elif not is_extra(_key(line)):
            reader.field(line)
    reader.add_cards()


def _key(field: Field) -> str:
    key = " ".join(field.key.rstrip(":").lower().split())
    return SYNONYMS.get(key, key)


def _declared(lines: list[ArrowChain | Field]) -> set[str]:
    return {_text(t) for line in lines if isinstance(line, Field) and _key(line) in _DECLARING for t in line.values}


def _is_bare(token: Token) -> bool:
    return token.type == "NAME" and token[0] not in '"“'


def _drop_full_stops(lines: list[ArrowChain | Field], declared: set[str]) -> None:
    """A full stop at a line's end is the name's own, as in “Approx.”, only if the name has it elsewhere too."""
    ends = [line.groups[-1] if isinstance(line, ArrowChain) else line.values for line in lines]
    if not any(end[-1].endswith(".") for end in ends if end):
        return
    groups = [group for line in lines if isinstance(line, ArrowChain) for group in line.groups[:-1]]
    names = {_text(token) for group in (*groups, *(end[:-1] for end in ends)) for token in group}
    plain = names | {_text(end[-1]) for end in ends if end}
    for end in ends:
        if end and _is_bare(last := end[-1]) and re.fullmatch(r".*[^.]\.", last) and last not in names:
            stem = last[:-1].rstrip()
            if stem in plain or not (last in declared or "." in stem):
                end[-1] = last.update(value=stem)


def _text(token: Token) -> str:
    if token[0] == "“" and token.type == "NAME":
        return token[1:-1]
    if token[0] != '"':
        return " ".join(token.split()) if token.type == "NAME" else token.strip()
    try:
        text: str = json.loads(token, strict=False)
        text.encode()
    except ValueError:
        raise refusal_at(token, "Inside quotes, a backslash must be written twice.") from None
    return text


class _Reader:
    def __init__(self, draft: DraftDiagram, declared: set[str]) -> None:
        self.draft, self.declared = draft, declared
        self.datasets: list[dict[str, Field]] = []
        self.population: str | None = None

    def chain(self, chain: ArrowChain) -> None:
        if unclear := [group for group in chain.groups[1:-1] if len(group) > 1]:
            raise refusal_at(unclear[0][1], "A comma between two arrows is unclear. Start a new line instead.")
        groups = [[name for token in group for name in self._nodes(token)] for group in chain.groups]
        for left, token, right in zip(groups, chain.links, groups[1:], strict=False):
            if (sign := _SIGNS.get(token.value)) is None:
                raise refusal_at(token, CIRCLED if {"o", "@"} & set(token) else UNDIRECTED)
            for one, other in product(left, right):
                self.draft.link(one, sign, other, token.line)

    def _nodes(self, token: Token) -> list[str]:
        if (groups := self.draft.extras.groups) and groups.get(_text(token)):
            return [self.draft.node(name, token.line) for name in self._names([token])]
        return [self._node(token)]

    def _names(self, tokens: list[Token]) -> list[str]:
        """A group's name stands for its members."""
        return [name for token in tokens for name in self.draft.extras.members(_text(token))]

    def _node(self, token: Token) -> str:
        """`Frailty (latent)` is Frailty, with a mark."""
        marked = (name := _text(token)).endswith(")") and ROLE_IN_BRACKETS.fullmatch(name)
        if marked and _is_bare(token) and name not in self.declared:
            self.draft.mark(ROLE_WORDS[marked[2].lower()], [name := marked[1].rstrip()], token.line)
        return self.draft.node(name, token.line)

    def field(self, field: Field) -> None:
        draft, line = self.draft, field.key.line
        key, values = _key(field), [_text(token) for token in field.values]
        if key in MARK_FIELDS or key == "differs in":
            values = self._names(field.values)
        if key in _DECLARING:
            for name in values:
                draft.node(name, line)
        if key in MARK_FIELDS:
            draft.mark(MARK_FIELDS[key], values, line)
        elif key == "title":
            draft.title = "".join(values)
        elif key == "effect":
            draft.effect = EFFECTS[require_among(_only(field).lower(), EFFECTS, line, f"one of {_EFFECT_WORDS}")], line
        elif key == "population":
            self.population = _only(field)
            draft.populations.setdefault(self.population, {})
        elif key == "differs in":
            if self.population is None:
                raise refusal(line, "“differs in” needs a line such as “population: Trial site” above it.")
            draft.populations[self.population].update(dict.fromkeys(values, line))
        elif key == "dataset":
            self.datasets.append({key: field})
        elif key in _CARD_KEYS:
            if not self.datasets or key in self.datasets[-1]:
                raise refusal(line, f"{quote(key)} needs a line of its own such as “dataset: Survey” above it.")
            self.datasets[-1][key] = field
        elif key != "variables":
            require_among(key, _FIELDS, line, "a field that a study has")

    def add_cards(self) -> None:
        """Comes last, since a dataset may stand above the variables that it names."""
        if [(list(fields), fields["dataset"].values) for fields in self.datasets] == [(["dataset"], ["none"])]:
            self.draft.cards = []
            return
        for fields in self.datasets:
            self.draft.add_card(self._card(fields), fields["dataset"].key.line)

    def _card(self, fields: dict[str, Field]) -> Card:
        everything = "measured" in fields and fields["measured"].values == [EVERYTHING]
        lists = {
            role: tuple(
                dict.fromkeys(self.draft.require_drawn(n, t.line) for t in fields[key].values for n in self._names([t]))
            )
            for key, role in CARD_FIELDS.items()
            if key in fields and not (everything and key == "measured")
        }
        card = structs.replace(Card((), name="".join(map(_text, fields["dataset"].values))), **lists)
        fixed = {*card.do, *card.given}
        measured = tuple(name for name in (self.draft.observed if everything else card.measured) if name not in fixed)
        population, enabled = None, "yes"
        if source := fields.get("from"):
            population = require_among(_only(source), self.draft.populations, source.key.line, "a population above")
        if switch := fields.get("in use"):
            enabled = require_among(_only(switch).lower(), ["yes", "no"], switch.key.line, "“yes” or “no”")
        missing = self._missing(fields[MISSING]) if MISSING in fields else {}
        card = structs.replace(card, measured=measured, missing=missing, measures_new=everything)
        return structs.replace(card, population=population, enabled=enabled == "yes")

    def _missing(self, field: Field) -> dict[str, str]:
        if len(field.values) != len(field.indicators):
            raise refusal_at(field.key, "Give each variable its indicator, as in “missing: Stroke [Followed up]”.")
        missing: dict[str, str] = {}
        for pair in zip(field.values, field.indicators, strict=True):
            *names, indicator = (
                self.draft.require_drawn(n, pair[0].line) for n in (*self._names([pair[0]]), _text(pair[1]))
            )
            for name in names:
                if missing.setdefault(name, indicator) != indicator:
                    raise refusal_at(pair[0], f"{quote(name)} has two indicators. Keep one.")
        return missing


def _only(field: Field) -> str:
    if len(field.values) != 1:
        raise refusal_at(field.key, f"{quote(field.key)} needs exactly one name after the colon.")
    return _text(field.values[0])
