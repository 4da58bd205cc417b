"""Work for worker processes, in a module that they can import."""

import os
import time
from pathlib import Path

from causal_core.errors import StudyError


def process_id(_label):
    return os.getpid()


def noted(path, value):
    """Leaves a mark for each time that it runs."""
    with Path(path).open("a") as marks:
        marks.write("x")
    return value


def gated(path):
    """Yields its process id, then waits for the file."""
    yield os.getpid()
    while not Path(path).exists():
        time.sleep(0.005)
    yield "opened"


def spin(_label):
    yield os.getpid()
    while True:
        pass


def busy(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def hoard(megabytes, path):
    held = b"x" * (megabytes * 1_000_000)
    yield from gated(path)
    yield len(held)


def refuse():
    raise StudyError("No such thing.")


def crash():
    os._exit(1)


def divide_by_zero():
    return 1 / 0
