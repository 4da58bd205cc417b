"""Writing, sharing, describing and laying out documents."""

from __future__ import annotations

from typing import Any

from causal_core.api.arguments import DatasetName, Subject, any_document, position_of, require_option
from causal_core.document import Document
from causal_core.formats import study_file


def to_json(subject: Subject) -> dict[str, Any]:
    """The study file's object, ready for `json.dumps`.

    >>> to_json(Diagram(arrows=[("X", "Y")]))["nodes"]
    ['X', 'Y']
    """
    return study_file.to_json(any_document(subject))


def export(subject: Subject, to: str, *, highlights: bool = False, dataset: DatasetName | None = None) -> str:
    """The text in a format that `causal-canvas convert --to` takes. A figure can have a dataset's paths lit.

    >>> "X -> Y" in export(parse("X -> Y"), "dagitty")
    True

    Source: Textor, van der Zander, Gilthorpe, Liśkiewicz and Ellison (2016), for DAGitty's language.
    """
    from causal_core.formats.export import FORMATS, export

    require_option(to, FORMATS)
    return export(any_document(subject), to, highlights=highlights, dataset=position_of(subject, dataset))


def share_link(subject: Subject, address: str = "http://127.0.0.1:5006/") -> str:
    """A link that holds the whole study, and opens it in the editor at that address.

    >>> share_link(parse("X -> Y"), "https://example.org/canvas/")[:36]
    'https://example.org/canvas/#study=1.'
    """
    import base64
    import json
    import zlib

    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(to_json(subject)).encode()))
    return f"{address.partition('#')[0]}#study=1.{packed.decode().rstrip('=')}.z"


def describe(subject: Subject) -> list[str]:
    """Sentences that say all that the drawing shows, causes first.

    >>> describe(parse("Age -> Stroke"))[-1]
    'Age affects Stroke.'
    """
    from causal_core.description import describe

    return describe(any_document(subject))


def tidy(subject: Subject) -> Document:
    """The document with every node placed and every link bent afresh. Positions are in pixels.

    >>> sorted(tidy(parse("X -> Y")).positions)
    ['X', 'Y']

    Source: Sugiyama, Tagawa and Toda (1981).
    """
    from causal_core.layout import tidy

    return tidy(any_document(subject))
