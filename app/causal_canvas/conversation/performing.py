"""Carrying out a job's order, wherever its scheduler has sent it."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pickle import dumps, loads

from causal_core.errors import StudyError

TOO_LARGE = "This needs more memory than one analysis may use."
BROKEN = "Something went wrong in this analysis. Your study is safe."

READY = dumps(("ready", ""))
DONE = dumps(("done", ""))

_log = logging.getLogger(__name__)


def reports(order: bytes) -> Iterator[bytes]:
    """Pickles of a kind and a value: any number of items, and then "done", or "failed" with the problem."""
    problem = ""
    try:
        function, arguments, streams = loads(order)
        del order  # It may hold a large file.
        outcome = function(*arguments)
        for item in outcome if streams else (outcome,):
            yield dumps(("item", item))
    except StudyError as error:
        problem = str(error)
    except MemoryError:
        problem = TOO_LARGE
    except Exception:
        _log.exception("An analysis failed")
        problem = BROKEN
    yield dumps(("failed", problem)) if problem else DONE
