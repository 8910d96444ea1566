"""Workbooks, Parquet and JSON, as tables of text."""

import io
import json
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from python_calamine import CalamineWorkbook

from engine.errors import InputError
from engine.intake import limits
from engine.intake.roles import count_roles
from engine.intake.sheet import (
    BATCH_ROWS,
    HEAD_ROWS,
    TITLE_ROWS,
    Batch,
    Row,
    Sheet,
    batch_of,
    column_names,
    find_header,
    first_rows,
    head_of,
    in_batches,
)
from engine.intake.unpack import ZIP_START, Member

JSON_BLOCK_BYTES = 2**20
WKB_POINT, WKB_POINT_START = struct.Struct("<5xdd"), b"\x01\x01\x00\x00\x00"

Record = tuple[int, dict[str, str] | None]
"""A line or record number and its fields; None for one that is no JSON object."""


def workbook_sheet(member: Member) -> Sheet:
    """The sheet whose header names the most columns."""
    content = _whole(member)
    if content.startswith(ZIP_START):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        limits.DOCUMENT_BYTES.check(sum(part.file_size for part in parts), member.name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    def rows(title: str) -> Iterator[Row]:
        for line, cells in enumerate(book.get_sheet_by_name(title).iter_rows(), start=1):
            yield line, [_text(cell) for cell in cells]

    def roles(title: str) -> int:
        return max((count_roles(cells) for _, cells in heads[title][:TITLE_ROWS]), default=-1)

    def batches() -> Iterator[Batch]:
        below = (row for row in rows(title) if row[0] >= header.first_data_line)
        return in_batches(below, header.columns, book.get_sheet_by_name(title).height)

    heads = {title: first_rows(rows(title)) for title in book.sheet_names}
    title = max(heads, key=roles)
    header = find_header(heads[title], member.name)
    unread = [
        f"The sheet {other} was not read." for other in heads if other != title and heads[other]
    ]
    head = head_of(heads[title], header)
    notes = (*header.notes, *unread)
    return Sheet(member.name, f"workbook, sheet {title}", header.present, head, batches, notes)


def parquet_sheet(member: Member) -> Sheet:
    def batches(size: int = BATCH_ROWS) -> Iterator[Batch]:
        with member.open() as stream, parquet.ParquetFile(stream.unpacked) as file:
            limits.ROWS.check(file.metadata.num_rows, member.name)
            columns = column_names(file.schema_arrow.names, member.name)
            done = 0
            for rows in file.iter_batches(size, use_threads=False):
                cells = pa.table([_text_column(column) for column in rows.columns], columns)
                lines = range(done + 1, done + 1 + len(rows))
                done += len(rows)
                yield Batch(cells.to_pandas().set_axis(lines), (), done / file.metadata.num_rows)

    head = next(batches(HEAD_ROWS), Batch(pd.DataFrame())).cells
    return Sheet(member.name, "Parquet", True, head, batches)


def json_sheet(member: Member, encoding: str, one_per_line: bool) -> Sheet:
    """JSON lines, an array of objects, or GeoJSON points. Nested fields become `outer.inner`."""
    records: Callable[[], Iterator[Record]] = (
        partial(_json_lines, member, encoding)
        if one_per_line
        else _json_document(member, encoding).__iter__
    )
    keys: dict[str, str] = {}
    total = 1
    for total, fields in records():
        keys |= fields or {}
        limits.COLUMNS.check(len(keys), member.name)
        limits.ROWS.check(total, member.name)
    columns = column_names(list(keys), member.name)
    too_wide = ["?"] * (len(keys) + 1)

    def rows() -> Iterator[Row]:
        for line, fields in records():
            yield line, too_wide if fields is None else [fields.get(key, "") for key in keys]

    head = batch_of(first_rows(rows()), columns).cells
    return Sheet(member.name, "JSON", True, head, lambda: in_batches(rows(), columns, total))


def _json_lines(member: Member, encoding: str) -> Iterator[Record]:
    with member.open() as stream:
        blocks = stream.blocks(encoding, JSON_BLOCK_BYTES)
        lines = (line for block in blocks for line in block.split("\n")[:-1])
        for number, line in enumerate(lines, start=1):
            try:
                yield number, _fields(json.loads(line)) if line.strip() else {}
            except ValueError:
                yield number, None


def _json_document(member: Member, encoding: str) -> list[Record]:
    try:
        document = json.loads(_whole(member).decode(encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"{member.name} is broken JSON ({error}). Export it again.") from None
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        tables = [value for value in lists if value and isinstance(value[0], dict)]
        document = max(tables, key=len, default=[document])
    return list(enumerate(map(_fields, document), start=1))


def _fields(record: object) -> dict[str, str] | None:
    if not isinstance(record, dict):
        return None
    if record.get("type") == "Feature" and isinstance(record.get("properties"), dict):
        identity = {"id": record["id"]} if "id" in record else {}
        record = identity | record["properties"] | {"geometry": record.get("geometry")}
    fields = {}
    for key, value in record.items():
        if isinstance(value, dict) and "coordinates" in value:
            fields[key] = _text(value["coordinates"])
        elif isinstance(value, dict):
            fields |= {f"{key}.{inner}": text for inner, text in (_fields(value) or {}).items()}
        elif value is not None:
            fields[key] = _text(value)
    return fields


def _whole(member: Member) -> bytes:
    with member.open() as stream:
        content = stream.unpacked.read(limits.DOCUMENT_BYTES.most + 1)
    limits.DOCUMENT_BYTES.check(len(content), member.name)
    return content


def _text(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else re.sub("[\ud800-\udfff]", "\ufffd", str(value))


def _text_column(column: "pa.Array[pa.Scalar[pa.DataType]]") -> "pa.LargeStringArray":
    kind = column.type
    if pa.types.is_binary(kind) or pa.types.is_large_binary(kind):
        return pa.array(map(_binary_text, column.to_pylist()), pa.large_string())
    if pa.types.is_nested(kind) or pa.types.is_floating(kind):
        return pa.array([_text(value) or None for value in column.to_pylist()], pa.large_string())
    return column.cast(pa.large_string())


def _binary_text(value: bytes | None) -> str | None:
    """Text that an older writer stored as bytes, or a GeoParquet point."""
    if value and len(value) == WKB_POINT.size and value.startswith(WKB_POINT_START):
        return _text(list(WKB_POINT.unpack(value)))
    return value.decode(errors="backslashreplace") if value else None
