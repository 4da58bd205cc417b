"""The editor as a Panel component."""

from __future__ import annotations

from typing import ClassVar

import param
from panel.custom import JSComponent

from causal_canvas.static_files import styles

RENDER = "renderCausalCanvas"


class EditorComponent(JSComponent):
    """Draws the page. With `socket_url` it talks to `causal-canvas serve`, and otherwise through Panel's messages."""

    font_urls = param.Dict(default={}, doc="The URL of each font, by its file's stem.")
    socket_url = param.String(default="", doc="Relative to the page.")
    share_url = param.String(default="", doc="Where links lead, when others can't use the page's own address.")
    site_url = param.String(default="", doc="A static site, where all links then lead.")

    entry_module: ClassVar[str] = "static/editor.js"
    """A page of our own has the browser load it, while Panel's scripts load. Panel's loader would take far longer."""

    _esm = f"export const render = globalThis.{RENDER};"
    _stylesheets: ClassVar[list[str]] = styles()
    # Panel would otherwise draw the editor afresh whenever one of its own properties changes.
    _render_policy = "manual"


class SiteEditor(EditorComponent):
    """The static site's editor, which runs its Python in the browser."""

    python = param.Dict(default={}, doc="The files that `static/site/python.worker.js` loads.")
    recording = param.String(default="", doc="JSON of what Python says on a first visit, to show before it starts.")

    entry_module = "static/site/site.js"
