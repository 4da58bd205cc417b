"""Reading documents from files and pasted text, in any supported format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from causal_core.document import Document
from causal_core.errors import StudyError, require_type
from causal_core.formats.decoding import decoded
from causal_core.formats.reading import FoundDiagram, Reading, looks_like_json, quote, refusal
from causal_core.formats.study_file import parse_study_file
from causal_core.limits import MAX_BYTES
from causal_core.words import few

OFFLINE_EDITS = "offline_edits"
"""The field of a file that the editor saved offline. The application applies its edits, which the library can't."""
_TOO_LARGE = f"This is larger than the limit of {MAX_BYTES // 1_000_000} MB."


def load(path: str | Path, diagram: int | str | None = None) -> Document:
    """The one document in a file. Of a script's several, `diagram` picks one by its name or its number from 1.

    >>> from pathlib import Path
    >>> _ = Path("diagram.txt").write_text("dag { Age -> Stroke }", encoding="utf-16")
    >>> load("diagram.txt").diagram.variables
    ('Age', 'Stroke')
    """
    return the_only(load_all(path, diagram), path)


def the_only(documents: list[Document], path: str | Path) -> Document:
    if len(documents) > 1:
        raise StudyError(f"{path} holds {len(documents):,} studies. Choose one with --diagram and its number.")
    return documents[0]


def _finished(document: Document) -> Document:
    if OFFLINE_EDITS in document.extra:
        raise StudyError(
            "This file was saved offline, and holds edits that have yet to be applied. "
            "Open it in the editor and export it again, or run “causal-canvas convert FILE --to json”."
        )
    return document


def load_all(
    path: str | Path, diagram: int | str | None = None, finish: Callable[[Document], Document] = _finished
) -> list[Document]:
    """The documents in a file: one, or one a line if it is a `.jsonl` file. Notices are logged as warnings."""
    with naming(str(path)):
        readings = read_all(text_in(Path(path)), str(path), diagram)
        documents = [finish(reading.document) for reading in readings]
    _log((notice for reading in readings for notice in reading.notices), str(path))
    return documents


def parse(text: str, filename: str = "", diagram: int | str | None = None) -> Document:
    """The document in a study file's text or another tool's. The content decides which; `filename` breaks ties.

    >>> parse("dagify(y ~ x + z, x ~ z, exposure = 'x', outcome = 'y')").query.do
    ('x',)

    Source: Textor, van der Zander, Gilthorpe, Liśkiewicz and Ellison (2016), for DAGitty's language.
    """
    require_type(text, str, "text", "Use load for a path, and from_json for a dictionary.")
    document, notices = read(text, filename, diagram)
    _log(notices, filename or "The text")
    return _finished(document)


def read(text: str, filename: str = "", diagram: int | str | None = None) -> Reading:
    """Like `parse`, with notices of whatever was guessed or left out."""
    return _chosen(find(text, filename), diagram)


def read_all(text: str, filename: str = "", diagram: int | str | None = None) -> list[Reading]:
    """Like `read`, but a `.jsonl` file gives one reading a line, unless one is chosen."""
    if diagram is None and is_archive(filename):
        return [found.reading() for found in find(text, filename)]
    return [read(text, filename, diagram)]


def find(text: str, filename: str = "") -> list[FoundDiagram]:
    """Every diagram in the text. There is at least one."""
    text, suffix = cleaned(text), Path(filename).suffix.lower()
    if not text.strip():
        raise StudyError("There is nothing to read: the text is empty.")
    if is_archive(filename):
        lines = ((number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip())
        documents = ((number, parse_study_file(line, line=number)) for number, line in lines)
        return [FoundDiagram(document.title, number, Reading(document)) for number, document in documents]
    if looks_like_json(text) or (suffix == ".json" and text.lstrip().startswith("{")):
        return [FoundDiagram("", 1, Reading(parse_study_file(text)))]
    from causal_core.formats.readers.detect import find_diagrams  # A study file needs no parser library.

    return find_diagrams(text, suffix)


def is_archive(filename: str) -> bool:
    return Path(filename).suffix.lower() == ".jsonl"


def text_of(content: bytes) -> str:
    if len(content) > MAX_BYTES:
        raise StudyError(_TOO_LARGE)
    return decoded(content)


def _chosen(found: list[FoundDiagram], diagram: int | str | None) -> Reading:
    listing = few(f"{number}. {each.label}" for number, each in enumerate(found, start=1))
    if diagram is not None:
        named = [each for number, each in enumerate(found, start=1) if str(diagram) in (str(number), each.name)]
        if not named:
            raise StudyError(f"There is no diagram {quote(str(diagram))}. The text holds {listing}.")
        return named[0].reading()
    if len(found) == 1:
        return found[0].reading()
    others = f"There are {len(found)} diagrams: {listing}. Choose one with --diagram, or diagram= in Python."
    if isinstance(outcome := found[0].outcome, StudyError):
        raise refusal(None, f"{outcome} {others}")
    return Reading(outcome.document, (f"{others} This is the first.", *outcome.notices))


def _log(notices: Iterable[str], source: str) -> None:
    for notice in notices:
        from logging import getLogger  # Most files have no notice, and the command line must start quickly.

        getLogger("causal_core").warning("%s: %s", source, notice)


def cleaned(text: str) -> str:
    """The text within the size limit, with no byte-order mark, and with plain line ends."""
    try:
        if len(text) > MAX_BYTES or len(text.encode()) > MAX_BYTES:
            raise StudyError(_TOO_LARGE)
    except UnicodeEncodeError as error:
        raise refusal(text.count("\n", 0, error.start) + 1, "The text holds half of a character.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_in(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return text_of(file.read(MAX_BYTES + 1))
    except FileNotFoundError:
        raise StudyError("There is no such file.") from None
    except IsADirectoryError:
        raise StudyError("This is a folder, not a file.") from None
    except OSError as error:
        raise StudyError(f"The file can’t be read: {error.strerror}.") from None


@contextmanager
def naming(filename: str) -> Iterator[None]:
    """Puts the file's name before any refusal."""
    try:
        yield
    except StudyError as error:
        raise StudyError(f"{filename}: {error}") from None
