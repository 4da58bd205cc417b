"""The report, the examples and the edits, which the application supplies.

They are the editor's own, so that the two agree. The core never imports the application, which offers these as entry
points instead.
"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from causal_core.annotations import Design
from causal_core.api.arguments import Subject, any_document, as_budget, position_of, require_option
from causal_core.api.found import HtmlPage
from causal_core.diagram import OneOrMany, as_names, require_known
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
    document, files = any_document(subject), {} if files is None else files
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


def rename(subject: Subject, name: str, to: str) -> Document:
    """The document with a node or a group renamed, in its datasets, question, notes and layout too.

    >>> rename(parse("X -> Y; treatment: X; outcome: Y"), "X", "Statin").query.do
    ('Statin',)
    """
    return _edited(subject, "rename", name=name, to=to)


def delete(subject: Subject, nodes: OneOrMany) -> Document:
    """The document without these nodes or their links. A dataset that thereby loses its meaning is switched off.

    >>> delete(parse("Age -> X -> Y; Age -> Y"), "Age").diagram.arrows
    (('X', 'Y'),)
    """
    document, names = any_document(subject), as_names(nodes)
    require_known(names, {*document.diagram.nodes, *document.group}, "The call")
    return _edited(document, "delete", nodes=names)


def add_design(subject: Subject, design: Design) -> Document:
    """The document with a dataset of a usual design. The arrows of any S-node that it needs are a first guess.

    It is "survey", "census", "trial", "volunteer_trial", "drop_out_trial", "cohort", "visits", "case_control" or
    "elsewhere".

    >>> add_design(parse("X -> Y; treatment: X; outcome: Y"), "case_control").diagram.arrows
    (('X', 'Y'), ('Y', 'Sampled'))

    Source: Bareinboim and Pearl (2016).
    """
    require_option(design, get_args(Design))
    return _edited(subject, "add_dataset", design=design)


def _edited(subject: Subject, kind: str, **fields: object) -> Document:
    document: Document = _supplied("edit")(any_document(subject), {"kind": kind, **fields})
    return document


def _supplied(name: str) -> Any:
    from importlib.metadata import entry_points  # Slow to import.

    return entry_points(group="causal_core.application")[name].load()
