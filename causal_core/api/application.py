"""The report and the examples, which the application supplies.

The report is drawn by the editor's own views, so that the two agree. The core never imports the application, which
offers these as entry points instead.
"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from causal_core.api.arguments import Subject, as_budget, as_document, position_of, require_option
from causal_core.api.found import HtmlPage
from causal_core.diagram import OneOrMany, as_names
from causal_core.document import Document
from causal_core.errors import require_type
from causal_core.limits import DEFAULT_BUDGET, Budget

FURTHER_SECTIONS = ("hangs-on", "links", "savings", "implications", "derivation")


def report(
    subject: Subject,
    files: Mapping[Any, str | PathLike[str]] | None = None,
    *,
    further: OneOrMany = (),
    budget: Budget | float = DEFAULT_BUDGET,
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
    document, files = as_document(subject), {} if files is None else files
    require_type(files, Mapping, 'each path with its dataset’s name, as in {"Trial": "rows.csv"}')
    for path in files.values():
        require_type(path, str | PathLike, "a file’s path", "Save a data frame as CSV first.")
    paths = {position_of(subject, dataset): Path(path) for dataset, path in files.items()}
    return HtmlPage(_supplied("report")(document, as_budget(budget), fields, paths))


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
