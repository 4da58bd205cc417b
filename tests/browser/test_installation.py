"""Installed outside the checkout, from a wheel and from a git URL alike, the editor runs."""

import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.browser import visit
from tests.support.server import Server
from tests.support.shell import expect_verdict

ROOT = Path(__file__).parents[2]
PACKAGED = ("pyproject.toml", "README.md", ".gitignore", "app", "causal_core", "static")


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def copy_of_the_project(folder):
    folder.mkdir()
    for name in PACKAGED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def from_wheel(project):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=project)
    return str(next((project / "dist").glob("*.whl")))


def from_git(project):
    for arguments in ("init", "add .", "-c user.name=Test -c user.email=test@example.invalid commit -m Test"):
        run("git", *arguments.split(), cwd=project)
    return f"git+{project.as_uri()}"


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_the_installed_editor_runs(source, tmp_path, page, monkeypatch):
    environment = tmp_path / "environment"
    venv.create(environment, with_pip=True)
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    python = shutil.which("python", path=paths["scripts"])
    # The dependencies are borrowed, to need no network. A folder that is added this way has its .pth files ignored,
    # so the checkout's editable install stays out of sight.
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    project = copy_of_the_project(tmp_path / "project")
    run(python, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed", source(project))
    project.rename(tmp_path / "gone")
    monkeypatch.chdir(tmp_path)
    assert str(environment) in run(python, "-c", "import causal_canvas, causal_core; print(causal_core.__file__)")
    assert "napkin" in run(shutil.which("causal-canvas", path=paths["scripts"]), "examples")

    monkeypatch.setattr(sys, "executable", python)
    with Server() as server:
        expect_verdict(visit(page, server.url), "derivable")
