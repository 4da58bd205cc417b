"""Finding the diagrams in a text. Each format is told by its own signs, and none is a fallback."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from heapq import merge

from causal_core.errors import StudyError
from causal_core.formats.readers import strangers
from causal_core.formats.readers.codes import COMMENT, WRAPPED, WRAPPER, code_reader, read_model_code
from causal_core.formats.readers.comments import ARROW, require_clear_comments
from causal_core.formats.readers.dot import read_dot
from causal_core.formats.readers.draft import DraftDiagram
from causal_core.formats.readers.invisible import without_invisibles
from causal_core.formats.readers.legacy import looks_legacy, read_legacy
from causal_core.formats.readers.lines import ArrowChain, parse_lines, read_lines
from causal_core.formats.readers.markdown import Chunk, chunks_in, without_fences
from causal_core.formats.readers.mermaid import read_mermaid
from causal_core.formats.readers.r_script import MAKES_DIAGRAM, find_in_r
from causal_core.formats.readers.tables import table_reader
from causal_core.formats.reading import FoundDiagram, Reading, attempt, looks_like_json, quote, refusal, within_limit
from causal_core.formats.study_file import parse_study_file
from causal_core.limits import MAX_LINKS, require_at_most

_QUOTED_OR_COMMENT = re.compile(rf'"(?:\\.|[^"\\\n])*+"?|{COMMENT}')
_CODE_IN_STRING = re.compile(rf"""^[^"'\n]*+["']{{1,3}}\(?\s*+(?:{WRAPPER}|graph\s*+\[)""", re.I | re.M)
_BLOCK = re.compile(rf"^[^\S\n]*+{WRAPPER}", re.I | re.M)
_BRACE = re.compile(rf'"(?:\\[\s\S]|[^"\\])*+"|\'[^\'\n]*+\'|{COMMENT}|[{{}}]')
_ROLES = "treatments?|exposures?|outcomes?|latents?|unobserved|selection"
_FIELD = re.compile(
    rf"(?:^|;)[^\S\n]*+(variables|title|dataset|members|symbols|labels|time \d++|{_ROLES})[^\S\n]*+:", re.I | re.M
)
_ROLE_FIELD = re.compile(rf"^[^\S\n]*+({_ROLES})[^\S\n]*+:", re.I | re.M)
_MEANINGFUL = re.compile(rf"{ARROW.pattern}|{_FIELD.pattern}|\w *+\[\w[^\[\]\n]*+\](?!\()|[{{}}]", re.I | re.M)
_BLANK_STUDY = re.compile(
    r"^ *+variables:(?= *+(?:$|[\w .:=]*+[{(\[<]|graph |flowchart))|\Atitle:[^;\n]*+", re.I | re.M
)
_MERMAID_NODE = re.compile(r"\[(?<=\w\[)[^\[\]\n=]*+\]\s*+-->|-->\s*+\w++\[|-->\|")
_LEADING_COMMENTS = re.compile(rf"\A(?>\s++|{COMMENT})*+(?=\{{\s*+\"\w++\"\s*+:)")
_SYMBOL = re.compile(r"\w[\d_]*")
_DIAGRAM_LANGUAGES = {"dot", "graphviz", "gv", "mermaid", "dagitty", "dag", "gml"}
_ANY_LANGUAGE = {"", "text", "txt", "plain", "plaintext", "json", "csv", "tsv"}
_TILDE = re.compile("~++")
_TELLING = 50_000
"""So many characters show whether a text is some programming language."""
_DOCUMENTS = (".rmd", ".qmd", ".rmarkdown")


def find_diagrams(text: str, suffix: str = "") -> list[FoundDiagram]:
    """At least one, in reading order."""
    text = without_invisibles(text)
    if suffix != ".r" and (chunks := chunks_in(text)):
        knitted = suffix in _DOCUMENTS or any(chunk.header.lstrip().startswith("{") for chunk in chunks)
        if not knitted and _roles_stand_apart(text, chunks):
            return within_limit(_in_code(without_fences(text), suffix))
        if found := within_limit(_in_chunks(chunks)):
            return found
        if knitted:
            raise StudyError("No chunk of code in this document makes a diagram, as dagitty(…) or dagify(…) does.")
        text = without_fences(text)
    return within_limit(_in_code(text, suffix))


def read_typed(text: str) -> Reading:
    """Plain lines, unless the text announces itself, so that a half-typed line is never taken for another tool's."""
    if not is_foreign(text):
        draft = DraftDiagram()
        read_lines(parse_lines(without_fences(without_invisibles(text))), draft, typing=True)
        return draft.finish()
    first, *others = find_diagrams(_without_blank_study(text))
    if others:
        raise StudyError(f"This holds {len(others) + 1} diagrams. Paste it on the canvas to choose one.")
    return first.reading()


def is_foreign(text: str) -> bool:
    """Whether the text announces itself as another tool's, and so can't be plain lines."""
    text = without_fences(_without_blank_study(without_invisibles(text)))
    return bool(code_reader(text) or _BLOCK.search(text) or MAKES_DIAGRAM.search(_bare(text)))


def _without_blank_study(text: str) -> str:
    """Code gets pasted beside the lines that the Text view starts with."""
    return _BLANK_STUDY.sub(lambda match: " " * len(match[0]), text)


def _bare(text: str) -> str:
    return _QUOTED_OR_COMMENT.sub(" ", text)


def _roles_stand_apart(text: str, chunks: list[Chunk]) -> bool:
    """A line such as `latent: U` may follow the fence that holds the arrows, and must not be taken for prose."""
    within = sum(len(_ROLE_FIELD.findall(chunk.code)) for chunk in chunks if ARROW.search(chunk.code))
    return all(chunk.language in _ANY_LANGUAGE for chunk in chunks) and len(_ROLE_FIELD.findall(text)) > within


def _in_chunks(chunks: list[Chunk]) -> Iterator[FoundDiagram]:
    """The R chunks that are run make one script. Any other chunk stands alone."""
    in_r = [c for c in chunks if c.language == "r" or (c.language in _ANY_LANGUAGE and _is_r(c.code, _bare(c.code)))]
    script = find_in_r((chunk.in_place for chunk in in_r if chunk.is_run), in_chunks=True)
    lines_in_r = {chunk.line for chunk in in_r}
    yield from merge(script, _in_other_chunks(c for c in chunks if c.line not in lines_in_r), key=lambda f: f.line)
    yield from find_in_r((chunk.in_place for chunk in in_r if not chunk.is_run), in_chunks=True)


def _in_other_chunks(chunks: Iterable[Chunk]) -> Iterator[FoundDiagram]:
    for chunk in chunks:
        if chunk.language == "json" and '"nodes"' in chunk.code:
            yield attempt("", chunk.line + 1, partial(_read_json, chunk.in_place))
        elif chunk.language in _DIAGRAM_LANGUAGES | _ANY_LANGUAGE and _holds_diagram(chunk):
            try:
                yield from _in_code(chunk.in_place, "", chunk.line + 1)
            except StudyError as error:
                yield FoundDiagram("", chunk.line + 1, error)


def _holds_diagram(chunk: Chunk) -> bool:
    return bool(code_reader(chunk.code) or ARROW.search(_bare(chunk.code)) or table_reader(chunk.code))


def _is_r(text: str, bare: str) -> bool:
    return bool(MAKES_DIAGRAM.search(bare) or re.search(strangers.R_CODE, bare) or _CODE_IN_STRING.search(text))


def _read_json(text: str) -> Reading:
    return Reading(parse_study_file(text))


def _in_code(text: str, suffix: str, line: int = 1) -> Iterator[FoundDiagram]:
    if looks_like_json(_LEADING_COMMENTS.sub("", text)):
        yield attempt("", line, partial(_read_json, text))
        return
    bare = _bare(text)
    plainly_r = suffix == ".r" or ("(" in bare and MAKES_DIAGRAM.search(bare))
    reader = code_reader(text)
    has_fields = not (reader or plainly_r) and ":" in bare and bool(_FIELD.search(bare))
    if not reader and not has_fields:
        if not plainly_r:
            strangers.refuse_other_code(text[:_TELLING])
        if plainly_r or _is_r(text[:_TELLING], bare[:_TELLING]):
            _require_few(_TILDE, bare)
            yield from _in_script(text)
            return
    _require_few(ARROW, bare)
    if reader in (None, read_model_code) and "{" in text and (blocks := _blocks(text)):
        yield from blocks
    else:
        yield _found("", line, partial(reader, text) if reader else _unannounced(text, bare, has_fields))


def _require_few(links: re.Pattern[str], bare: str) -> None:
    """Far sooner than a parser could say."""
    require_at_most(len(links.findall(bare)), MAX_LINKS, "arrows and arcs")


def _in_script(text: str) -> list[FoundDiagram]:
    if found := within_limit(find_in_r([text])):
        return found
    raise StudyError("This R script has no call to dagitty or dagify, or any other diagram that can be read.")


def _unannounced(text: str, bare: str, has_fields: bool) -> Callable[[DraftDiagram], None]:
    if has_fields:
        return partial(read_lines, parse_lines(text))
    if table := table_reader(text):
        return table
    if _MERMAID_NODE.search(bare):
        return partial(read_mermaid, text)
    if ARROW.search(bare):
        return partial(_read_arrows, text, bare)
    if text.strip(" \t\n01") and looks_legacy(text):
        return partial(read_legacy, text)
    require_clear_comments(text if ARROW.search(text) else "", r'"[^"\n]*+"')
    raise strangers.unknown(text)


def _found(name: str, line: int, read: Callable[[DraftDiagram], None]) -> FoundDiagram:
    def reading() -> Reading:
        read(draft := DraftDiagram())
        return draft.finish()

    return attempt(name, line, reading)


def _blocks(text: str) -> list[FoundDiagram]:
    """Each `dag { … }` among other text, which may be a link or a caption but nothing that could belong to it."""
    spans: list[tuple[re.Match[str], int]] = []
    text = _without_blank_study(text)
    first = WRAPPED.match(text)
    while block := (first if first and not spans else _BLOCK.search(text, spans[-1][1] if spans else 0)):
        spans.append((block, _end_of_block(text, block.end())))
    gaps = zip([0, *(end for _, end in spans)], [*(block.start() for block, _ in spans), len(text)], strict=True)
    for start, end in gaps if spans else ():
        around = re.sub(rf"(?m)^\s*+\[\d++\]:.*|{COMMENT}", lambda m: re.sub(".", " ", m[0]), text[start:end])
        if stray := _MEANINGFUL.search(around):
            cause = "This stands outside the diagram’s braces, and may change the answer. Move it inside, or remove it."
            raise refusal(text.count("\n", 0, start + stray.end()) + 1, cause)
    return within_limit(_block(text, block, end) for block, end in spans)


def _block(text: str, block: re.Match[str], end: int) -> FoundDiagram:
    code = "\n" * text.count("\n", 0, block.start()) + text[block.start() : end]
    line = text.count("\n", 0, block.start("kind")) + 1
    return _found((block["name"] or "").strip("\"'"), line, partial(read_model_code, code))


def _end_of_block(text: str, start: int) -> int:
    depth = 1
    for match in _BRACE.finditer(text, start):
        depth += (match[0] == "{") - (match[0] == "}")
        if not depth:
            return match.end()
    return len(text)


def _read_arrows(text: str, bare: str, draft: DraftDiagram) -> None:
    """Arrows with no wrapper are plain lines, where a name may hold spaces, unless they show DAGitty's habits."""
    if "[" in bare or "{" in bare or "/*" in text or '" "' in text:
        read_model_code(text, draft)
        return
    lines = parse_lines(text)
    chains = [line for line in lines if isinstance(line, ArrowChain) and line.links]
    names = {str(t) for chain in chains for group in chain.groups for t in group if t[0] not in '"“'}
    inner = [token for chain in chains for group in chain.groups[1:-1] for token in group if token in names]
    if run_on := next((name for name in inner if _is_several(name.split(), names)), None):
        read_dot(text, draft, graphviz=False)
        draft.notice(run_on.line, f"{quote(run_on)} was read as several names. If it is one, put it in quotes.")
        return
    read_lines(lines, draft)
    for name in inner:
        if len(words := name.split()) == 2 and any(word in names for word in words):
            draft.notice(name.line, f"{quote(name)} was read as one name. If it is two, start a new line between them.")


def _is_several(words: list[str], names: Collection[str]) -> bool:
    """In `X <- Z -> Y X -> Y`, each word of “Y X” is a symbol or a name in its own right. Not so in “Lung cancer”."""
    uses = Counter(words)
    return len(words) > 1 and all(word in names or uses[word] > 1 or _SYMBOL.fullmatch(word) for word in uses)
