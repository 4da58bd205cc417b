"""Edits that say which file a card's rows are in, and how to read it. No row passes through them."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, structs

from causal_canvas.edits import Edit
from causal_canvas.edits.datasets import CardEdit
from causal_canvas.edits.references import with_observed
from causal_core.annotations import Coding, Kind, Matching, Weighting
from causal_core.diagram import Names, require_known
from causal_core.document import Document
from causal_core.layout import placed
from causal_core.limits import MAX_NAME_LENGTH
from causal_core.words import name_key

Text: TypeAlias = Annotated[str, Meta(max_length=500)]

MOST_NEW_VARIABLES = 100


class _MatchingEdit(CardEdit, frozen=True):
    def matching(self, document: Document) -> Matching:
        return self.card(document).matching or Matching()

    def rematched(self, document: Document, **fields: Any) -> Document:
        matching = structs.replace(self.matching(document), **fields)
        return self.change(document, matching=matching, assumed=self.card(document).assumed)


class UseFile(_MatchingEdit, frozen=True):
    """The user's corrections stay, since a new file is most often the old one mended."""

    file: Text

    def apply(self, document: Document) -> Document:
        return self.rematched(document, file=self.file, built_in=False)


class RemoveFile(_MatchingEdit, frozen=True):
    def apply(self, document: Document) -> Document:
        return self.change(document, matching=None, assumed=self.card(document).assumed)


class NoteColumns(_MatchingEdit, frozen=True):
    """What a file that was just dropped holds. On a blank page, its columns become the variables."""

    columns: Names
    continuous: Names = ()

    def apply(self, document: Document) -> Document:
        if not document.diagram.nodes:
            for name in [name for name in self.columns if len(name) <= MAX_NAME_LENGTH][:MOST_NEW_VARIABLES]:
                diagram = replace(document.diagram, variables=(*document.diagram.variables, name))
                document = with_observed(document, diagram, name)
            document = placed(self.change(document, measured=document.diagram.variables))
        chosen = dict(self.matching(document).columns)
        present, continuous = (set(map(name_key, names)) for names in (self.columns, self.continuous))
        for name in self.card(document).covered:
            if (key := name_key(chosen.get(name, name))) in present:
                document = _recoded(document, name, seen_continuous=key in continuous)
        return document

    def side_effects(self, before: Document, after: Document) -> list[str]:
        if before.diagram.nodes:
            return []
        count, cut = len(after.diagram.variables), len(self.columns) > MOST_NEW_VARIABLES
        return [f"{'The first ' * cut}{count} columns are now variables. Delete the spare ones, and draw the arrows."]


class MatchColumn(_MatchingEdit, frozen=True):
    """With no `column`, the variable is matched by its name again."""

    name: str
    column: Text = ""

    def apply(self, document: Document) -> Document:
        columns = {**dict(self.matching(document).columns), self.name: self.column}
        return self.rematched(document, columns=tuple(pair for pair in columns.items() if pair[1] not in ("", pair[0])))


class SetWeights(_MatchingEdit, frozen=True):
    """`choice` is a weighting, a colon and a column, so that one menu can offer them all."""

    choice: Annotated[str, Meta(pattern="^(none|count|survey):", max_length=500)] = "none:"

    def apply(self, document: Document) -> Document:
        weighting, _, column = self.choice.partition(":")
        return self.rematched(document, weighting=weighting, weights=column)


def weights_choice(weighting: Weighting, column: str = "") -> str:
    return f"{weighting}:{column}"


class SetKind(Edit, frozen=True):
    name: str
    seen_as: Kind | Literal[""] = ""

    def apply(self, document: Document) -> Document:
        return _recoded(document, self.name, kind=self.seen_as or None)


class SetLevels(Edit, frozen=True):
    """Choosing the other arm's level swaps the two. `before` is what was shown, which may have been a default."""

    name: str
    before: tuple[Text, Text | None]
    side: Literal["level", "reference"]
    to: Text | float = ""

    def apply(self, document: Document) -> Document:
        to = f"{self.to:.12g}" if isinstance(self.to, float) else self.to
        level, reference = self.before
        if self.side == "level":
            level, reference = to, level if to == reference else reference
        else:
            level, reference = (reference or "") if to == level else level, to
        return _recoded(document, self.name, level=level or None, reference=reference)


class SetOutcomeLimit(Edit, frozen=True):
    """The least or the most that an outcome could be."""

    name: str
    side: Literal["least", "most"]
    to: float | None = None

    def apply(self, document: Document) -> Document:
        return _recoded(document, self.name, **{self.side: self.to})


class ResetLevels(Edit, frozen=True):
    def apply(self, document: Document) -> Document:
        for name in document.query.variables:
            document = _recoded(document, name, level=None, reference=None)
        return document


def _recoded(document: Document, name: str, **fields: Any) -> Document:
    require_known([name], document.diagram.variables, "The choice")
    coding = structs.replace(document.node(name).coding or Coding(), **fields)
    return document.with_nodes({name: {"coding": None if coding == Coding() else coding}})
