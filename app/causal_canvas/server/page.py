"""The editor's page and the embedded view's, for the server and for the static site alike.

Panel renders the editor once, and every visitor gets the same page. It holds no session and no token, so it can
reconnect at any time, to any replica.
"""

from __future__ import annotations

import json
import logging
from pathlib import Path
from typing import Any
from urllib.parse import quote

import htpy as h
from bokeh.embed import components
from bokeh.settings import settings
from markupsafe import Markup
from panel.io.resources import DIST_DIR

from causal_canvas.server.assets import Asset, Assets
from causal_canvas.server.component import RENDER, EditorComponent
from causal_canvas.static_files import STATIC, fonts, import_map, styles

SOCKET_PATH = "socket"
EMBED_PATH = "embed.html"
# Panel builds its modules at run time, hence the freedom for scripts. Nothing may come from another host.
CONTENT_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'"
)
ICON = (
    "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32' fill='royalblue'>"
    "<circle cx='6' cy='26' r='6'/><circle cx='26' cy='6' r='6'/><path d='M21 11l-3 10-2-2-6 6-3-3 6-6-2-2z'/></svg>"
)

_STYLE = "html, body { height: 100%; margin: 0; overflow: hidden; } html { color-scheme: light dark; }"
# An ordinary link, in a frame that is too small for the editor. A frame has no height while it is hidden, or until
# another site's page has told it, and by then the editor may have cleared the link.
_TO_EMBED = f"""if (self !== top && location.hash.startsWith("#study=")) {{
  const link = location.hash, sizes = new ResizeObserver(decide);
  function decide() {{
    if (!innerHeight) return;
    sizes.disconnect();
    if (innerHeight < 500) location.replace("{EMBED_PATH}" + link);
  }}
  sizes.observe(document.documentElement);
  decide();
}}"""


def served_assets(share_url: str, site_url: str) -> Assets:
    """All that the server holds. No request can reach any other file."""
    assets = Assets()
    links = {"socket_url": SOCKET_PATH, "share_url": share_url, "site_url": site_url}
    assets[""] = Asset("index.html", editor_page(assets, EditorComponent, None, **links).encode())
    assets[EMBED_PATH] = Asset(EMBED_PATH, embed_page(assets, None, socket_url=SOCKET_PATH).encode())
    return assets


def editor_page(assets: Assets, component: type[EditorComponent], head: h.Node, **params: Any) -> str:
    """Adds what the page loads to `assets`."""
    editor = component(font_urls=_font_urls(assets), sizing_mode="stretch_both", margin=0, **params)
    model = editor.get_root()
    model.update(stylesheets=styles())  # Without Panel's own, which it would fetch from another host.
    # Bokeh warns that this page has no Python callbacks. It needs none, having its own line to Python.
    logging.getLogger("bokeh.embed.util").setLevel(logging.ERROR)
    script, place = components(model)
    scripts: h.Node = [
        h.script[Markup(_TO_EMBED)],
        _modules(f'import {{ render }} from "{component.entry_module}"; globalThis.{RENDER} = render;'),
        h.script(type="esms-options")[Markup('{"shimMode": true}')],
        [h.script(src=assets.add_file(file), defer=True) for file in _panel_scripts()],
    ]
    return _page([head, scripts], Markup(place + script))


def embed_page(assets: Assets, head: h.Node, **options: Any) -> str:
    """It does without Panel's megabytes of script, so that a course page can hold many."""
    options |= {"font_urls": _font_urls(assets)}
    start = f'import {{ mountEmbed }} from "static/embed/embed.js"; mountEmbed(document.body, {_in_script(options)});'
    return _page([head, h.style[Markup("".join(styles()))], _modules(start)], None)


def _modules(start: str) -> h.Node:
    return [
        h.script(type="importmap")[Markup(_in_script({"imports": import_map()}))],
        h.script(type="module")[Markup(start)],
    ]


def _page(head: h.Node, body: h.Node) -> str:
    start = [
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.title["Causal Canvas"],
        h.link(rel="icon", href=f"data:image/svg+xml,{quote(ICON)}"),
        h.style[Markup(_STYLE)],
    ]
    check = h.script[Markup((STATIC / "old-browsers.js").read_text(encoding="utf-8"))]
    no_script = h.noscript["Causal Canvas needs JavaScript."]
    return str(h.html(lang="en")[h.head[start, head], h.body[no_script, body, check]])


def _panel_scripts() -> list[Path]:
    """Panel's bundle doesn't start without Bokeh's widgets and tables."""
    bokeh = [settings.bokehjs_path() / "js" / f"{name}.min.js" for name in ("bokeh", "bokeh-widgets", "bokeh-tables")]
    shims = next(DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js"))
    return [shims, *bokeh, DIST_DIR / "panel.min.js"]


def _font_urls(assets: Assets) -> dict[str, str]:
    return {file.stem: assets.add_file(file) for file in fonts()}


def _in_script(value: object) -> str:
    return json.dumps(value).replace("<", "\\u003c")
