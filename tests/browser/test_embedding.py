"""The editor over Panel's own messages, as a notebook or a Panel app has it."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import visit
from tests.support.editing import CONFOUNDED, condition_on, expect_conditioned
from tests.support.server import free_port, listening, panel_app
from tests.support.shell import expect_verdict

MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
PLOTTED = """ys => String([...Bokeh.documents[0].all_models].findLast(model => model.data?.y)?.data.y) === ys"""
UNGUARDED = """
from pathlib import Path

import panel as pn
from causal_canvas.notebook import EmbeddedEditor
from causal_core import parse

with Path("runs").open("a") as runs:
    runs.write("x")
editor = EmbeddedEditor("study.json", height=640, sizing_mode="stretch_width")
button, shown = pn.widgets.Button(name="Set from Python"), pn.pane.Str()


@button.on_click
def set_twice(_):
    editor.document = parse("A -> B")
    editor.document = parse("A -> C\\nA <-> C\\ntreatment: A\\noutcome: C").study


def show(*_):
    names = "|".join(map("".join, (editor.study.diagram.variables, editor.document.conditioned)))
    shown.object += "[%s %s]" % (names, editor.answer and editor.answer.verdict)


shown.object = ""
editor.param.watch(show, ["document", "answer"])
app = pn.Column(editor, button, shown)
pn.serve(app, address="127.0.0.1", port={port}, websocket_origin="127.0.0.1:{port}", show=False)
"""
NARROW = """
import panel as pn
from causal_canvas.notebook import EmbeddedEditor

pn.Column(EmbeddedEditor("study.json"), width=880).servable()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "study.json").write_text(json.dumps(CONFOUNDED))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_manuals_app_follows_the_editor_on_a_server_with_threads(page, folder):
    app = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)[-1]
    assert len([line for line in app.splitlines() if line]) == 10
    (folder / "app.py").write_text(app, encoding="utf-8")
    with panel_app(folder / "app.py", "--num-threads", "2") as url:
        expect_verdict(visit(page, url), "derivable")
        widget = page.locator("input.bk-input")
        expect(widget).to_have_value("derivable")
        page.wait_for_function(PLOTTED, arg="1,0,2")
        page.locator('[data-node="Z"]').click()
        page.keyboard.press("l")
        expect(widget).to_have_value("impossible")
        page.keyboard.press("Delete")
        page.wait_for_function(PLOTTED, arg="1,0")
        expect(widget).to_have_value("derivable")


def test_a_script_with_no_guard_sets_and_watches_the_document(page, folder):
    port = free_port()
    (folder / "script.py").write_text(UNGUARDED.format(port=port))
    with listening(port, "script.py"):
        expect_verdict(visit(page, f"http://127.0.0.1:{port}/"), "derivable")
        condition_on(page, "Z")
        expect_conditioned(page, "Z")
        log = page.locator("pre")
        expect(log).to_contain_text("[XYZ|Z derivable]")
        page.get_by_role("button", name="Set from Python").click()
        expect(page.locator('[data-edge="A<->C"]')).to_be_attached()
        expect_verdict(page, "impossible")
        expect(log).to_contain_text("[AB| None][AC| impossible]")
        page.get_by_role("button", name="Undo").click()
        expect(log).to_have_text(re.compile(r"\[AB\| None](\[AC\| impossible])+\[XYZ\|Z "))
    assert (folder / "runs").read_text() == "x"


def test_an_editor_fits_a_column_that_is_narrower_than_the_window(page, folder):
    (folder / "app.py").write_text(NARROW)
    with panel_app(folder / "app.py") as url:
        expect_verdict(visit(page, url), "derivable")
        expect(page.get_by_role("button", name="Share")).to_be_in_viewport(ratio=1)
        assert page.locator(".stage").bounding_box()["width"] > 800
