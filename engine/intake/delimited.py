"""CSV and its kin. Arrow reads regular blocks; a block with an odd line is read line by line."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from engine.intake import limits
from engine.intake.roles import count_roles
from engine.intake.sheet import (
    TITLE_ROWS,
    Batch,
    Header,
    Row,
    Sheet,
    batch_of,
    find_header,
    first_rows,
    head_of,
)
from engine.intake.unpack import Member

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
HEAD_CHARACTERS = 2**18
BLOCK_CHARACTERS = 2**23
MOST_LINES_IN_A_ROW = 100


def delimited_sheet(member: Member, encoding: str) -> Sheet:
    with member.open() as stream, io.TextIOWrapper(stream.unpacked, encoding) as text:
        start = _read_block(text, HEAD_CHARACTERS, member.name)
    heads = {
        separator: first_rows(_rows(start, io.StringIO(), separator, first_line=1))
        for separator in SEPARATORS
    }
    separator = max(heads, key=lambda candidate: _fit(heads[candidate], candidate))
    header = find_header(heads[separator], member.name)
    return Sheet(
        member.name,
        f"{encoding} text with {SEPARATORS[separator]}",
        header.present,
        head_of(heads[separator], header),
        partial(_batches, member, encoding, separator, header),
        header.notes,
    )


def _fit(head: Sequence[Row], separator: str) -> tuple[bool, float]:
    """Whether a separator reveals a header, and how many rows it splits alike."""
    widths = Counter(len(cells) for _, cells in head if len(cells) > 1)
    alike = max(widths.values(), default=0)
    if separator == " ":  # Names and times hold spaces too, so they come last.
        return False, alike / 4
    return any(count_roles(cells) >= 2 for _, cells in head[:TITLE_ROWS]), alike


def _batches(member: Member, encoding: str, separator: str, header: Header) -> Iterator[Batch]:
    with member.open() as stream, io.TextIOWrapper(stream.unpacked, encoding) as text:
        line = header.first_data_line
        for _ in range(line - 1):
            text.readline()
        while block := _read_block(text, BLOCK_CHARACTERS, member.name):
            share_done = stream.share_done()
            cells = _regular_cells(block, separator, header.columns)
            if cells is not None:
                yield Batch(cells.set_axis(range(line, line + len(cells))), (), share_done)
                line += len(cells)
            else:
                *rows, (line, _) = _rows(block, text, separator, line)
                yield batch_of(rows, header.columns, share_done)


def _read_block(text: IO[str], characters: int, name: str) -> str:
    """About this many characters, ending with a whole line."""
    block = text.read(characters)
    rest_of_line = text.readline(limits.LINE_LENGTH.most + 1)
    limits.LINE_LENGTH.check(len(rest_of_line), name)
    block += rest_of_line
    return block if not block or block.endswith("\n") else block + "\n"


def _regular_cells(block: str, separator: str, columns: Sequence[str]) -> pd.DataFrame | None:
    """The cells, if every line is one row of the right width."""
    last_line = block[block.rfind("\n", 0, -1) + 1 :]
    has_quotes = '"' in block
    if has_quotes and (last_line.count('"') % 2 or f'{separator} "' in block):
        return None
    content = block.encode()
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(content),
            arrow_csv.ReadOptions(column_names=columns, use_threads=False, block_size=len(content)),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(columns, pa.large_string()),
                check_utf8=False,
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if has_quotes and table.num_rows != block.count("\n"):
        return None
    return table.to_pandas()


def _rows(block: str, more: IO[str], separator: str, first_line: int) -> Iterator[Row]:
    """The block's rows, then an empty one on the next line. A quoted cell may run into `more`."""
    lines = block.split("\n")[:-1]

    def lines_from(start: int) -> Iterator[str]:
        for at in count(start):
            if at == len(lines) and (extra := more.readline(limits.LINE_LENGTH.most)):
                lines.append(extra.rstrip("\n"))
            if at == len(lines) or at - start == MOST_LINES_IN_A_ROW:
                raise csv.Error("a quote is never closed")
            yield lines[at] + "\n"

    at = 0
    while at < len(lines):
        cells, span = _split(lines[at], separator), 1
        if '"' in lines[at]:
            cells, span = _quoted_row(lines_from(at), separator) or (cells, span)
        yield first_line + at, cells
        at += span
    yield first_line + at, []


def _split(line: str, separator: str) -> list[str]:
    return line.split(None if separator == " " else separator)


def _quoted_row(lines: Iterator[str], separator: str) -> tuple[list[str], int] | None:
    """The next row and its number of lines, or None where a stray quote would swallow rows."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    swallows = any("\n" in cell and cell.count(separator) >= len(cells) - 1 for cell in cells)
    return None if swallows else (cells, reader.line_num)
