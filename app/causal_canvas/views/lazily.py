"""Views that are imported when they are first drawn. In a browser, importing them all would delay the start."""

from __future__ import annotations

from importlib import import_module

from causal_canvas.views.context import View


def lazily(module: str) -> View:
    """The `render` of a module of this package."""
    return lambda context: import_module(f"{__package__}.{module}").render(context)
