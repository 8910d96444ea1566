"""Small operations on dense and sparse tables."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from engine.arrays import Floats, Ints


def tally(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], weights: ArrayLike = 1.0
) -> sparse.csr_array:
    """The summed weights in each cell."""
    where = (np.asarray(rows, dtype=np.int64), np.asarray(columns, dtype=np.int64))
    values = np.broadcast_to(np.asarray(weights, dtype=np.float64), where[0].shape)
    return sparse.csr_array((values, where), shape=shape)


def one_hot(groups: Ints, count: int) -> sparse.csr_array:
    """1 in each row's group. A row in group -1 stays empty."""
    rows = np.flatnonzero(groups >= 0)
    return tally(rows, groups[rows], (len(groups), count))


def with_values(table: sparse.csr_array, values: ArrayLike) -> sparse.csr_array:
    """The same cells with other values."""
    data = np.broadcast_to(values, table.data.shape).astype(np.float64)
    return sparse.csr_array((data, table.indices.copy(), table.indptr.copy()), shape=table.shape)


def row_numbers(table: sparse.csr_array) -> Ints:
    """The row of each stored cell."""
    return np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))


def shares(table: Floats) -> Floats:
    """Each row scaled to add up to 1. A row of zeros stays so."""
    totals = table.sum(axis=-1, keepdims=True)
    return np.asarray(table / np.where(totals > 0, totals, 1))


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every number from each start up to its end, as (which span, number)."""
    lengths = ends - starts
    span = np.repeat(np.arange(len(starts)), lengths)
    return span, np.arange(lengths.sum()) + (ends - lengths.cumsum())[span]


def pick(table: sparse.csr_array, columns: Ints) -> Floats:
    """Some cells of each row. `columns` has one row for all, or one for each row of the table."""
    if len(columns) == 1:
        return table[:, columns[0]].toarray()
    table.sum_duplicates()  # sorted rows are searched, not scanned
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return np.asarray(table[rows, columns.ravel()]).reshape(columns.shape)
