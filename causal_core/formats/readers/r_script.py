"""Diagrams in R scripts: model code inside `dagitty(…)`, and ggdag's `dagify(…)`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product

from lark import Token

from causal_core.errors import StudyError
from causal_core.formats.line_words import Mark
from causal_core.formats.readers import r_syntax
from causal_core.formats.readers.draft import Draft
from causal_core.formats.readers.grammar import refusal_at
from causal_core.formats.readers.placing import point_in
from causal_core.formats.readers.r_syntax import Brackets, Call, Item, arguments, first_token, is_a, text_of
from causal_core.formats.reading import quote
from causal_core.limits import MAX_BYTES, require_at_most

_ARGUMENTS: dict[str, Mark] = {"exposure": "treatment", "outcome": "outcome", "latent": "latent"}
_SETTERS: dict[str, Mark] = {
    "exposures": "treatment",
    "outcomes": "outcome",
    "latents": "latent",
    "adjustedNodes": "conditioned",
}
_ASSIGNMENTS = ("<-", "<<-", "=")
_COLLECTIONS = ("c", "list", "data.frame", "tibble")
_MAX_LOOKUPS = 30  # Each reuses a value of any size, so a short script could stand for a huge one.
_NOT_RUN = "R code is never run here, so write the value out."

_Arguments = list[tuple[str | None, list[Item]]]


def read_r(text: str, draft: Draft, read_code: Callable[[str, Draft], None], is_code: Callable[[str], bool]) -> None:
    """Reads the script's first diagram. `read_code` reads model code, and `is_code` tells it from other strings."""
    items = r_syntax.parse_r(text)
    calls = list(r_syntax.calls(items))
    makers = [call for call in calls if call.name in ("dagitty", "dagify")]
    if not makers:
        code = next((token for token in r_syntax.strings(items) if is_code(text_of(token))), None)
        if code is None:
            raise StudyError("This R script has no call to dagitty or dagify, so it holds no diagram to read.")
        _read_string(code, text_of(code), draft, read_code)
        return
    maker, script = makers[0], _Script(items, draft)
    if maker.name == "dagify":
        script.dagify(maker)
    else:
        _read_string(*script.model_code(maker), draft, read_code)
    if len(makers) > 1:
        draft.notice(makers[1].name.line, "The script has more than one diagram. Only the first was read.")
    script.apply_setters(calls[calls.index(maker) : calls.index(makers[1]) if len(makers) > 1 else None])


def _read_string(token: Token, code: str, draft: Draft, read_code: Callable[[str, Draft], None]) -> None:
    # Padding makes the lines and columns in messages those of the script.
    read_code("\n" * ((token.line or 1) - 1) + " " * (token.column or 0) + code, draft)


