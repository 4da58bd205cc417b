"""DAGitty's old format: a line for each variable, a blank line, then an adjacency list or matrix.

Its lines are only fields parted by spaces, so it needs no grammar.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from causal_core.diagram import Link, Pair
from causal_core.formats.line_words import Mark
from causal_core.formats.readers.draft import Draft
from causal_core.formats.readers.grammar import TOO_MANY_LINKS
from causal_core.formats.readers.placing import point_in
from causal_core.formats.reading import quote, refusal
from causal_core.limits import MAX_LINKS

_MARKS: dict[str, Mark] = {"E": "treatment", "O": "outcome", "A": "conditioned", "U": "latent"}
_STATUS = "".join(_MARKS) + "0123456789"
_MAX_WORDS_IN_NAME = 12


class _Line(NamedTuple):
    number: int
    fields: list[str]
    after_blank: bool


def looks_legacy(text: str) -> bool:
    first, *_ = _lines(text.lstrip().partition("\n")[0])
    lone_names = len(first.fields) == 1 and first.fields[0].isalnum() and "\n\n" in text.strip()
    return lone_names or bool(_declaration(first.fields)[1])


def read_legacy(text: str, draft: Draft) -> None:
    lines = list(_lines(text))
    one_gap = sum(line.after_blank for line in lines) == 1
    start = 0
    while start < len(lines) and not _begins_edges(lines[start], draft, one_gap):
        _declare(lines[start], draft)
        start += 1
    rows = lines[start:]
    is_matrix = rows and all({"0", "1"}.issuperset(row.fields) for row in rows) and rows[0].fields[0] not in draft.nodes
    listed: dict[Pair, int] = {}
    for pair, number in _matrix(rows, draft) if is_matrix else _adjacency(rows, draft):
        listed.setdefault(pair, number)
        if len(listed) > 2 * MAX_LINKS:
            raise refusal(number, TOO_MANY_LINKS)
    for (tail, head), number in listed.items():
        if (head, tail) not in listed:
            draft.link(tail, "->", head, number)
        elif Link.arc(tail, head) not in draft.arcs:  # A pair that is listed both ways is an arc.
            arc = draft.link(tail, "<->", head, number)
            if control := draft.controls.get(Link.arrow(tail, head)) or draft.controls.get(Link.arrow(head, tail)):
                draft.controls[arc] = control


def _lines(text: str) -> Iterator[_Line]:
    previous = None
    for number, line in enumerate(text.split("\n"), start=1):
        if fields := line.split():
            yield _Line(number, fields, previous is not None and previous < number - 1)
            previous = number


def _declaration(fields: list[str]) -> tuple[str, str, str]:
    """The name, status and position in `name [status] [@x,y]`."""
    position = fields[-1] if len(fields) > 1 and fields[-1].startswith("@") else ""
    fields = fields[:-1] if position else fields
    status = fields[-1] if len(fields) > 1 and not fields[-1].strip(_STATUS) else ""
    return unquote(" ".join(fields[:-1] if status else fields)), status, position[1:]


def _begins_edges(line: _Line, draft: Draft, one_gap: bool) -> bool:
    """The blank line decides, unless stray ones make it unclear: then the first line that declares nothing does."""
    name, status, _ = _declaration(line.fields)
    is_row = len(line.fields) == len(draft.nodes) and {"0", "1"}.issuperset(line.fields)
    if one_gap:
        return line.after_blank
    return is_row or name in draft.nodes or (len(line.fields) > 1 and (not status or line.fields[0] in draft.nodes))


def _declare(line: _Line, draft: Draft) -> None:
    name, status, position = _declaration(line.fields)
    if name in draft.nodes:
        raise refusal(line.number, f"{quote(name)} is declared twice.")
    if len(line.fields) > 1 + bool(position) and not status:
        raise refusal(line.number, f"{quote(line.fields[-1])} isn't a status. Use E, O, A, U or 1 after a name.")
    draft.node(name, line.number)
    for letter in _MARKS.keys() & set(status):
        draft.mark(_MARKS[letter], [name], line.number)
    if position:
        draft.positions[name] = point_in(position, line.number)


def _adjacency(rows: list[_Line], draft: Draft) -> Iterator[tuple[Pair, int]]:
    for number, fields, _ in rows:
        tail, at = _name_at(fields, 0, number, draft)
        while at < len(fields):
            head, at = _name_at(fields, at, number, draft)
            if at < len(fields) and fields[at].startswith("@"):
                draft.controls[Link.arrow(tail, head)] = point_in(fields[at][1:], number)
                at += 1
            yield (tail, head), number


def _name_at(fields: list[str], start: int, number: int, draft: Draft) -> tuple[str, int]:
    """The declared name that begins at a field, which may hold spaces, and the field after it."""
    for end in range(start + 1, min(start + _MAX_WORDS_IN_NAME, len(fields)) + 1):
        if (name := unquote(" ".join(fields[start:end]))) in draft.nodes:
            return name, end
    raise refusal(number, f"{quote(unquote(fields[start]))} is used in an edge, but isn't among the variables above.")


def _matrix(rows: list[_Line], draft: Draft) -> Iterator[tuple[Pair, int]]:
    names = list(draft.nodes)
    for row in rows:
        if len(row.fields) != len(names) or len(rows) != len(names):
            raise refusal(row.number, f"The matrix needs a row and a column for each of the {len(names)} variables.")
    for tail, row in zip(names, rows, strict=True):
        yield from (((tail, head), row.number) for head, cell in zip(names, row.fields, strict=True) if cell == "1")
