"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook

from engine.intake import limits
from engine.intake.roles import count_roles
from engine.intake.sheet import (
    TITLE_ROWS,
    Batch,
    Row,
    Sheet,
    cell_text,
    find_header,
    first_rows,
    head_of,
    in_batches,
)
from engine.intake.unpack import ZIP_START, Member


def workbook_sheet(member: Member) -> Sheet:
    """The sheet whose header names the most columns."""
    content = member.whole()
    if content.startswith(ZIP_START):
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        limits.DOCUMENT_BYTES.check(sum(part.file_size for part in parts), member.name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))

    sheets = {
        title: book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names
    }

    def rows(title: str) -> Iterator[Row]:
        for line, cells in enumerate(sheets[title].iter_rows(), start=1):
            yield line, [cell_text(cell) for cell in cells]

    def roles(title: str) -> int:
        return max((count_roles(cells) for _, cells in heads[title][:TITLE_ROWS]), default=-1)

    def batches() -> Iterator[Batch]:
        below = (row for row in rows(title) if row[0] >= header.first_data_line)
        return in_batches(below, header.columns, sheets[title].height)

    heads = {title: first_rows(rows(title)) for title in book.sheet_names}
    title = max(heads, key=roles)
    header = find_header(heads[title], member.name)
    unread = [
        f"The sheet {other} was not read." for other in heads if other != title and heads[other]
    ]
    head = head_of(heads[title], header)
    notes = (*header.notes, *unread)
    return Sheet(member.name, f"workbook, sheet {title}", header.present, head, batches, notes)
