"""Reading a table from a file, a data frame or a mapping of columns."""

from __future__ import annotations

import io
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from causal_core.errors import StudyError
from causal_core.formats.decoding import decoded
from causal_core.limits import MAX_FILE_BYTES
from causal_core.rows.cells import ColumnReader, decimal_mark, tidied
from causal_core.rows.delimited import read_delimited
from causal_core.rows.layout import HEAD, Reading, Record, named_in, tabulate
from causal_core.rows.table import MAX_WORKBOOK_BYTES, Column, Rows, RowsError, require_small
from causal_core.words import listed

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MAX_UNPACKED_BYTES = 250_000_000


def as_rows(table: Any, name: str, names: Collection[str] = ()) -> Rows:
    """`name` is what messages call a table that isn't a file. `names` are the columns to expect."""
    if isinstance(table, Rows):
        return table
    if isinstance(table, str | PathLike):
        return read_rows(Path(table).name, content_of(Path(table)), names)
    keys = table.keys() if hasattr(table, "keys") else getattr(table, "columns", None)
    if keys is None:
        raise RowsError(f"{name} must be a path, a data frame or a mapping of columns, not {type(table).__name__}.")
    columns = tuple(_column(name, tidied(str(key)), table[key]) for key in keys)
    lengths = {len(column.numbers) for column in columns}
    if len(lengths) != 1 or 0 in lengths:
        raise RowsError(f"{name} has no rows." if len(lengths) < 2 else f"The columns of {name} differ in length.")
    require_small(length := lengths.pop(), len(columns))
    return Rows(name, columns, np.arange(1, length + 1, dtype=np.int32))


def content_of(path: Path) -> bytes:
    try:
        require_small_file(path.name, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise RowsError(f"Can’t read {path}: {error.strerror}.") from None


def require_small_file(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        advice = "Save it as CSV." if limit < MAX_FILE_BYTES else "Leave out the columns that the study doesn’t use."
        raise RowsError(f"{name} is {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB. {advice}")


def read_rows(name: str, content: bytes, names: Collection[str] = ()) -> Rows:
    steps = reading(name, content, names)
    del content  # A large file isn't held twice.
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value  # type: ignore[no-any-return]


def reading(name: str, content: bytes, names: Collection[str] = ()) -> Reading:
    """CSV, TSV or a workbook, told apart by their content."""
    require_small_file(name, len(content))
    if content.startswith(_WORKBOOKS):
        return _read_workbook(name, content, names)
    try:
        return read_delimited(name, decoded(content) if content else "", names)
    except RowsError:
        raise
    except StudyError as error:
        raise RowsError(f"{name}: {error}") from None


def _column(table: str, name: str, values: Any) -> Column:
    array = np.asarray(values)
    if array.ndim != 1:
        raise RowsError(f"The column “{name}” of {table} must be one list of values.")
    if array.dtype.kind in "biuf" and not np.isinf(array).any():
        return Column(name, array.astype(np.float64))
    cells = [_text(value) for value in (values if isinstance(values, list | tuple) else array)]
    mark = decimal_mark(cells[:HEAD])
    reader = ColumnReader(name, mark or ".", assumed=mark is None)
    if cells:
        reader.add(cells)
    return reader.column()


def _text(value: object) -> str:
    """A number gets an exponent, so that it is never mistaken for one with a thousands mark."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() else f"{value:.16e}"
    return "" if value is None else str(value)


def _read_workbook(name: str, content: bytes, names: Collection[str]) -> Reading:
    from zipfile import BadZipFile, ZipFile

    from python_calamine import CalamineError, CalamineWorkbook

    require_small_file(name, len(content), MAX_WORKBOOK_BYTES)
    try:
        if content.startswith(b"PK"):
            unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
            require_small_file(f"Unpacked, {name}", unpacked, _MAX_UNPACKED_BYTES - 1)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        every = (book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names)
        sheets = [sheet for sheet in every if sheet.height > 1]
    except (CalamineError, BadZipFile):
        raise RowsError(f"{name} can’t be read as a workbook. If it has a password, save a copy without.") from None
    if not sheets:
        raise RowsError(f"{name} is empty.")

    def records(sheet: Any, limit: int | None = None) -> Iterator[Record]:
        require_small(sheet.total_height, sheet.total_width)
        return ([*map(_text, row)] for row in sheet.to_python(skip_empty_area=False, nrows=limit))

    def fit(sheet: Any) -> int:
        return max(named_in(record, names) for record in records(sheet, 20))

    best = max(map(fit, sheets))
    fitting = [sheet for sheet in sheets if fit(sheet) == best]
    if best and len(fitting) > 1:
        which = listed(f"“{sheet.name}”" for sheet in fitting)
        raise RowsError(f"In {name}, the sheets {which} all fit. Save the one that you mean as a file of its own.")
    sheet = max(fitting, key=lambda sheet: sheet.height)
    rows = yield from tabulate(name, records(sheet), names, ".")
    notes = (f"The rows are those of the sheet “{sheet.name}”.",) * (len(sheets) > 1)
    return Rows(name, rows.columns, rows.lines, (*notes, *rows.notes))
