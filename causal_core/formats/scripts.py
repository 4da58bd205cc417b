"""Scripts that repeat the analysis: in Python with this library, and in R with dagitty or dosearch.

Users' text appears only inside string literals, never in code or comments.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pprint import pformat

from causal_core.data import Dataset
from causal_core.diagram import Diagram, Names, Pair
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.dagitty import to_dagitty
from causal_core.formats.study_file import to_json

_PYTHON = '''"""Repeats the analysis of a Causal Canvas study. It needs the causal-canvas package."""

import io
import sys

from causal_core import {imports}

STUDY = {study}

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8")  # A Windows code page lacks the formula's signs.

document = from_json(STUDY)
if not document.study.has_question:
    sys.exit('The study has no question yet. Add one, such as "query": {{"outcomes": ["Y"], "do": ["X"]}}.')

answer = solve(document)
print(f"{{answer.verdict}}: {{answer.method}}")
print(answer.reason)
if answer.best.formula is not None:
    print(to_text(answer.best.formula, document.dataset_names))
'''
_EXAMPLE_ROWS = 'files("causal_canvas.examples") / "rows" / '
_ESTIMATE = """
# Run this in the folder that holds the files of rows, or give their paths here.
TABLES = {{{tables}}}
print(estimate(document, TABLES, levels={levels!r}, kinds={kinds!r}{limits}))
"""


def to_python(document: Document) -> str:
    fields = {key: value for key, value in to_json(document).items() if key not in document.extra}
    if choice := fields.pop("canvas", {}).get("choice"):  # The rest of the canvas bears on no answer.
        fields["canvas"] = {"choice": choice}
    rows = (
        f"    {key!r}: " + pformat(value, width=100, compact=True, sort_dicts=False).replace("\n", "\n" + " " * 8) + ","
        for key, value in fields.items()
    )
    estimating = _estimating(document)
    imports = f"{'estimate, ' * bool(estimating)}from_json, solve, to_text"
    script = _PYTHON.format(study="\n".join(["{", *rows, "}"]), imports=imports) + estimating
    built_in = any(card.matching and card.matching.built_in for card in document.cards)
    return script.replace("import sys\n", "import sys\nfrom importlib.resources import files\n", int(built_in))


def _estimating(document: Document) -> str:
    """The cards carry their own matchings, and the codings would go with the layout."""
    tables = [
        f"{card.name!r}: {_EXAMPLE_ROWS * matching.built_in}{matching.file!r}"
        for card in document.cards
        if card.enabled and (matching := card.matching) and matching.file
    ]
    codings = {name: detail.coding for name, detail in document.node_details.items() if detail.coding}
    levels = {name: (c.level, c.reference) for name, c in codings.items() if c.level or c.reference}
    kinds = {name: coding.kind for name, coding in codings.items() if coding.kind}
    limits = {name: (c.least, c.most) for name, c in codings.items() if None not in (c.least, c.most)}
    more = f", limits={limits!r}" if limits else ""
    return _ESTIMATE.format(tables=", ".join(tables), levels=levels, kinds=kinds, limits=more) if tables else ""


def to_r_dagitty(document: Document) -> str:
    lines = ["library(dagitty)", "", f"g <- dagitty({_r_string(to_dagitty(document).rstrip())})", ""]
    if document.query.do and document.query.outcomes and not document.query.extensions:
        lines += ["# The minimal adjustment sets. {} means that none is needed."]
        if not document.study.within():
            lines += ["# DAGitty knows nothing of missing values. These sets may be biased among complete cases."]
        lines += ["print(adjustmentSets(g))", ""]
    lines += ["print(impliedConditionalIndependencies(g, max.results = 100))", "if (interactive()) plot(g)"]
    return "\n".join(lines) + "\n"


def to_r_dosearch(document: Document) -> str:
    """Each difference gets a transportability node of its own, so that none is a common cause."""
    study, diagram = document.study, document.diagram
    study.require_question()
    datasets = [dataset for dataset in study.datasets.values() if dataset.measured]
    if not datasets:
        raise StudyError("dosearch needs at least one dataset that is switched on and measures something.")
    taken = {"p"}
    ids = {name: _identifier(name, taken) for name in (*diagram.variables, *diagram.indicators)}
    used = {dataset.population for dataset in datasets}
    switches = {
        population: {_identifier(f"T_{ids[name]}", taken): ids[name] for name in differing}
        for population, differing in diagram.populations
        if population in used
    }
    links = [f"{ids[tail]} -> {ids[head]}" for tail, head in diagram.arrows]
    links += [f"{ids[one]} <-> {ids[other]}" for one, other in diagram.arcs]
    links += [f"{switch} -> {name}" for differing in switches.values() for switch, name in differing.items()]
    query = study.query
    named = {*query.selected, *(name for data in datasets for name in data.selected)}
    if cause := next((tail for tail, _ in diagram.arrows if tail in named), None):
        raise StudyError(f"dosearch can’t hold an arrow out of a sampling indicator, such as “{cause}”.")
    recording = _mechanisms(datasets, diagram, named, ids, taken)
    links += [f"{ids[r]} -> {switch}" for r, switch in recording.values() if switch != ids[r]]
    linked = {end for pair in (*diagram.arrows, *diagram.arcs) for end in pair}
    # dosearch knows only the nodes of its graph, so a lone one gets a hidden cause that nothing else shares.
    links += [f"{_identifier('U', taken)} -> {ids[name]}" for name in ids if name not in linked]
    options = {
        "transportability": [switch for differing in switches.values() for switch in differing],
        "selection_bias": [ids[name] for name in diagram.indicators if name in named],
        "missing_data": [f"{switch} : {ids[name]}" for name, (_, switch) in recording.items()],
    }
    renamed = ", ".join(f"'{new}' = {_r_string(name)}" for name, new in ids.items() if new != name)
    terms = (_term(data, ids, tuple(switches.get(data.population or "", ())), recording) for data in datasets)
    lines = [
        "library(dosearch)",
        *(["", "# dosearch needs plain names. These stand for:", f"full_names <- c({renamed})"] if renamed else []),
        f"\ndata <- {_r_block(terms)}",
        f'query <- "{_term(Dataset(query.outcomes, query.do, query.given, query.selected), ids, (), {})}"',
        f"graph <- {_r_block(links)}\n",
        "print(dosearch(data, query, graph"
        + "".join(f', {option} = "{", ".join(names)}"' for option, names in options.items() if names)
        + "))\n",
    ]
    return "\n".join(lines)


def _mechanisms(
    datasets: list[Dataset], diagram: Diagram, selecting: set[str], ids: Mapping[str, str], taken: set[str]
) -> dict[str, Pair]:
    """Each variable that is sometimes missing, with its indicator and dosearch's name for its mechanism.

    A mechanism there covers one variable and causes none that is missing. Otherwise each gets a copy of the indicator.
    """
    indicators: dict[str, str] = {}
    for name, indicator in (pair for data in datasets for pair in data.missing.items()):
        if indicators.setdefault(name, indicator) != indicator:
            raise StudyError(f"dosearch can’t hold two indicators for the missing values of “{name}”.")
        if indicator in selecting:
            raise StudyError(f"dosearch can’t have “{indicator}” both select units and mark missing values.")
    copied = {tail for tail, head in diagram.arrows if head in indicators}
    copied |= {indicator for indicator, count in Counter(indicators.values()).items() if count > 1}
    return {v: (r, _identifier(f"R_{ids[v]}", taken) if r in copied else ids[r]) for v, r in indicators.items()}


def _term(data: Dataset, ids: Mapping[str, str], switches: Names, recording: Mapping[str, Pair]) -> str:
    do = [f"do({','.join(ids[name] for name in data.do)})"] if data.do else []
    conditions = ",".join([*do, *(ids[name] for name in (*data.given, *data.selected)), *switches])
    seen = [ids[name] + "*" * (name in data.missing) for name in data.measured]
    seen += [recording[name][1] for name in data.missing]
    return f"P({','.join(seen)}{'|' * bool(conditions)}{conditions})"


def _identifier(name: str, taken: set[str]) -> str:
    # dosearch takes any "do" for the operator.
    stem = "_".join(re.findall("[A-Za-z0-9]+", name))[:30].replace("do", "Do")
    stem = stem if stem[:1].isalpha() else f"V{stem}"
    identifier, count = stem, 1
    while identifier.lower() in taken:
        count += 1
        identifier = f"{stem}_{count}"
    taken.add(identifier.lower())
    return identifier


def _r_block(lines: Iterable[str]) -> str:
    return '"\n' + "".join(f"  {line}\n" for line in lines) + '"'


def _r_string(text: str) -> str:
    """R refuses direction marks and the like in its source, so they are escaped."""
    escaped = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + "".join(c if c.isprintable() or c == "\n" else f"\\U{{{ord(c):x}}}" for c in escaped) + "'"
