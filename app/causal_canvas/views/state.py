"""What a tab remembers about its views, such as the open tab. None of it enters the document."""

from __future__ import annotations

from typing import Literal, TypeAlias

from msgspec import Struct

from causal_core.diagram import Link, Names

Tab: TypeAlias = Literal["paths", "why", "design", "numbers", "implications", "by_hand"]
Dialog: TypeAlias = Literal["examples", "export", "share", "library"]


class ViewState(Struct, frozen=True):
    """Stored under its class's name. Every field needs a default."""


class Selection(ViewState, frozen=True):
    """What is selected on the canvas."""

    nodes: Names = ()
    links: tuple[Link, ...] = ()


class OpenTab(ViewState, frozen=True):
    tab: Tab = "paths"


class OpenDialog(ViewState, frozen=True):
    dialog: Dialog | None = None


class TextPane(ViewState, frozen=True):
    shown: bool = False


class Described(ViewState, frozen=True):
    """The dataset that the user wants the highlights to describe."""

    dataset: int | None = None


class Search(ViewState, frozen=True):
    """How the user has steered the search on one study, known by `fingerprint`. An edit starts afresh."""

    fingerprint: str = ""
    seconds: float | None = None
    stopped: bool = False
