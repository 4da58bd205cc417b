"""Two replicas behind a real nginx, configured as docs/hosting.md says."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.support.browser import saved_study, visit
from tests.support.editing import CONFOUNDED, expect_status, retitle, title
from tests.support.server import PATIENCE_SECONDS, Server, free_port, is_listening, wait_until

HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"


@contextmanager
def nginx(folder, port, replicas):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "This test needs nginx."
    site = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(encoding="utf-8"), re.DOTALL)[1]
    ports = iter(replica.port for replica in replicas)
    site = re.sub(r":501[12]", lambda _: f":{next(ports)}", site)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    process_settings = "daemon off; master_process off; pid nginx.pid; events {}"
    (folder / "nginx.conf").write_text(f"{process_settings} http {{ access_log off; {scratch} {site} }}")
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout canvas.key -out canvas.crt"
    subprocess.run(certificate.split(), cwd=folder, check=True, capture_output=True)
    process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"], cwd=folder)
    try:
        wait_until(lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, (folder / "error.log").read_text()
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE_SECONDS)


def has_visitor(replica):
    return any(c.status == psutil.CONN_ESTABLISHED for c in psutil.Process(replica.process.pid).net_connections())


def test_a_replica_killed_in_the_middle_of_editing_loses_nothing(new_context, tmp_path):
    port = free_port()
    url = f"https://127.0.0.1:{port}/canvas/"
    page = new_context(ignore_https_errors=True).new_page()
    with Server("--public-url", url) as one, Server("--public-url", url) as two, nginx(tmp_path, port, (one, two)):
        visit(page, url.rstrip("/"), CONFOUNDED)
        retitle(page, "1")
        saved_study(page)
        wait_until(lambda: has_visitor(one) != has_visitor(two))
        serving, spare = (one, two) if has_visitor(one) else (two, one)
        psutil.Process(serving.process.pid).suspend()
        retitle(page, "2")
        expect_status(page, pending=1)
        serving.kill()
        retitle(page, "3")
        expect_status(page, connection="online", pending=0)
        assert has_visitor(spare)
        expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", "derivable")
        for earlier in ("2", "1", "Confounded"):
            page.get_by_role("button", name="Undo").first.click()
            expect(title(page)).to_have_value(earlier)

        visit(page, spare.url).get_by_role("button", name="Share", exact=True).click()
        expect(page.locator("input[data-link]").first).to_have_value(re.compile(f"^{url}#study="))
