"""The editor over Panel's own messages, as a notebook has it."""

import json

from playwright.sync_api import expect

from tests.support.browser import visit
from tests.support.editing import CONFOUNDED, condition_on, expect_conditioned
from tests.support.server import panel_app

APP = """
from pathlib import Path

import panel as pn
from causal_canvas.notebook import EmbeddedEditor

editor = EmbeddedEditor(Path(__file__).with_name("study.json"), height=640, sizing_mode="stretch_width")
read, shown = pn.widgets.Button(name="Read from Python"), pn.pane.Str()
read.on_click(lambda _: shown.param.update(object=f"Read {editor.document.conditioned} {editor.study.query.do}"))
pn.Column(editor, read, shown).servable()
"""


def test_python_reads_the_study_that_the_embedded_editor_shows(page, tmp_path):
    (tmp_path / "study.json").write_text(json.dumps(CONFOUNDED))
    (tmp_path / "embedding.py").write_text(APP)
    with panel_app(tmp_path / "embedding.py") as url:
        visit(page, url)
        expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", "derivable")
        condition_on(page, "Z")
        expect_conditioned(page, "Z")
        page.get_by_role("button", name="Read from Python").click()
        expect(page.get_by_text("Read ('Z',) ('X',)")).to_be_visible()