class _Script:
    def __init__(self, items: list[Item], draft: Draft) -> None:
        self.draft = draft
        self.lookups = 0
        self.assigned: dict[str, list[list[Item]]] = {}
        for at in range(1, len(items) - 1):
            if items[at] in _ASSIGNMENTS and is_a(name := items[at - 1], "NAME"):
                self.assigned.setdefault(text_of(first_token(name)), []).append(_value_at(items[at + 1 : at + 6]))

    def model_code(self, call: Call) -> tuple[Token, str]:
        given = [items for name, items in arguments(call.brackets) if name in (None, "x")]
        value: list[Item] = self._resolved(given[0]) if given else [call.name]
        pieces, separator = [value], ""
        if (pasted := _arguments_of(value, ("paste", "paste0"))) is not None:
            pieces = [self._resolved(items) for name, items in pasted if name is None]
            named = [self._string(items) for name, items in pasted if name == "sep"]
            separator = named[0] if named else " " if "paste" in value else ""
        strings = list(map(self._string, pieces))
        require_at_most(sum(len(string) + len(separator) for string in strings), MAX_BYTES, "characters of model code")
        return first_token(value[0]), separator.join(strings)

    def dagify(self, call: Call) -> None:
        given = arguments(call.brackets)
        for name, items in given:
            if name is None:
                self._formula(self._resolved(items))
        for name, items in given:
            line = first_token(items[0]).line
            if name in _ARGUMENTS:
                self.draft.mark(_ARGUMENTS[name], self._strings(items), line)
            elif name == "labels":
                labels = _arguments_of(self._resolved(items), _COLLECTIONS) or []
                self.draft.notes |= {key: text_of(first_token(label[0])) for key, label in labels if key}
            elif name == "coords":
                self._coordinates(items, upward=True)
            elif name is not None:
                self.draft.notice(line, f"The argument {quote(name)} was left out.")

    def apply_setters(self, calls: list[Call]) -> None:
        """Assignments such as `latents(g) <- "U"` change the diagram after it is made."""
        for call in calls:
            if len(call.after) > 1 and call.after[0] in _ASSIGNMENTS:
                if call.name in _SETTERS:
                    self.draft.marks[_SETTERS[call.name]].clear()
                    self.draft.mark(_SETTERS[call.name], self._strings(_value_at(call.after[1:])), call.name.line)
                elif call.name == "coordinates":
                    self._coordinates(_value_at(call.after[1:]), upward=False)

    def _formula(self, items: list[Item]) -> None:
        start = first_token(items[0])
        if "~" not in items[1:-1]:
            raise refusal_at(start, f"dagify needs formulas such as Y ~ X + Z. {_NOT_RUN}")
        split = next(at for at, item in enumerate(items) if at and item == "~")
        effects, causes = self._terms(items[:split], "<-"), self._terms(items[split + 1 :], "<-")
        for (effect, _), (cause, sign) in product(effects, causes):
            self.draft.link(effect, sign, cause, start.line)

    def _terms(self, items: list[Item], sign: str) -> list[tuple[str, str]]:
        """The variables on one side of a formula. A second tilde makes arcs of all that follows in its brackets."""
        terms, wants_term = [], True
        for item in items:
            if item == "~":
                sign, wants_term = "<->", True
            elif not wants_term and item in ("+", "*", ":"):
                wants_term = True
            elif wants_term and isinstance(item, Brackets) and item.opening == "(" and item.items:
                terms += self._terms(item.items, sign)
                wants_term = False
            elif wants_term and isinstance(item, Token) and (is_a(item, "NAME", "STRING") or item == "1"):
                terms += [] if item == "1" else [(self.draft.node(text_of(item), item.line), sign)]
                wants_term = False
            else:
                token = first_token(item)
                raise refusal_at(token, f"{quote(token)} has no meaning in a diagram’s formula. Join names with +.")
        if wants_term:
            raise refusal_at(first_token(items[-1]), "This formula needs a name at its end.")
        return terms

    def _coordinates(self, items: list[Item], *, upward: bool) -> None:
        """Positions are only a convenience, so any that are computed are left to the tidy layout."""
        columns = {
            name: _arguments_of(self._resolved(column), _COLLECTIONS) or []
            for name, column in _arguments_of(self._resolved(items), _COLLECTIONS) or []
            if name in ("name", "x", "y")
        }
        names = [text_of(first_token(name[0])) for _, name in columns.get("name", [])]
        x, y = (
            {
                key or (names[at] if at < len(names) else ""): "".join(map(first_token, number)).rstrip("L")
                for at, (key, number) in enumerate(columns.get(axis, []))
                if is_a(number[-1], "NUMBER") and number[:-1] in ([], ["-"])
            }
            for axis in "xy"
        )
        line = first_token(items[0]).line
        for name in x.keys() & y.keys():
            across, down = point_in(f"{x[name]},{y[name]}", line)
            self.draft.positions[name] = (across, -down if upward else down)
        if not self.draft.positions:
            self.draft.notice(line, "These coordinates are computed, so the diagram was laid out afresh.")

    def _resolved(self, items: list[Item]) -> list[Item]:
        """The value that a variable was last given above, or else the items themselves."""
        if len(items) == 1 and is_a(items[0], "NAME"):
            name = first_token(items[0])
            self.lookups += 1
            if self.lookups > _MAX_LOOKUPS:
                raise refusal_at(name, f"The diagram is built from more than {_MAX_LOOKUPS} R variables. {_NOT_RUN}")
            for value in reversed(self.assigned.get(text_of(name), [])):
                if (first_token(value[0]).start_pos or 0) < (name.start_pos or 0):
                    return value
        return items

    def _string(self, items: list[Item]) -> str:
        if len(items) != 1 or not is_a(items[0], "STRING", "RAW"):
            raise refusal_at(first_token(items[0]), f"Text in quotes should come here. {_NOT_RUN}")
        return text_of(first_token(items[0]))

    def _strings(self, items: list[Item]) -> list[str]:
        value = self._resolved(items)
        if value == ["NULL"]:
            return []
        listed = _arguments_of(value, _COLLECTIONS)
        return [self._string(value)] if listed is None else [self._string(item) for _, item in listed]


def _value_at(items: list[Item]) -> list[Item]:
    """The literal, name or call that the items begin with. Anything longer is returned whole, to be refused."""
    length = 2 if len(items) > 1 and isinstance(items[1], Brackets) and is_a(items[0], "NAME") else 1
    continues = len(items) > length and (isinstance(items[length], Brackets) or is_a(items[length], "SIGN", "LINK"))
    return [*items, first_token(items[0])] if continues and items[length] != ";" else items[:length]


def _arguments_of(items: list[Item], functions: tuple[str, ...]) -> _Arguments | None:
    if len(items) == 2 and items[0] in functions and isinstance(items[1], Brackets):
        return arguments(items[1])
    return None
