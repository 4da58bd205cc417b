"""Writes the site's files. All but the pages and the service worker have their content's digest in their path."""

from __future__ import annotations

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import htpy as h

from causal_canvas.server.assets import Assets
from causal_canvas.server.component import SiteEditor
from causal_canvas.server.page import CONTENT_POLICY, EMBED_PATH, ICON, editor_page, embed_page
from causal_canvas.site import downloads
from causal_canvas.site.archives import Archives, archives
from causal_canvas.site.gallery import Topic
from causal_canvas.static_files import STATIC
from causal_core.errors import StudyError

SERVICE_WORKER = "service-worker.js"
HELPER_MEGABYTES = 700
"""Well short of where a tablet's browser would close the whole tab."""

_MANIFEST = "manifest.json"


def build(folder: Path, topics: Sequence[Topic] = ()) -> None:
    _require_ours(folder)
    assets, python = Assets(), archives(topics)
    settings, icon = _publish_python(assets, python), assets.add("icon.svg", ICON.encode())
    policy = h.meta({"http-equiv": "Content-Security-Policy"}, content=CONTENT_POLICY)
    head = [policy, h.link(rel="manifest", href=_MANIFEST)]
    pages = {
        "index.html": editor_page(assets, SiteEditor, head, python=settings, recording=json.dumps(python.recording)),
        EMBED_PATH: embed_page(assets, policy, python=settings),
        _MANIFEST: json.dumps(_manifest(icon), indent=2),
    }
    # A release holds its own copy of each page, so that offline no page meets another release's files.
    copies = {name: assets.add(name, text.encode()) for name, text in pages.items()}
    release = json.dumps({"files": sorted(assets), "pages": copies}, indent=2)
    worker = f"const RELEASE = {release};\n\n" + (STATIC / "site/service.worker.js").read_text(encoding="utf-8")
    files = {path: asset.content for path, asset in assets.items()}
    files |= {name: text.encode() for name, text in {SERVICE_WORKER: worker, **pages}.items()}
    try:
        shutil.rmtree(folder / "static", ignore_errors=True)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    except OSError as error:
        raise StudyError(f"{folder} can’t be written: {error.strerror}.") from None


def _publish_python(assets: Assets, python: Archives) -> dict[str, Any]:
    """What `static/site/python.js` needs. No name ends in .mjs or .gz, which servers treat in different ways."""
    pyodide = downloads.pyodide()
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    later = {name: assets.add(f"{name}.zip", content) for name, (content, _) in python.later.items()}
    return {
        "worker": assets.add_file(STATIC / "site/python.worker.js"),
        "collector": assets.add_file(STATIC / "site/collector.js"),
        "loader": assets.add("pyodide.js", (pyodide / "pyodide.mjs").read_bytes()),
        "glue": assets.add("pyodide.asm.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
        "wasm": assets.add_file(pyodide / "pyodide.asm.wasm"),
        "lock": json.dumps({"info": lock["info"], "packages": {}}),
        "standard": assets.add("standard.bin", python.standard),
        "first": assets.add("first.bin", python.first),
        "later": [[later[name], modules] for name, (_, modules) in python.later.items()],
        "megabytes": HELPER_MEGABYTES,
    }


def _manifest(icon: str) -> dict[str, Any]:
    return {
        "name": "Causal Canvas",
        "start_url": ".",
        "display": "standalone",
        "background_color": "#ffffff",
        "icons": [{"src": icon, "type": "image/svg+xml", "sizes": "any"}],
    }


def _require_ours(folder: Path) -> None:
    """An earlier release is replaced, and anything else in the folder is left alone."""
    worker = folder / SERVICE_WORKER
    if worker.is_file() and worker.read_bytes().startswith(b"const RELEASE = "):
        return
    for name in ("index.html", EMBED_PATH, _MANIFEST, SERVICE_WORKER, "static"):
        if (folder / name).exists():
            raise StudyError(f"{folder} already holds “{name}”, which would be replaced. Choose another folder.")
