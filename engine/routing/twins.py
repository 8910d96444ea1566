"""One sight under two names."""

import re

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from engine.arrays import Flags

SAME_SPOT_M = 100
SAME_NAME_M = 600
_WORDS = re.compile(r"\w{2,}")
_WHEREABOUTS = re.compile(r"[,(]| - ")


def twin_table(places: pd.DataFrame) -> tuple[Flags, Flags]:
    """For each pair of these few places: whether they share a spot, and whether a name.

    Two branches of a chain share a name wherever they are. Neighbours also do if one's name
    holds all the words of the other's, as "Union Square Park" holds "Union Square".
    """
    metres = cdist(places[["x", "y"]], places[["x", "y"]])
    is_named = places["is_named"].to_numpy()
    words = _word_table(places["name"].tolist())
    in_common = (words @ words.T).toarray()
    holds = (in_common == in_common.diagonal()) & (in_common > 0) & np.outer(is_named, is_named)
    same_name = (holds & holds.T) | ((holds | holds.T) & (metres <= SAME_NAME_M))
    return metres <= SAME_SPOT_M, same_name


def _word_table(names: list[str]) -> csr_array:
    """1 where a name has a word, shape (names, words)."""
    of_names = [
        set(_WORDS.findall(_WHEREABOUTS.split(name.casefold())[0])) - {"the"} for name in names
    ]
    rows = np.repeat(np.arange(len(names)), [len(words) for words in of_names])
    columns, vocabulary = pd.factorize(pd.Series([word for words in of_names for word in words]))
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(names), len(vocabulary)))
