"""ggdag's `dagify(…)`, and the coordinates that it and dagitty take."""

from __future__ import annotations

import re
from itertools import product

from lark import Token

from causal_core.annotations import Point
from causal_core.diagram import Link
from causal_core.formats.line_words import Mark
from causal_core.formats.readers.draft import DraftDiagram
from causal_core.formats.readers.grammar import refusal_at
from causal_core.formats.readers.lookalikes import require_one_spelling
from causal_core.formats.readers.marks import notice_labels
from causal_core.formats.readers.r_syntax import Brackets, Item, arguments, as_call, first_token, is_a, text_of
from causal_core.formats.readers.r_values import (
    NOT_RUN,
    Arguments,
    Collection,
    Formula,
    Number,
    RValue,
    Text,
    flattened,
    matched,
    names_in,
)
from causal_core.formats.reading import quote

_MARKS: dict[str, Mark] = {"exposure": "treatment", "outcome": "outcome", "latent": "latent"}
_CURVATURE = re.compile(r"-?(\d|\d?\.\d+)")
_USUAL_CURVATURE = 0.3


def read_dagify(given: Arguments, draft: DraftDiagram) -> None:
    curvatures: dict[Link, float] = {}
    for name, value in given:
        if isinstance(value, Formula):
            curvatures |= _formula(value.items, draft)
        elif name is None:
            raise refusal_at(value.token, f"dagify needs formulas such as Y ~ X + Z. {NOT_RUN}")
    for name, value in given:
        if name in _MARKS:
            draft.mark(_MARKS[name], names_in(value), value.token.line)
        elif name == "labels":
            draft.notes |= {key: label.text for key, label in flattened(value) if key and isinstance(label, Text)}
        elif name == "coords":
            take_coordinates(value, draft, upward=True)
        elif name is not None and not isinstance(value, Formula):
            known = "exposure, outcome, latent, labels and coords"
            raise refusal_at(value.token, f"dagify has no argument {quote(name)}. It takes {known}.")
    for link, curvature in curvatures.items():
        _curve(link, curvature, draft)
    notice_labels(draft)
    require_one_spelling(draft)


def _curve(link: Link, curvature: float, draft: DraftDiagram) -> None:
    """As ggraph draws it: to the left if positive. With no coordinates, the layout bends the link."""
    if link.tail in draft.positions and link.head in draft.positions:
        (x0, y0), (x1, y1) = draft.positions[link.tail], draft.positions[link.head]
        draft.controls[link] = (x0 + x1) / 2 + curvature * (y1 - y0), (y0 + y1) / 2 - curvature * (x1 - x0)


def _formula(items: list[Item], draft: DraftDiagram) -> dict[Link, float]:
    """Draws the links, and returns the curvature of those that have one."""
    start = first_token(items[0])
    if "~" not in items[1:-1]:
        raise refusal_at(start, "dagify needs formulas such as Y ~ X + Z.")
    split = next(at for at, item in enumerate(items) if at and item == "~")
    effects, causes = _terms(items[:split], "<-", draft), _terms(items[split + 1 :], "<-", draft)
    curvatures = {}
    for (effect, _, _), (cause, sign, curvature) in product(effects, causes):
        link = draft.link(effect, sign, cause, start.line)
        if curvature:
            curvatures[link] = curvature if link.tail == cause else -curvature
    return curvatures


def _terms(items: list[Item], sign: str, draft: DraftDiagram) -> list[tuple[str, str, float]]:
    """The variables on one side of a formula. A second tilde makes arcs of all that follows in its brackets."""
    terms, wants_term = [], True
    for item, curvature in _with_curvatures(items):
        text = item.value if isinstance(item, Token) else ""  # Comparing a token itself is slow.
        if text == "~":
            sign, wants_term = "<->", True
        elif not wants_term and text in ("+", "*", ":"):
            wants_term = True
        elif wants_term and isinstance(item, Brackets) and item.opening == "(" and item.items:
            terms += _terms(item.items, sign, draft)
            wants_term = False
        elif wants_term and isinstance(item, Token) and (is_a(item, "WORD", "STRING") or text == "1"):
            terms += [] if text == "1" else [(draft.node(text_of(item), item.line), sign, curvature)]
            wants_term = False
        else:
            token = first_token(item)
            raise refusal_at(token, f"{quote(token)} has no meaning in a diagram’s formula. Join names with +.")
    if wants_term:
        raise refusal_at(first_token(items[-1]), "This formula needs a name at its end.")
    return terms


def _with_curvatures(items: list[Item]) -> list[tuple[Item, float]]:
    """`curved(M, 0.5)` is M with a curvature of 0.5. Any other item has none."""
    plain: list[tuple[Item, float]] = []
    for item in items:
        before = [each for each, _ in plain[-2:]] if isinstance(item, Brackets) else []
        if before[-1:] == ["curved"] and (call := as_call([before[-1], item])) and (given := arguments(call[1])):
            del plain[-3 if before[0] == "::" else -1 :]
            term = next((value for name, value in given if name in (None, "var")), [item])
            written = "".join(first_token(part) for _, value in given if value is not term for part in value)
            curvature = float(written) if _CURVATURE.fullmatch(written) else _USUAL_CURVATURE
            plain += [(part, curvature) for part in term]
        else:
            plain.append((item, 0))
    return plain


def take_coordinates(value: RValue, draft: DraftDiagram, *, upward: bool) -> None:
    """Positions are only a convenience, so any that are computed are left to the tidy layout."""
    parts = value.parts if isinstance(value, Collection) else []
    in_time = value.token == "time_ordered_coords"
    points = _in_time_order(parts) if in_time else _listed(parts)
    draft.positions |= {name: (x, -y if upward else y) for name, (x, y) in points.items()}
    if not points and not in_time:
        draft.notice(value.token.line, "These coordinates are computed, so the diagram was laid out afresh.")


def _listed(parts: Arguments) -> dict[str, Point]:
    columns = {name: list(flattened(column)) for name, column in parts}
    names = [value.text if isinstance(value, Text) else "" for _, value in columns.get("name", [])]
    x, y = (
        {
            key or (names[at] if at < len(names) else ""): value.number
            for at, (key, value) in enumerate(columns.get(axis, []))
            if isinstance(value, Number)
        }
        for axis in "xy"
    )
    return {name: (x[name], y[name]) for name in x if name in y}


def _in_time_order(parts: Arguments) -> dict[str, Point]:
    """A column for each time. With no list, the tidy layout is in time order already."""
    given = matched(parts, ".vars", "time_points", "direction")
    listed, direction = given.get(".vars"), given.get("direction")
    if not isinstance(listed, Collection):
        return {}
    groups = [[part for _, part in flattened(group)] for _, group in listed.parts]
    if listed.token not in ("list", "c") and len(groups) > 1:
        times = [time.number if isinstance(time, Number) else 0 for time in groups[1]]
        by_time: dict[float, list[RValue]] = {time: [] for time in sorted(times)}
        for name, time in zip(groups[0], times, strict=False):
            by_time[time].append(name)
        groups = list(by_time.values())
    downward = isinstance(direction, Text) and direction.text == "y"
    return {
        name.text: (across, time) if downward else (time, across)
        for time, group in enumerate(groups)
        for at, name in enumerate(group)
        if isinstance(name, Text)
        for across in [at - (len(group) - 1) / 2]
    }
