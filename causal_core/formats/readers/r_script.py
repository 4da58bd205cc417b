"""Diagrams in R scripts. Nothing is run: assignments and pipes are followed, and what is computed is refused."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from lark import Token

from causal_core.errors import StudyError
from causal_core.formats.readers import r_calls, r_syntax
from causal_core.formats.readers.codes import code_reader
from causal_core.formats.readers.grammar import refusal_at
from causal_core.formats.readers.model_string import read_model_string
from causal_core.formats.readers.r_graphs import Derived, History, RGraph, Step, diagrams_of, refusing
from causal_core.formats.readers.r_syntax import Brackets, Item, arguments, as_call, first_token, is_a, split, text_of
from causal_core.formats.readers.r_values import Argument, Arguments, Collection, Formula, Number, RValue, Text, built
from causal_core.formats.reading import TOO_DEEP, FoundDiagram, TextError, quote
from causal_core.limits import MAX_BYTES, MAX_NESTING

MAKES_DIAGRAM = re.compile(rf"\b({'|'.join(r_calls.MAKERS)})\s*+\(".replace(".", r"\."))
_BEARS_ON_DIAGRAM = re.compile(rf"{MAKES_DIAGRAM.pattern}|\b({'|'.join(r_calls.NAMES)})\s*+\(")
_INNER_QUOTES = re.compile(r"""\(\s*+(["'])\s*+\w++[^"'{]*+\{[^"'}\\]*+\1[\w.-]""")
_ASSIGNMENTS = ("<-", "<<-", "=", "%<>%", "->", "->>")
_PIPES = ("|>", "%>%", "%T>%")
_BRANCHES = ("if", "for", "while", "repeat")
_MAX_STEPS = 1_000


def find_in_r(sources: Iterable[str], *, in_chunks: bool = False) -> Iterator[FoundDiagram]:
    """The sources are one script. Of a document's chunks, one that isn't sound R and has no diagram is passed over."""
    script = _Script()
    for source in sources:
        if inner := _INNER_QUOTES.search(source):
            cause = "This quote ends the R string early. Put one kind of quotes around the code, and the other inside."
            raise refusal_at(Token("", "", line=source.count("\n", 0, inner.end()) + 1), cause)
        try:
            items = r_syntax.parse_r(source)
        except TextError:
            if not in_chunks or _BEARS_ON_DIAGRAM.search(source):
                raise
        else:
            try:
                script.run(items)
            except RecursionError:
                raise StudyError(TOO_DEEP) from None
    return diagrams_of(script.histories or script.loose_code())


class _Script:
    def __init__(self) -> None:
        self.variables: dict[str, RValue] = {}
        self.histories: list[History] = []
        self.texts: list[Text] = []
        self.outside: set[int] = set()
        """Within a branch, a loop or a function, the histories that began before it."""
        self.characters = 0

    def run(self, items: list[Item]) -> None:
        for statement in r_syntax.statements(items):
            self._value(statement)

    def loose_code(self) -> list[History]:
        """Model code in strings that no known function is given."""
        coded = ((text, code_reader(text.text)) for text in self.texts)
        return [History(t.token.line or 1, (partial(r_calls.read_text, t, read),)) for t, read in coded if read]

    def _value(self, items: list[Item]) -> RValue:
        start = first_token(items[0])
        if start.value in ("function", "\\", *_BRANCHES) and len(items) > 1:
            self._branch(items)
            return RValue(start)
        signs = {
            at: item.value for at, item in enumerate(items) if isinstance(item, Token) and item.value in _ASSIGNMENTS
        }
        if len(signs) > MAX_NESTING:
            raise refusal_at(start, f"This chain of assignments is too long; the limit is {MAX_NESTING}.")
        signs.pop(len(items) - 1, None)
        if signs and (at := next((at for at, sign in signs.items() if at and sign in _ASSIGNMENTS[:4]), 0)):
            right = [*items[:at], Token("SIGN", "|>"), *items[at + 1 :]] if items[at] == "%<>%" else items[at + 1 :]
            return self._assign(items[:at], self._value(right))
        if signs and (at := max((at for at, sign in signs.items() if sign in _ASSIGNMENTS[4:]), default=0)):
            return self._assign(items[at + 1 :], self._value(items[:at]))
        if "~" in items:
            return Formula(start, items)
        values = [self._piped(term) for term in split(items, "+")]
        return values[0] if len(values) == 1 else RValue(start)

    def _branch(self, items: list[Item]) -> None:
        """Code that may run once, often or never. What it assigns is unknown afterwards."""
        before, outside = dict(self.variables), self.outside
        self.outside = {id(history) for history in self.histories}
        is_function = items[0] not in _BRANCHES
        if isinstance(head := items[1], Brackets) and items[0] not in ("if", "while"):
            for part in split(head.items, ","):
                self.variables[text_of(first_token(part[0]))] = RValue(first_token(part[0]))
        self.characters += len(before)
        for body in split(items[1 if items[0] == "repeat" else 2 :], "else"):
            while len(body) > 2 and body[0] in ("function", "\\", *_BRANCHES):
                body = body[2:]
            self._value(body)
        for name, value in self.variables.items():
            if not is_function and value is not before.get(name):
                before[name] = value if isinstance(value, RGraph) else RValue(value.token)
        self.variables, self.outside = before, outside

    def _piped(self, items: list[Item]) -> RValue:
        first, *stages = split(items, *_PIPES) or [items]
        value = self._operand(first)
        for stage in stages:
            call = as_call(stage)
            name, given = (call[0], self._arguments(call[1])) if call else (first_token(stage[-1]), [])
            holders = [at for at, (_, each) in enumerate(given) if type(each) is RValue and each.token in (".", "_")]
            at = holders[0] if holders else 0
            given[at : at + bool(holders)] = [Argument(given[at].name if holders else None, value)]
            value = self._call(name, given)
        return value

    def _operand(self, items: list[Item]) -> RValue:
        if call := as_call(items):
            return self._call(call[0], self._arguments(call[1]))
        match items:
            case [Token(type="STRING" | "RAW") as token]:
                self.texts.append(text := Text(token, text_of(token)))
                return text
            case [Token(type="NUMBER") as token] | ["-", Token(type="NUMBER") as token]:
                return Number(token, min(float(token.rstrip("L")), 1e9) * (-1 if len(items) > 1 else 1))
            case ["NULL" as token] if isinstance(token, Token):
                return Collection(token, [])
            case [Token(type="WORD") as token] | [Token(type="WORD") as token, "$", "dag"]:
                value = self.variables.get(text_of(token), RValue(token))
                known = type(value) is not RValue and (len(items) == 1 or isinstance(value, RGraph))
                return value if known else RValue(token)
            case [Brackets(opening="(", items=[_, *_]) as brackets]:
                return self._value(brackets.items)
        for at, item in enumerate(items):
            if isinstance(item, Brackets):
                if call := as_call(items[at - 1 : at + 1]):
                    self._call(call[0], self._arguments(item))
                elif item.opening == "{":
                    self.run(item.items)
                else:
                    self._arguments(item)
            elif is_a(item, "STRING"):
                self._operand([item])
        return RValue(first_token(items[0]))

    def _arguments(self, brackets: Brackets) -> Arguments:
        return [Argument(name, self._value(items)) for name, items in arguments(brackets)]

    def _call(self, function: Token, given: Arguments) -> RValue:
        if function not in self.variables and (step := r_calls.maker(function, given)):
            return self._new(function, step)
        at = next((at for at, (_, value) in enumerate(given) if isinstance(value, RGraph)), None)
        if given and function in r_calls.NAMES:
            given = [Argument(given[0].name, self._as_graph(given[0].value)), *given[1:]]
        if given and isinstance(derived := given[0].value, Derived):
            if function in r_calls.NAMES:  # So it is a diagram after all, and one that can't be read.
                self._follow(derived.graph)
                self.histories.append(History(function.line or 1, derived.graph.steps))
            return Derived(function, derived.graph)
        if at is None or not isinstance(graph := given[at].value, RGraph):
            if function in r_calls.CHANGERS and self.histories and given:
                self._lose_track(given[0].value.token, function)
            return self._metered(built(function, given))
        result = r_calls.applied(function, graph, given[:at] + given[at + 1 :])
        return self._follow(result) if isinstance(result, RGraph) else result

    def _follow(self, graph: RGraph) -> RGraph:
        """A diagram with no name exists only in its pipe, so each stage changes it."""
        if len(graph.steps) > _MAX_STEPS:
            raise refusal_at(graph.token, f"The diagram is changed too often; the limit is {_MAX_STEPS:,} times.")
        if not graph.history.name:
            graph.history.steps = graph.steps
        return graph

    def _as_graph(self, value: RValue) -> RValue:
        """dagitty's functions take model code in place of a diagram."""
        read = code_reader(value.text) if isinstance(value, Text) else None
        return self._new(value.token, partial(r_calls.read_text, value, read)) if read else value

    def _new(self, token: Token, step: Step) -> RGraph:
        self.histories.append(history := History(token.line or 1, (step,)))
        return RGraph(token, history, history.steps)

    def _metered(self, value: RValue) -> RValue:
        self.characters += len(value.text) if isinstance(value, Text) else 0
        if self.characters > 4 * MAX_BYTES:
            raise StudyError("This R script builds more text than can be followed. Keep just the diagram’s code.")
        return value

    def _assign(self, target: list[Item], value: RValue) -> RValue:
        start = first_token(target[0])
        if call := as_call(target):
            self._set(call[0], call[1], value)
        elif call := as_call(target[:2]):
            self._set(*call, RValue(start))  # As in `latents(g)[2] <- "U"`.
        elif len(target) == 1 and is_a(start, "WORD", "STRING"):
            self._bind(start, value)
        elif not isinstance(self.variables.get(start), RGraph):
            self.variables[str(start)] = RValue(start)  # A part of it has changed.
        return value

    def _set(self, function: Token, brackets: Brackets, value: RValue) -> None:
        """An assignment such as `latents(g) <- "U"`."""
        if not (parts := split(brackets.items, ",")):
            return
        name, graph = first_token(parts[0][0]), self._value(parts[0])
        graph = self._as_graph(graph) if function in r_calls.SETTERS else graph
        if function == "modelstring":
            step = partial(r_calls.read_text, value, read_model_string)
            self._bind(name, replace(graph, steps=(step,)) if isinstance(graph, RGraph) else self._new(function, step))
        elif isinstance(graph, RGraph):
            self._bind(name, graph.then(r_calls.setter(function, value)))
        elif function in r_calls.SETTERS and self.histories:
            self._lose_track(name, function)
        else:
            self.variables[str(name)] = RValue(name)

    def _lose_track(self, name: Token, function: Token) -> None:
        """Something that isn't known to be a diagram is changed. It may be any of them."""
        cause = f"{function}() changes {quote(name)}, which can’t be traced to a diagram without running the script."
        if not isinstance(self.variables.get(name), Derived):
            raise refusal_at(function, cause)
        self._bind(name, self._new(function, refusing(function, cause)))

    def _bind(self, token: Token, value: RValue) -> None:
        name = text_of(token)
        if isinstance(value, Derived) and value.graph.history.name == name:
            value = value.graph
        if isinstance(value, RGraph):
            history, held = self._follow(value).history, self.variables.get(name)
            if history.name not in ("", name):
                self.histories.append(history := History(token.line or 1, value.steps, origin=history))
                value = RGraph(value.token, history, value.steps)
            elif id(history) in self.outside and isinstance(held, RGraph) and held.steps != value.steps:
                cause = f"{quote(name)} is changed in a branch, a loop or a function, and R code is never run here."
                value = value.then(refusing(token, cause))
            history.name, history.steps = name, value.steps
        self.variables[name] = value
