"""The Python in docs/ runs, and the functions and tests that it cites exist."""

import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from causal_canvas.examples import example_text

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md"))}
SNIPPET = re.compile(r"```python\n(.*?)```", re.DOTALL)
CITED = [
    re.search(r"`([\w.]+)` \|.*`(.+)::(\w+)`", row).groups() for row in PAGES["results.md"].splitlines() if "::" in row
]


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if SNIPPET.search(text)])
def test_a_pages_python_runs_and_prints_what_its_comments_say(page, tmp_path):
    code = "\n".join(SNIPPET.findall(PAGES[page]))
    (tmp_path / "study.json").write_text(example_text("statins"), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-"]
    run = subprocess.run(command, input=code, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert run.returncode == 0, run.stderr
    for promised in re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE):
        assert promised.removesuffix("…") in run.stdout


@pytest.mark.parametrize(("function", "file", "test"), CITED)
def test_each_result_names_a_function_and_a_test_that_exist(function, file, test):
    assert callable(resolve_name(f"causal_core.{function}"))
    assert f"def {test}(" in (ROOT / "tests" / "core" / file).read_text(encoding="utf-8")
