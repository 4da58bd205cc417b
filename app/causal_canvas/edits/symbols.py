"""Edits that give a variable a label for the canvas, or a symbol for formulas."""

from __future__ import annotations

from collections import defaultdict
from itertools import count

from causal_canvas.edits import Edit
from causal_canvas.edits.missing import indicator_label, is_own_indicator
from causal_core.description import coverage
from causal_core.diagram import Diagram, require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.vocabulary import as_symbol, require_symbol

_SHORT_NAME = 2


class SetLabel(Edit, frozen=True):
    name: str
    label: str = ""

    def apply(self, document: Document) -> Document:
        require_known([self.name], document.diagram.order, "The label")
        label = " ".join(self.label.split())
        Diagram((label or self.name,))  # A label follows the rules for a name.
        labelled = document.with_nodes({self.name: {"label": "" if label == self.name else label}})
        before, after = (indicator_label(each, self.name) for each in (document, labelled))
        own = (name for name in document.diagram.indicators if is_own_indicator(name, self.name))
        return labelled.with_nodes({name: {"label": after} for name in own if document.node(name).label == before})


class SetSymbol(Edit, frozen=True):
    name: str
    symbol: str = ""

    def apply(self, document: Document) -> Document:
        require_known([self.name], document.diagram.order, "The symbol")
        symbol = self.symbol.strip() and require_symbol(self.symbol)
        if (owner := _taken(document).get(symbol, self.name)) != self.name:
            raise StudyError(f"{symbol} already stands for “{document.vocabulary.label(owner)}”.")
        return document.with_nodes({self.name: {"symbol": symbol}})


class OfferSymbols(Edit, frozen=True):
    """Epidemiology's usual letters, for each variable that has neither a symbol nor a name as short as one."""

    def apply(self, document: Document) -> Document:
        taken, letters, sharing = _taken(document), _letters(document), defaultdict(list)
        for name in needing_symbols(document):
            sharing[letters.get(name, "L")].append(name)
        symbols: dict[str, str] = {}
        for letter, names in sharing.items():
            alone = len(names) == 1 and letter not in taken
            free = (symbol for number in count(1) if (symbol := f"{letter}_{number}") not in taken)
            symbols.update(zip(names, [letter] if alone else free, strict=False))
        return document.with_nodes({name: {"symbol": symbol} for name, symbol in symbols.items()})


class ClearSymbols(Edit, frozen=True):
    def apply(self, document: Document) -> Document:
        return document.with_nodes({name: {"symbol": ""} for name in document.node_details})


def needing_symbols(document: Document) -> list[str]:
    """In the order in which subscripts count: group by group, and then causes first."""
    given, grouped = document.vocabulary.symbol_of, (name for group in document.groups for name in group.members)
    return [
        name
        for name in dict.fromkeys((*grouped, *document.diagram.order))
        if name not in given and len(name) > _SHORT_NAME
    ]


def _taken(document: Document) -> dict[str, str]:
    """Whom each symbol would be read as."""
    names = {symbol: name for name in (*document.diagram.order, *document.group) if (symbol := as_symbol(name))}
    return names | {symbol: name for name, symbol in document.vocabulary.symbols}


def _letters(document: Document) -> dict[str, str]:
    diagram, query, graph = document.diagram, document.query, document.diagram.graph
    between = graph.descendants(graph.set_of(query.do)) & graph.ancestors(graph.set_of(query.outcomes))
    kinds = {
        "M": graph.names_of(between & ~graph.ancestors(graph.set_of(query.do))),
        "U": diagram.latent,
        "S": diagram.indicators,
        "R": tuple(coverage(document.study)),
        "A": query.do,
        "Y": query.outcomes,
    }
    return {name: letter for letter, names in kinds.items() for name in names}
