"""What runs inside a worker process."""

from __future__ import annotations

import logging
import os
import signal
from contextlib import suppress
from importlib import import_module
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from pickle import loads
from threading import Thread

from causal_core.errors import StudyError

PRELOAD = "causal_canvas.workers.preload"
TOO_LARGE = "This needs more memory than one analysis may use."
BROKEN = "Something went wrong in this analysis. Your study is safe."

_log = logging.getLogger(__name__)


def work(connection: Connection) -> None:
    """Says that it is ready, then answers each order with any number of items, and then "done" or "failed"."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group, and the server does the stopping.
    Thread(target=_end_with_server, daemon=True).start()
    with suppress(ImportError):  # The job that needs a broken module will report it.
        import_module(PRELOAD)  # Done already, except on Windows, which can't fork.
    with suppress(EOFError, ConnectionError):
        connection.send(("ready", ""))
        while True:
            connection.send(_run(connection.recv_bytes(), connection))


def _run(order: bytes, connection: Connection) -> tuple[str, str]:
    try:
        function, arguments, streams = loads(order)
        outcome = function(*arguments)
        for item in outcome if streams else (outcome,):
            connection.send(("item", item))
    except StudyError as error:
        return "failed", str(error)
    except MemoryError:
        return "failed", TOO_LARGE
    except ConnectionError:
        raise
    except Exception:
        _log.exception("An analysis failed")
        return "failed", BROKEN
    return "done", ""


def _end_with_server() -> None:
    """A server that is killed outright can't stop its workers, so each watches for that itself."""
    if server := parent_process():
        server.join()
        os._exit(0)
