"""The report and the examples, which the application supplies.

The report is drawn by the editor's own views, so that the two agree. The core never imports the application, which
offers these as entry points instead.
"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from causal_core.api.arguments import Subject, as_document, position_of, require_option
from causal_core.diagram import OneOrMany, as_names
from causal_core.document import Document
from causal_core.limits import DEFAULT_BUDGET, Budget

FURTHER_SECTIONS = ("hangs-on", "links", "savings", "implications", "derivation")


def report(
    subject: Subject,
    files: Mapping[Any, str | PathLike[str]] | None = None,
    *,
    further: OneOrMany = (),
    budget: Budget = DEFAULT_BUDGET,
) -> str:
    """The report, as one self-contained HTML page. With the path of each dataset's rows, it holds their estimate.

    `further` adds sections: "hangs-on", "links", "savings", "implications", "derivation", or "all".

    >>> "<h2>Derivation</h2>" in report(example("front-door"), further="derivation")
    True
    """
    sections = as_names(further)
    for section in sections:
        require_option(section, (*FURTHER_SECTIONS, "all"))
    fields = [section.replace("-", "_") for section in (FURTHER_SECTIONS if "all" in sections else sections)]
    if not all(isinstance(path, str | PathLike) for path in (files or {}).values()):
        raise TypeError("Give the path of each dataset’s file. Save a data frame as CSV first.")
    paths = {position_of(subject, dataset): Path(path) for dataset, path in (files or {}).items()}
    return str(_supplied("report")(as_document(subject), budget, fields, paths))


def example(name: str) -> Document:
    """A study of the editor's gallery, by the name that `causal-canvas examples` lists.

    >>> print(solve(example("front-door")).method)
    Front-door adjustment
    """
    document: Document = _supplied("example")(name)
    return document


def _supplied(name: str) -> Any:
    from importlib.metadata import entry_points  # Slow to import.

    return entry_points(group="causal_core.application")[name].load()
