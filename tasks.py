"""Sets up what a task needs in `.venv`, then does it. It needs only Python.

python3 tasks.py run [ARGUMENTS]    start the editor, or run any causal-canvas command
python3 tasks.py test [ARGUMENTS]   run every test; arguments go to pytest
python3 tasks.py lint               run the linters and type checkers (needs Node.js)
python3 tasks.py bench [NAMES]      run the benchmarks
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)
LAUNCH_BROWSER = """
from playwright.sync_api import Error, sync_playwright
from tests.support.browser import launch
with sync_playwright() as playwright:
    try:
        launch(playwright).close()
    except Error:
        raise SystemExit("No Chromium or Chrome was found.")
"""


def run(*arguments: str) -> None:
    install(development=False)
    call(PYTHON, "-m", "causal_canvas", *arguments, folder=Path.cwd())


def test(*arguments: str) -> None:
    install(development=True)
    if not succeeds(PYTHON, "-c", LAUNCH_BROWSER) and not install_from_debian("chromium"):
        call(PYTHON, "-m", "playwright", "install", "chromium")
    if not shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") and not install_from_debian("nginx"):
        print("Install nginx, or the test of replicas will fail.", file=sys.stderr)
    call(PYTHON, "-m", "pytest", *arguments)


def lint() -> None:
    install(development=True)
    npm = shutil.which("npm") or sys.exit("Checking the JavaScript needs Node.js and npm.")
    call(PYTHON, "-m", "ruff", "check")
    call(PYTHON, "-m", "ruff", "format", "--check")
    call(PYTHON, "-m", "mypy")
    for arguments in (("ci", "--silent"), ("run", "lint"), ("run", "types")):
        call(npm, *arguments)


def bench(*names: str) -> None:
    install(development=True)
    call(PYTHON, "-m", "benchmarks", *names)


def install(*, development: bool) -> None:
    """Does nothing if `pyproject.toml` is as it was at the last install."""
    stamp = ENVIRONMENT / ("installed-dev.toml" if development else "installed.toml")
    project = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    package = ".[dev]" if development else "."
    call(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", package)
    stamp.write_bytes(project)


def install_from_debian(package: str) -> bool:
    if not shutil.which("apt-get"):
        return False
    print(f"Installing {package} with apt-get.", file=sys.stderr)
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    return succeeds(*apt, "update") and succeeds(*apt, "install", "--yes", "--no-install-recommends", package)


def succeeds(*command: str | Path) -> bool:
    return subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL) == 0


def call(*command: str | Path, folder: Path = ROOT) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Causal Canvas needs Python {}.{} or later.".format(*OLDEST_PYTHON))
    name, *arguments = sys.argv[1:] or [""]
    tasks: dict[str, Callable[..., None]] = {"run": run, "test": test, "lint": lint, "bench": bench}
    if name not in tasks:
        sys.exit(__doc__)
    try:
        tasks[name](*arguments)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
