"""Tables from delimited text and spreadsheets, where the header has to be found."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from textspar.data.columns import TEXTS, Columns
from textspar.data.table import MAX_CHARACTERS, Table, check_size, is_blank, take
from textspar.errors import InputError

Line = tuple[int, Sequence[Any]]  # A line's number in the file, and its cells.

_HEADER_LINES = 30
_NO_SEPARATOR = "\0"  # For one-column files. Text that contains it is refused as binary.
_PLAIN_OR_QUOTED = re.compile(r'[^"]*+|"(?:[^"]++|"")*+"')


def find_header(lines: Iterable[Line], columns: Columns) -> tuple[int, Line]:
    """The line near the top that looks most like a header, and its score, which is 0 if none does."""
    best: tuple[int, Line] = (0, (0, ()))
    widest = 0
    for number, cells in islice(lines, _HEADER_LINES):
        names = [str(cell) for cell in cells if str(cell).strip()]
        score = columns.recognise(names)
        # Under a line as wide as itself, one familiar word is more likely data than a header.
        plausible = score == 3 or len(names) > widest or (widest == 1 and score == 2)
        under_title = number == best[1][0] + 1 and widest == 1 and len(names) > 1
        if plausible and (score > best[0] or (score == best[0] > 0 and under_title)):
            best = score, (number, cells)
        widest = max(widest, len(names))
    return best


def table_under(header: Line, lines: Iterable[Line]) -> Table:
    start, heading = header[0], list(header[1])
    while is_blank(heading[-1:]):
        heading.pop()
    width = len(heading)
    body = take(line for line in lines if not is_blank(line[1]))
    check_size(rows=len(body), columns=width)
    rows, short, notes = [], [], []
    for number, cells in body:
        if number <= start or (width > 1 and cells == header[1]):  # Joined files repeat their header.
            continue
        if not is_blank(cells[width:]):
            raise InputError(
                f"line {number} has more cells than the header has names ({width}). "
                "Name every column, and put double quotes around texts that contain the separator."
            )
        if len(cells) < width:
            short.append(number)
        rows.append((*cells[:width], *[None] * (width - len(cells))))
    if short:
        notes.append(
            f"{len(short)} line(s) have fewer cells than the header, first line {short[0]}. "
            "The missing cells were read as empty."
        )
    return Table([str(cell).strip() for cell in heading], rows, notes)


def read_delimited(text: str, columns: Columns, *, may_be_prose: bool) -> Table | None:
    """The table in the text, or None if no separator gives it a header."""
    top = list(islice(_lines(text[:200_000]), _HEADER_LINES))
    declared = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    headers = {
        separator: find_header(((number, _split(line, separator)) for number, line in top), columns)
        for separator in [_NO_SEPARATOR, *(declared[1] if declared else ",\t;|")]
    }
    separator = max(headers, key=lambda each: (headers[each][0], len(headers[each][1][1])))
    score, (start, cells) = headers[separator]
    if not score or (len(cells) == 1 and (may_be_prose or score < 2)):
        return None
    widths = [len(_split(line, separator)) for number, line in top if number > start]
    if may_be_prose and score < 3 and 2 * widths.count(len(cells)) <= len(widths):
        return None
    heading = dict(top)[start]
    padded = heading.count(separator + " ") == heading.count(separator) > 0
    literal = separator == "\t" and _quotes_are_text(text, start, len(cells))
    quoting = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    lines = _parse(text, start, delimiter=separator, skipinitialspace=padded, quoting=quoting)
    table = table_under((start, cells), lines)
    if len(cells) == 1 and top[0][0] < start and not declared:
        table.notes.append(f"line {start} was taken as the header, and the lines above it were skipped.")
    return table


def read_lines(text: str) -> Table:
    table = Table(["text"], take((line,) for _, line in _lines(text)))
    if all("\t" in line or line.startswith("__label__") for (line,) in table.rows):
        table.notes.append("each whole line was read as one text. If it has columns, add a header line.")
    elif table.rows[0][0].strip().casefold() in TEXTS:
        table.notes.append("the first line was read as a text. If it is a header, end the name in .csv.")
    return table


def _lines(text: str) -> Iterator[tuple[int, str]]:
    # Not str.splitlines, which also splits at characters that texts contain, such as U+2028.
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    return ((number, line.rstrip("\n")) for number, line in numbered if line.strip())


def _split(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return []


def _quotes_are_text(text: str, start: int, width: int) -> bool:
    """Whether each line is a whole row and some quote mark is not CSV quoting, as in GLUE's files."""
    stray = False
    for number, line in _lines(text):
        if number >= start:
            cells = line.split("\t")
            if len(cells) < width or "".join(cells[width:]):
                return False
            stray = stray or ('"' in line and not all(map(_PLAIN_OR_QUOTED.fullmatch, cells)))
    return stray


def _parse(text: str, start: int, **dialect: Any) -> Iterator[Line]:
    lines = islice(io.StringIO(text, newline=""), start - 1, None)
    reader = csv.reader(lines, strict=True, **dialect)
    previous_limit = csv.field_size_limit(MAX_CHARACTERS)
    number = start
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num
    except csv.Error as error:
        too_long = f"a cell over the limit of {MAX_CHARACTERS:,} characters, or " * ("limit" in str(error))
        raise InputError(
            f"the row at line {number} has {too_long}an unclosed or misplaced quote mark. "
            'Put double quotes around such a text, and write each " inside it as "".'
        ) from error
    finally:
        csv.field_size_limit(previous_limit)
