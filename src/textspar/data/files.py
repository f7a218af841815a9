"""Tables from files. The content decides the format, since extensions are often wrong."""

import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from textspar.data.columns import Columns, listing
from textspar.data.grids import find_header, read_delimited, read_lines, table_under
from textspar.data.objects import table_of
from textspar.data.table import MAX_BYTES, Table, check_size, take
from textspar.errors import InputError, describe, import_extra

_FORMATS = "CSV, TSV, JSON, JSON Lines, Parquet, Excel or plain text"
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{"])')
_BETWEEN_VALUES = re.compile(r"[\s\ufeff]*")
_HEADER_ADVICE = "Add a header such as text,label, or name the text's column with --text-column."


def read_file(path: Path, columns: Columns) -> Table:
    content = _read_bytes(path)
    if content.startswith((b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        try:
            return _read_parquet(content) if content.startswith(b"PAR1") else _read_excel(content, columns)
        except InputError:
            raise
        except Exception as error:  # Each library has its own errors for damaged files.
            raise InputError(f"it is damaged, or is not {_FORMATS} ({describe(error)}).") from error
    text, notes = _decode(content)
    table = _read_text(text, Path(path.name.lower().removesuffix(".gz")).suffix, columns)
    table.notes += notes
    return table


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"it is a folder. Name one file: {_FORMATS}.")
        check_size(size=path.stat().st_size)
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
            content = stream.read(MAX_BYTES + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("the gzip file is cut short or damaged. Copy or download it again.") from error
    except OSError as error:
        raise InputError(f"cannot open {str(path)!r}: {error.strerror}.") from error
    check_size(size=len(content))
    return content


def _decode(content: bytes) -> tuple[str, list[str]]:
    from charset_normalizer import from_bytes

    # Judged on one character, so that only validity counts. Judged on the text, UTF-8 with look-alikes or
    # invisible characters passes for cp1252, and short cp1252 for other code pages.
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=1000,
        language_threshold=2,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(
            f"it is binary, has NUL characters or is in an unknown encoding. Save it as {_FORMATS}, in UTF-8."
        )
    note = "it is not UTF-8 and was read as Windows-1252. If letters look wrong, save it as UTF-8."
    return str(match).lstrip("\ufeff"), [note] if match.encoding == "cp1252" else []


def _read_text(text: str, suffix: str, columns: Columns) -> Table:
    if not text.replace("\ufeff", "").strip():
        raise InputError("the file is empty.")
    if _JSON_START.match(text):
        return _read_json(text, columns)
    prose = suffix in (".txt", ".text", "") and not columns.text
    if table := read_delimited(text, columns, may_be_prose=prose):
        return table
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _read_json(text, columns)
    if prose:
        return read_lines(text)
    first_line = re.split(r"[\r\n]", text.lstrip()[:1000])[0]
    cells = listing(re.split(r"[,;|\t]", first_line))
    raise InputError(
        f"no header names a text column. The first line has {cells}. {_HEADER_ADVICE} "
        "For one text a line, end the file's name in .txt."
    )


def _read_json(text: str, columns: Columns) -> Table:
    values = take(_json_values(text))
    whole = values[0]
    if len(values) == 1 and isinstance(whole, list):
        return table_of(whole)
    if len(values) == 1 and isinstance(whole, dict):
        tables = [key for key, value in whole.items() if isinstance(value, list) and _holds_records(value)]
        if tables and columns.recognise(list(whole)) < 2:
            if len(tables) > 1:
                raise InputError(f"it holds several tables: {listing(tables)}. Give each its own file.")
            return table_of(whole[tables[0]])
        if all(map(_is_column, whole.values())):
            return table_of(whole)
    return table_of(values)


def _is_column(value: object) -> bool:
    # pandas writes a column as an object keyed by row number.
    return isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdigit, value)))


def _holds_records(items: list[Any]) -> bool:
    return any(isinstance(item, dict) for item in items)


def _json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_unique_keys)
    position = 0
    try:
        while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
            value, position = decoder.raw_decode(text, gap.end())
            yield value
    except RecursionError as error:
        raise InputError("its JSON is nested too deeply. Use one flat object for each row.") from error
    except ValueError as error:
        raise InputError(f"it is not valid JSON: {error}.") from error


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError(f"an object repeats a key among {listing([key for key, _ in pairs])}")
    return record


def _read_parquet(content: bytes) -> Table:
    file = import_extra("pyarrow.parquet", "parquet", "Reading Parquet").ParquetFile(io.BytesIO(content))
    about = file.metadata
    size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
    check_size(rows=about.num_rows, columns=about.num_columns, size=size)
    return table_of(file.read())


def _read_excel(content: bytes, columns: Columns) -> Table:
    calamine = import_extra("python_calamine", "excel", "Reading Excel")
    if content.startswith(b"PK"):
        check_size(size=sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    found = []
    first_row: list[str] = []
    for about in book.sheets_metadata:
        if about.visible == calamine.SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            check_size(rows=sheet.height, columns=sheet.width)
            lines = list(enumerate(sheet.to_python(), (sheet.start or [0])[0] + 1))
            first_row = first_row or [str(cell) for _, cells in lines[:1] for cell in cells]
            score, header = find_header(lines, columns)
            if score:
                found.append((score, about.name, header, lines))
    if not found:
        raise InputError(f"no header names a text column. The first row has {listing(first_row)}. {_HEADER_ADVICE}")
    _, name, header, lines = max(found, key=lambda each: each[0])
    table = table_under(header, lines)
    if len(found) > 1:
        table.notes.append(f"of the sheets {listing([each[1] for each in found])}, only {name!r} was read.")
    return table
