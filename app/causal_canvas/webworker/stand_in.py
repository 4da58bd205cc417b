"""Doing a quick job in the worker that draws, and dropping it as soon as it proves to be anything else.

A job is a pure function of its own unpickled arguments, so one that is dropped halfway leaves nothing behind.
"""

from __future__ import annotations

import signal
from collections.abc import Callable
from traceback import walk_stack
from types import FrameType

from causal_canvas.conversation.performing import DONE, reports
from causal_canvas.webworker.packages import LazyPackages

_SECONDS = 0.06
_MOST_ORDER_BYTES = 200_000


class _NotQuick(BaseException):
    """No analysis catches it."""


class StandIn:
    def __init__(self, hurry: Callable[[float], None], packages: LazyPackages) -> None:
        """After `hurry(seconds)`, SIGINT comes now and then once they have passed, and memory is tight. 0 undoes it."""
        self._hurry, self._packages = hurry, packages
        signal.signal(signal.SIGINT, _interrupt)

    def attempt(self, order: bytes) -> list[bytes] | None:
        """A job that fails here is left to a helper too, which has more memory."""
        if len(order) > _MOST_ORDER_BYTES:
            return None
        self._packages.refusal = _NotQuick
        self._hurry(_SECONDS)
        try:
            sent = list(reports(order))
        except _NotQuick:
            return None
        finally:
            self._hurry(0)
            self._packages.refusal = None
        return sent if sent[-1] == DONE else None


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Only the job is ever interrupted, and never within an import, which could leave a module half made."""
    codes = [outer.f_code for outer, _ in walk_stack(frame)]
    if reports.__code__ in codes and not any(code.co_name == "_find_and_load" for code in codes):
        raise _NotQuick
