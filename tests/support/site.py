"""The static site, built once, and a plain web server for it on loopback."""

import atexit
import shutil
import tempfile
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from causal_canvas.site.build import build
from causal_canvas.site.gallery import topic_in

OWN_STUDY = "Week 2 <confounding>"
KEPT_FOR_OFFLINE = "navigator.serviceWorker.controller !== null"


@cache
def built_site():
    """With one study of a lecturer's own."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    (studies := folder / "Our course").mkdir()
    (studies / "week 2.txt").write_text(f'title: "{OWN_STUDY}"\nCoffee -> Sleep\ntreatment: Coffee\noutcome: Sleep')
    build(folder / "site", [topic_in(studies)])
    return folder / "site"


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        return self.server.host.media_types.get(Path(path).suffix, "application/octet-stream")

    def translate_path(self, path):
        return super().translate_path(
            path.removeprefix(StaticHost.PATH[:-1]) if path.startswith(StaticHost.PATH) else "/none"
        )

    def do_GET(self):
        host = self.server.host
        host.requests.append(self.path)
        name = self.path.removeprefix(StaticHost.PATH) or "index.html"
        if name not in host.replaced:
            return super().do_GET()
        if host.replaced[name] is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(name))
        self.end_headers()
        return self.wfile.write(host.replaced[name].encode())

    def log_message(self, *_):
        pass


class StaticHost:
    """Serves the site under a path. `replaced` gives a file other text, or with None takes it away."""

    PATH = "/some/course/"

    def __init__(self, folder=None):
        self.folder = folder or built_site()
        self.requests, self.replaced = [], {}
        # As on an old server, which knows neither WebAssembly nor .mjs.
        self.media_types = {".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=self.folder))
        self._server.host = self
        self._server.handle_error = lambda *_: None  # A page that closes drops its downloads.
        self.url = f"http://127.0.0.1:{self._server.server_port}{self.PATH}"

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def path_of(self, name):
        return next(self.folder.glob(f"static/*/{name}")).relative_to(self.folder).as_posix()
