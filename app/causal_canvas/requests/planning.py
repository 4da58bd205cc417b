"""The request for a report."""

from __future__ import annotations

from causal_canvas.requests import Download, Request
from causal_canvas.requests.formats import file_stem
from causal_core.document import Document


class DownloadReport(Request, frozen=True):
    def respond(self, document: Document) -> Download:
        from causal_canvas.report.page import report_html  # The report draws on views that import this module.

        notice = "The report is in your downloads. Open it to read it, print it or save it as a PDF."
        return Download(f"{file_stem(document)}-report.html", "text/html", report_html(document), notice)
