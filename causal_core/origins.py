"""Results that remember what they were worked out for. In a notebook, a result easily outlives an edit of its study."""

from __future__ import annotations

from typing import Any, Self

from msgspec import Struct, structs


class Traceable(Struct, frozen=True, dict=True):
    """Its `origin` is no field, so equality, JSON and printing ignore it, and a changed copy has none."""

    @property
    def origin(self) -> object:
        return vars(self).get("_origin")

    def with_origin(self, origin: object) -> Self:
        copy = structs.replace(self)
        vars(copy)["_origin"] = origin
        return copy

    def __copy__(self) -> Self:
        return self.with_origin(self.origin)

    def __reduce__(self) -> tuple[Any, ...]:
        return (*super().__reduce__(), vars(self) or None)
