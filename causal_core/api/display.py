"""How a notebook shows the values. They lie below the code that draws them, so they get these methods from here."""

from __future__ import annotations

from causal_core.api.arguments import Subject, any_document
from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.study import Study


def teach_values_to_draw() -> None:
    for kind in (Diagram, Study, Document):
        kind._repr_svg_ = _figure  # type: ignore[union-attr]


def _figure(subject: Subject) -> str:
    from causal_core.formats.svg import to_svg  # Layout is slow to load.

    return to_svg(any_document(subject))
