"""Typed messages from the page. A package of `Message` subclasses is its own registry."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator
from functools import cache, reduce
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, TypeVar

import msgspec

from causal_core.errors import StudyError


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Message(msgspec.Struct, frozen=True, tag_field="kind", tag=_snake_case, forbid_unknown_fields=True):
    """On the wire, `AddVariable(name="X")` is `{"kind": "add_variable", "name": "X"}`."""


_Family = TypeVar("_Family", bound=Message)


def decode(family: type[_Family], fields: object) -> _Family:
    """The message that `fields` describes, among the subclasses of `family` in the package that defines it."""
    try:
        message: _Family = msgspec.convert(fields, _union(family), strict=False)
    except msgspec.ValidationError as error:
        raise StudyError(f"That value can’t be used: {error}.") from None
    return message


@cache
def _union(family: type[Message]) -> Any:
    package = import_module(family.__module__)
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    return reduce(operator.or_, _leaves(family))


def _leaves(family: type[Message]) -> Iterator[type[Message]]:
    for kind in family.__subclasses__():
        yield from _leaves(kind) if kind.__subclasses__() else (kind,)
