"""Telling the formats of diagram text apart by their content."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from causal_core.formats.readers.dot import read_dot
from causal_core.formats.readers.draft import Draft
from causal_core.formats.readers.fusion import read_fusion
from causal_core.formats.readers.legacy import looks_legacy, read_legacy
from causal_core.formats.readers.lines import Chain, parse_lines, read_lines
from causal_core.formats.readers.r_script import read_r
from causal_core.formats.reading import Reading, quote
from causal_core.limits import MAX_LINKS, require_at_most

_COMMENT = r"#[^\n]*+|//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"
_QUOTED_OR_COMMENT = re.compile(rf'"(?:\\.|[^"\\\n])*+"?|{_COMMENT}')
_WRAPPER = r"(?:strict\s++)?(?P<kind>digraph|graph|p?dag|mag|pag)\b\s*+(?:[\w.]++|\"[^\"\n]*+\")?\s*+\{"
_WRAPPED = re.compile(rf"(?>\s++|{_COMMENT})*+{_WRAPPER}", re.I)
_WRAPPED_IN_STRING = re.compile(rf"""^[^"'\n]*+["']{{1,3}}\(?\s*+{_WRAPPER}""", re.I | re.M)
_FUSION = re.compile(r"^[^\S\n]*+<(NODES|EDGES)>", re.I | re.M)
_R_CALL = re.compile(r"\b(dagitty|dagify)\s*+\(")
_FIELD = re.compile(r"^[^\S\n]*+(variables|title|dataset|treatment|outcome|latent)[^\S\n]*+:", re.I | re.M)
_ARROW = re.compile(r"<-++>?|->|--++>?|[→←↔⟶⟵⟷]")
_SYMBOL = re.compile(r"\w[\d_]*")


def read_diagram_text(text: str, suffix: str = "") -> Reading | None:
    """None if the text is in no known format."""
    draft = Draft()
    bare = _QUOTED_OR_COMMENT.sub(" ", text)
    require_at_most(len(_ARROW.findall(bare)), MAX_LINKS, "arrows and arcs")  # Far sooner than a parser could say.
    if _WRAPPED.match(text):
        _read_model_code(text, draft)
    elif _FUSION.search(text):
        read_fusion(text, draft)
    elif _FIELD.search(bare) and suffix != ".r" and not _R_CALL.search(bare):
        read_lines(parse_lines(text), draft)
    elif _R_CALL.search(bare) or _WRAPPED_IN_STRING.search(text) or suffix == ".r":
        read_r(text, draft, _read_model_code, lambda string: bool(_WRAPPED.match(string)))
    elif _ARROW.search(bare):
        _read_arrows(text, bare, draft)
    elif text.strip() and looks_legacy(text):
        read_legacy(text, draft)
    else:
        return None
    return draft.finish()


def read_plain_lines(text: str) -> Reading:
    """With no guessing at the format, so that a half-typed line is never taken for another tool's."""
    draft = Draft()
    read_lines(parse_lines(text), draft)
    return draft.finish()


def is_foreign(text: str) -> bool:
    """Whether the text announces itself as another tool's, and so can't be plain lines."""
    return bool(_WRAPPED.match(text) or _FUSION.search(text) or _R_CALL.search(_QUOTED_OR_COMMENT.sub(" ", text)))


def _read_model_code(text: str, draft: Draft) -> None:
    wrapped = _WRAPPED.match(text)
    if not wrapped and not _ARROW.search(text) and text.strip() and looks_legacy(text):
        read_legacy(text, draft)
    else:
        read_dot(text, draft, graphviz=wrapped is not None and wrapped["kind"].lower() == "digraph")


def _read_arrows(text: str, bare: str, draft: Draft) -> None:
    """Arrows with no wrapper are plain lines, where a name may hold spaces, unless they show DAGitty's habits."""
    if "[" in bare or "{" in bare or "/*" in text or '" "' in text:
        _read_model_code(text, draft)
        return
    lines = parse_lines(text)
    chains = [line for line in lines if isinstance(line, Chain)]
    names = {str(t): t.line for chain in chains for group in chain.groups for t in group if t[0] not in '"“'}
    if run_on := next((name for name in names if _is_several(name.split(), names)), None):
        read_dot(text, draft, graphviz=False)
        draft.notice(names[run_on], f"{quote(run_on)} was read as several names. If it is one, put it in quotes.")
        return
    read_lines(lines, draft)
    for name in (token for chain in chains for group in chain.groups[1:-1] for token in group if token in names):
        if len(words := name.split()) == 2 and any(word in names for word in words):
            draft.notice(name.line, f"{quote(name)} was read as one name. If it is two, start a new line between them.")


def _is_several(words: list[str], names: Collection[str]) -> bool:
    """In `X <- Z -> Y X -> Y`, each word of “Y X” is a symbol or a name in its own right. Not so in “Lung cancer”."""
    uses = Counter(words)
    return len(words) > 1 and all(word in names or uses[word] > 1 or _SYMBOL.fullmatch(word) for word in uses)
