"""Reading documents from files and pasted text, in any supported format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.reading import Reading, refusal
from causal_core.formats.study_file import parse_study_file
from causal_core.limits import MAX_BYTES

_TOO_LARGE = f"This is larger than the limit of {MAX_BYTES // 1_000_000} MB."
_FENCE = re.compile(r"^```.*", re.M)  # Code that is copied from a chat or a README has one on either side.
_JSON_START = re.compile(r'\s*(\[|\{\s*("[^"]*"|\'[^\']*\'|\w+)\s*:|\{\s*\}?\s*\Z)')


def load(path: str | Path) -> Document:
    """The one document in a file."""
    documents = load_all(path)
    if len(documents) > 1:
        raise StudyError(f"{path} holds {len(documents):,} studies, and only one can be used here.")
    return documents[0]


def load_all(path: str | Path) -> list[Document]:
    """The documents in a file: one, or one a line if it is a `.jsonl` file. Notices are logged as warnings."""
    with _naming(str(path)):
        readings = read_all(_text_of(Path(path)), str(path))
    for notice in (notice for reading in readings for notice in reading.notices):
        from logging import getLogger  # Most files have no notice, and the command line must start quickly.

        getLogger("causal_core").warning("%s: %s", path, notice)
    return [reading.document for reading in readings]


def parse(text: str, filename: str = "") -> Document:
    """The document in a study file's text or another tool's. The content decides which; `filename` breaks ties."""
    return read(text, filename).document


def read(text: str, filename: str = "") -> Reading:
    """Like `parse`, with notices of whatever was guessed or left out."""
    text, suffix = cleaned(text), Path(filename).suffix.lower()
    if not text.strip():
        raise StudyError("There is nothing to read: the text is empty.")
    if _JSON_START.match(text) or (suffix == ".json" and text.lstrip().startswith("{")):
        return Reading(parse_study_file(text))
    from causal_core.formats.readers.detect import read_diagram_text  # A study file needs no parser library.

    return read_diagram_text(text, suffix) or _refuse_unknown(text, suffix)


def read_all(text: str, filename: str = "") -> list[Reading]:
    """Like `read`, but a `.jsonl` file gives one reading a line."""
    if Path(filename).suffix.lower() != ".jsonl" or not cleaned(text).strip():
        return [read(text, filename)]
    lines = enumerate(cleaned(text).split("\n"), start=1)
    return [Reading(parse_study_file(line, line=number)) for number, line in lines if line.strip()]


def cleaned(text: str) -> str:
    """The text within the size limit, with no byte-order mark or code fence, and with plain line ends."""
    try:
        if len(text) > MAX_BYTES or len(text.encode()) > MAX_BYTES:
            raise StudyError(_TOO_LARGE)
    except UnicodeEncodeError as error:
        raise refusal(text.count("\n", 0, error.start) + 1, "The text holds half of a character.") from None
    return _FENCE.sub("", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _refuse_unknown(text: str, suffix: str) -> Reading:
    if suffix == ".json":
        return Reading(parse_study_file(text))  # It says where the JSON goes wrong.
    raise StudyError(
        "This isn’t a diagram in a known format. Use a study file, DAGitty code, an R call to dagitty or dagify, "
        "Graphviz DOT, Causal Fusion text, or lines such as “Smoking -> Tar -> Cancer”."
    )


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise StudyError("There is no such file.") from None
    except IsADirectoryError:
        raise StudyError("This is a folder, not a file.") from None
    except OSError as error:
        raise StudyError(f"The file can’t be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise StudyError(_TOO_LARGE)
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise StudyError(f"Line {line} isn’t UTF-8 text. Save the file as plain text, encoded as UTF-8.") from None


@contextmanager
def _naming(filename: str) -> Iterator[None]:
    try:
        yield
    except StudyError as error:
        raise StudyError(f"{filename}: {error}") from None
