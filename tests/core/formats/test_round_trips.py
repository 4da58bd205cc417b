import json
from random import Random

import pytest

from causal_canvas.edits.references import renamed
from causal_core.formats.export import export
from causal_core.formats.files import parse, read
from causal_core.formats.study_file import from_json, to_json
from causal_core.layout import link_bends, placed
from tests.support.awkward import AWKWARD_NAMES, awkward_document
from tests.support.studies import random_document, sketch


def documents():
    rng = Random(5)
    return [make(rng, rng.randint(2, 7)) for make in (random_document, awkward_document) for _ in range(60)]


def as_named_in(to, document):
    return renamed(document, {"ends with\\": "ends with\\ 2"}) if "dagitty" in to else document


def meaning(document, *, without=()):
    """What the document says, in no particular order."""
    diagram, query = document.diagram, document.query
    parts = {
        "nodes": (diagram.variables, set(diagram.indicators), set(diagram.latent)),
        "links": (set(diagram.arrows), set(map(frozenset, diagram.arcs))),
        "populations": {population: set(differing) for population, differing in diagram.populations},
        "question": (set(query.do), set(query.outcomes)),
        "given": set(query.given),
        "among": set(query.selected),
        "conditioned": set(document.conditioned),
        "title": document.title,
        "data": [(c.name, set(c.measured), c.do, c.given, c.selected, c.population, c.enabled) for c in document.cards],
    }
    return {name: part for name, part in parts.items() if name not in without}


@pytest.mark.parametrize(
    ("to", "lost"),
    [
        ("json", ()),
        ("lines", ()),
        ("dot", ("data", "among", "title")),
        ("dagitty", ("data", "among", "title", "given", "populations")),
        ("r-dagitty", ("data", "among", "title", "given", "populations")),
    ],
)
def test_random_studies_come_back(to, lost):
    for document in documents():
        text = export(document, to)
        back, notices = read(text)
        assert meaning(back, without=lost) == meaning(as_named_in(to, document), without=lost), text
        assert not notices


@pytest.mark.parametrize("to", ["json", "lines", "dot", "dagitty", "r-dagitty"])
def test_every_awkward_name_comes_back(to):
    for name in AWKWARD_NAMES:
        document = from_json({"nodes": [name, "Z", "W"], "edges": [[name, "Z"], ["W", name]]})
        assert meaning(parse(export(document, to))) == meaning(as_named_in(to, document)), name


def test_the_study_file_loses_nothing():
    for document in map(placed, documents()):
        text = export(document, "json")
        assert parse(text) == document
        assert json.loads(text) == to_json(document)


@pytest.mark.parametrize("to", ["dagitty", "dot"])
def test_positions_come_back(to):
    document = placed(sketch("Z->X->Y Z->Y X<->Y"))
    assert parse(export(document, to)).positions == document.positions


def test_a_bend_comes_back_from_dagitty():
    document = placed(sketch("Z->X->Y Z->Y X<->Y"))
    for link, bend in link_bends(parse(export(document, "dagitty"))).items():
        assert [*sum(bend, ())] == pytest.approx([*sum(link_bends(document)[link], ())], abs=0.2)


@pytest.mark.parametrize("data", [None, [], [{"measured": []}], [{"measured": ["X"], "name": "none"}]])
def test_lines_tell_no_datasets_from_the_default_one(data):
    document = sketch("X->Y", data=data)
    assert parse(export(document, "lines")) == document


@pytest.mark.parametrize("to", ["json", "lines", "dot", "dagitty", "r-dagitty"])
def test_an_empty_study_comes_back(to):
    assert parse(export(from_json({"nodes": []}), to)) == from_json({"nodes": []})
