"""Analyses for tests of views."""

import pickle

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.views.context import Context


class AtOnce:
    """Does the work on the spot. As with workers, the request must be hashable, and it and its result must pickle."""

    def value(self, function, *arguments, **_):
        return Result(_sent(_called(function, arguments)), "done")

    def stream(self, function, *arguments, **_):
        return Result(_sent(tuple(_called(function, arguments))), "done")


def html(view, document, analyses=None, **view_state):
    return str(h.fragment[view(Context(document, view_state, analyses or AtOnce()))])


def _called(function, arguments):
    hash(arguments)
    return _sent(function)(*_sent(arguments))


def _sent(value):
    return pickle.loads(pickle.dumps(value))
