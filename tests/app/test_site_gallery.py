"""What becomes of a lecturer's folder."""

import pytest

from causal_canvas import examples
from causal_canvas.site.gallery import add, topic_in
from causal_core.errors import StudyError

OTHER_THINGS = {
    "README.md": "# Our course\n\n```\nLecture -> Lab\n```",
    "LICENSE": "Do as you please.",
    "Thumbs.db": "\0\1\2",
    "desktop.ini": "[.ShellClassInfo]",
    "Week 2.txt~": "X -> Old",
    "plan.md": "Lecture -> Lab",
    "notes.txt": "Bring a laptop.",
    "empty.txt": "",
    "analysis.R": 'library(readr)\nrows <- read_csv("rows.csv")',
    "slides.qmd": "# Slides\n\n```{r}\nplot(1)\n```",
    "figure.svg": "<svg><!-- X -> Y --></svg>",
    "rows.csv": "X,Y\n0,1\n1,1\n1,0",
    "families.csv": "parent,child\nAnn,Bob\nAnn,Cy",
    "families.txt": "parent\tchild\nAnn\tBob\nAnn\tCy",
    "ages.txt": "Age,Sex\n54,F\n61,M",
}


def folder_with(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_the_studies_are_taken_in_order_and_all_else_is_named(tmp_path):
    studies = {
        "Week 10.txt": "X -> Y",
        "Week 2.R": "dagify(Y ~ X)",
        "Week 3.jsonl": '{"title": "A", "nodes": ["X"]}\n{"title": "B", "nodes": ["Y"]}',
    }
    folder = folder_with(tmp_path / "course", {**studies, **OTHER_THINGS, ".DS_Store": "\0"})
    folder_with(folder / "answers", {"Week 2.txt": "X -> Y"})
    topic = topic_in(folder)
    assert [study.title for study in topic.studies] == ["Week 2", "A", "B", "Week 10"]
    assert set(topic.left_out) == {*OTHER_THINGS, "answers"}
    assert all(f"{name} is left out" in topic.account() for name in topic.left_out)


def test_every_broken_study_is_named_in_the_error(tmp_path):
    broken = {
        "cycle.txt": "X -> Y -> X",
        "unfinished.txt": "X -> Y\nY ->",
        "cut.txt": '{"nodes": ["X"',
        "cut.json": '{"nodes": ["X"',
        "empty.json": "",
        "cycle.R": "dagify(Y ~ X, X ~ Y)",
        "undirected.qmd": "```{dot}\ngraph { X -- Y }\n```",
    }
    with pytest.raises(StudyError) as refusal:
        topic_in(folder_with(tmp_path / "course", broken))
    assert [name for name in broken if name not in str(refusal.value)] == []
    with pytest.raises(StudyError, match="no folder"):
        topic_in(tmp_path / "coarse")


def test_topics_keep_their_names_and_those_that_share_one_lose_no_study(tmp_path, monkeypatch):
    names = ("Dr. Roe’s COVID-19", "Confounding", "week-1", "again/week-1")
    own = [topic_in(folder_with(tmp_path / "own" / name, {"a.txt": "X -> Y"})) for name in names]
    add(own, folder_with(tmp_path / "examples/2-confounding", {"1-fork.json": ""}).parent)
    monkeypatch.setattr(examples, "__file__", str(tmp_path / "examples/__init__.py"))
    monkeypatch.setattr(examples, "example_files", examples.example_files.__wrapped__)
    assert examples.topics() == {names[0]: ("own-1",), "Confounding": ("own-2", "fork"), "Week 1": ("own-3", "own-4")}
