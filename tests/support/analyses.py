"""Analyses for tests of views."""

import io
import pickle

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.views.context import Context


class AtOnce:
    """Does the work on the spot. As with workers, the request must be hashable, and it and its result must pickle.

    Neither may hold a value of numpy's, which the site would have to load before it could draw again.
    """

    def value(self, function, *arguments, **_):
        return Result(_sent(_called(function, arguments)), "done")

    def stream(self, function, *arguments, **_):
        return Result(_sent(tuple(_called(function, arguments))), "done")


def html(view, document, analyses=None, **view_state):
    return str(h.fragment[view(Context(document, view_state, analyses or AtOnce()))])


def _called(function, arguments):
    hash(arguments)
    return _sent(function)(*_sent(arguments))


class _WithoutNumpy(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("numpy")
        return super().find_class(module, name)


def _sent(value):
    return _WithoutNumpy(io.BytesIO(pickle.dumps(value))).load()
