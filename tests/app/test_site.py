import gzip
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from causal_canvas.site import downloads
from causal_canvas.site.build import build
from causal_core.errors import StudyError
from tests.support.site import built_site

FOR_THE_SERVER = {"markdown-it-py", "bokeh", "panel", "param", "psutil", "segno", "tornado"}
FIRST_EDIT = """
import sys
from causal_canvas.conversation.tab import render
from causal_canvas.edits import Edit
from causal_canvas.examples import first_study
from causal_canvas.messages import decode
from causal_canvas.requests import Request
from tests.support.analyses import AtOnce

decode(Request, {"kind": "export"})
for role in ("conditioned", "latent"):
    document = decode(Edit, {"kind": "set_role", "name": "Diet", "role": role}).apply(first_study())
    render(document, {"OpenDialog": {"dialog": "share"}}, AtOnce())
print(sorted({"numpy", "networkx", "bokeh"} & set(sys.modules)))
"""


def test_every_dependency_that_the_page_needs_is_pinned_for_the_site():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]} - FOR_THE_SERVER
    assert needed <= set(re.findall(r"^([\w-]+)==\S+ --hash", downloads.REQUIREMENTS.read_text(), re.MULTILINE))


def test_a_first_edit_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-c", FIRST_EDIT], capture_output=True, text=True, check=False)
    assert (run.stdout, run.stderr) == ("[]\n", ""), "Import it in the function that uses it."


def test_drawing_never_waits_for_a_package_that_is_fetched_late():
    command = [sys.executable, "-m", "tests.support.drawing"]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "causal_canvas.views.why.exhibit" in imported
    late = imported & {"numpy", "networkx", "chardet", "python_calamine", "email"}
    assert not late, "Import it inside the analysis, and return values whose modules don't need it."


def test_all_that_a_first_verdict_needs_is_under_9_mb():
    first = [file for file in built_site().glob("static/*/*") if file.suffix != ".zip" and file.name != "embed.html"]
    assert 5e6 < sum(len(gzip.compress(file.read_bytes(), 6)) for file in first) < 9e6


def test_a_folder_with_another_site_is_left_alone(tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    with pytest.raises(StudyError, match="already holds “index"):
        build(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["Mine"]
