"""The site's Python, as archives of bytecode: one with all that a first visit imports, and others for later."""

from __future__ import annotations

import gzip
import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any, get_args
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

import causal_canvas
import causal_core
from causal_canvas.site import downloads, gallery
from causal_canvas.static_files import STATIC
from causal_canvas.views.charts import Layout
from causal_canvas.views.charts.layouts import layout_item

_NOT_IN_A_BROWSER = ("__pycache__", "commands", "generate", "notebook", "server", "site", "workers", "static")
_NOT_RUN = (".pyi", ".pxd", ".pyx", ".h", ".c", ".a", ".typed", ".yaml", "-linux-gnu.so")
_COMPILING = downloads.HERE / "compiling.py"


@dataclass(frozen=True)
class Archives:
    standard: bytes
    """The part of the standard library that a first visit needs."""
    first: bytes
    later: Mapping[str, tuple[bytes, Sequence[str]]]
    """By name: each archive, and the top-level modules in it."""
    recording: dict[str, Any]
    """What Python says on a first visit."""


def archives(topics: Sequence[gallery.Topic] = ()) -> Archives:
    with TemporaryDirectory() as scratch:
        work = Path(scratch)
        lay_out(work, topics)
        played = json.loads(downloads.in_pyodide(downloads.HERE / "rehearsal.py", work))
        needed = set(played["modules"])
        packages = {folder.name: _files(folder) for folder in sorted(work.iterdir())}
    first = {name: files for name, files in packages.items() if needed & _modules(files)}
    standard, rest = _standard_library(needed)
    later = {name: files for name, files in packages.items() if name not in first} | {"standard": rest}
    return Archives(
        _gzipped(standard),
        _gzipped({path: content for files in first.values() for path, content in files.items()}),
        {name: (_zipped(files), sorted(_modules(files))) for name, files in later.items()},
        played["recording"],
    )


def lay_out(work: Path, topics: Sequence[gallery.Topic] = ()) -> None:
    """Fills the folder with one for each package, to go on Pyodide's path."""
    _copy_project(work / "project", topics)
    downloads.in_pyodide(_COMPILING, work)
    name = f"compiled-{downloads.PYODIDE}-{downloads.digest(downloads.REQUIREMENTS, _COMPILING, Path(__file__))}"
    shutil.copytree(downloads.kept(name, _compile_wheels), work, dirs_exist_ok=True)


def _copy_project(folder: Path, topics: Sequence[gallery.Topic]) -> None:
    app, core = (Path(package.__path__[0]) for package in (causal_canvas, causal_core))
    shutil.copytree(core, folder / core.name, ignore=shutil.ignore_patterns("__pycache__"))
    ours = folder / app.name
    shutil.copytree(app, ours, ignore=lambda at, _: _NOT_IN_A_BROWSER if Path(at) == app else ("__pycache__",))
    shutil.copytree(STATIC, ours / "static", ignore=shutil.ignore_patterns("*.js", "*.ts"))  # For the report.
    gallery.add(topics, ours / "examples")
    # Bokeh only lays out empty plots, so it needn't come along.
    layouts = {layout: layout_item(layout) for layout in get_args(Layout)}
    (ours / "views/charts/layouts.py").write_text(f"layout_item = {layouts!r}.__getitem__\n", encoding="utf-8")
    (about := folder / "causal_canvas.dist-info").mkdir()
    (about / "METADATA").write_text(f"Name: causal-canvas\nVersion: {version('causal-canvas')}\n", encoding="utf-8")


def _compile_wheels(folder: Path) -> None:
    for wheel in downloads.wheels().glob("*.whl"):
        with ZipFile(wheel) as archive:
            used = [path for path in archive.namelist() if not path.endswith(_NOT_RUN) and "/tests/" not in path]
            archive.extractall(folder / wheel.name.partition("-")[0], used)
    downloads.in_pyodide(_COMPILING, folder)


def _standard_library(needed: set[str]) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The top-level modules that are needed, with what is imported of them compiled; and the others."""
    with ZipFile(downloads.pyodide() / "python_stdlib.zip") as archive:
        sources = {path: archive.read(path) for path in archive.namelist() if path.endswith(".py")}
    imported = {path for path in sources if _module(path) in needed}
    with TemporaryDirectory() as scratch:
        for path in imported:
            (file := Path(scratch, "standard", path)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(sources.pop(path))
        downloads.in_pyodide(_COMPILING, Path(scratch))
        first = _files(Path(scratch, "standard"))
    first |= {path: sources.pop(path) for path in list(sources) if _module(path).partition(".")[0] in needed}
    return first, sources


def _files(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def _module(path: str) -> str:
    return ".".join(PurePosixPath(path).with_suffix("").parts).removesuffix(".__init__")


def _modules(paths: Iterable[str]) -> set[str]:
    return {_module(path).partition(".")[0] for path in paths if path.endswith((".py", ".pyc"))}


def _gzipped(files: Mapping[str, bytes]) -> bytes:
    """Compressed as a whole, which is smaller, and which the browser undoes faster than Python would."""
    return gzip.compress(_zipped(files, ZIP_STORED), mtime=0)


def _zipped(files: Mapping[str, bytes], compression: int = ZIP_DEFLATED) -> bytes:
    """With no dates, so that an unchanged archive keeps its address and its place in browsers' caches."""
    with ZipFile(packed := BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(ZipInfo(path), files[path], compression)
    return packed.getvalue()
