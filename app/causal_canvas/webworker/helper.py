"""A Web Worker that does slow work."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from causal_canvas.conversation.performing import READY, reports

import_module("causal_canvas.views.frame")  # Most jobs are functions of the views.


def obey(order: Any, report: Callable[[bytes], None], let_go: Callable[[], None]) -> None:
    """`order` is a JavaScript byte array, which `let_go` frees. An empty one asks whether the helper is ready."""
    work = reports(order.to_bytes()) if len(order) else (READY,)
    let_go()
    for sent in work:
        report(sent)
