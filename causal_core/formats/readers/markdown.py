"""The fenced code of Markdown, R Markdown and Quarto, apart from the prose around it."""

from __future__ import annotations

import re
from typing import NamedTuple

from causal_core.limits import require_at_most

# Unlike CommonMark, knitr takes a chunk at any indentation, and inside HTML.
_FENCE = re.compile(r"^(?P<margin>[^\S\n]*+(?:>[^\S\n]*+)*+)(?P<fence>`{3,}+|~{3,}+)(?P<header>[^`\n]*+)$", re.M)
_NOT_RUN = re.compile(r"\beval\s*+[=:]\s*+F(ALSE)?\b", re.I)
_MAX_CHUNKS = 2_000


class Chunk(NamedTuple):
    header: str
    line: int
    code: str

    @property
    def language(self) -> str:
        return "".join(re.findall(r"[a-z]++", self.header.lower().replace("webr-", ""))[:1])

    @property
    def is_run(self) -> bool:
        options = (line for line in self.code.split("\n") if line.lstrip().startswith("#|"))
        return not any(map(_NOT_RUN.search, (self.header, *options)))

    @property
    def in_place(self) -> str:
        """Padded, so that the lines in messages are the document's."""
        return "\n" * self.line + self.code


def chunks_in(text: str) -> list[Chunk]:
    chunks: list[Chunk] = []
    opening, line, counted = None, 1, 0
    for fence in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        closes = opening and fence["fence"].startswith(opening["fence"])
        if opening and closes:
            chunks.append(_chunk(opening, line, text[opening.end() + 1 : fence.start()]))
            require_at_most(len(chunks), _MAX_CHUNKS, "chunks of code")
        if closes and not fence["header"].strip():
            opening = None
        elif closes or not opening:
            opening, line, counted = fence, line + text.count("\n", counted, fence.start()), fence.start()
    return [*chunks, _chunk(opening, line, text[opening.end() + 1 :])] if opening else chunks


def without_fences(text: str) -> str:
    return _FENCE.sub("", text)


def _chunk(opening: re.Match[str], line: int, code: str) -> Chunk:
    quoted = ">" in opening["margin"]
    return Chunk(opening["header"], line, re.sub(r"(?m)^[^\S\n]*+>++", "", code) if quoted else code)
