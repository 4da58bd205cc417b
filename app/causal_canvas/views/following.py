"""Keeping a tab's view state in step with its document."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from causal_canvas.views.state import DocumentChange, Following


def view_after(view: Mapping[str, Any], change: DocumentChange) -> dict[str, Any]:
    """The entries of `view` that the change alters."""
    altered = {}
    for kind in followers(view):
        with suppress(msgspec.ValidationError):
            state = msgspec.convert(view[kind.__name__], kind, strict=False)
            if (followed := state.following(change)) != state:
                altered[kind.__name__] = msgspec.to_builtins(followed)
    return altered


def followers(view: Container[str]) -> list[type[Following]]:
    """The kinds of state in `view` that speak of the document."""
    return [kind for kind in _kinds(Following) if kind.__name__ in view]


def _kinds(family: type[Following]) -> Iterator[type[Following]]:
    for kind in family.__subclasses__():
        yield kind
        yield from _kinds(kind)
