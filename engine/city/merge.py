"""One sight that a file lists as several venues.

Only names count as evidence. Venues that are merely close, or visited together, are as often two
different things.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.city.kinds import KINDS, kinds_of

Words = tuple[str, ...]

FILLERS = frozenset({"a", "an", "and", "at", "in", "of", "on", "the"})
PARTS = re.compile(
    r"((main|north|south|east|west|ice|skating|observation|gift|visitors?|ticket|\d+) )*"
    r"(carousel|courtyard|deck|dock|entrance|exit|fountain|gate|lawn|lobby|pier|playground|pond"
    r"|rink|roof|section|steps|wing|gift shop|gift store|visitors? cent(er|re)|ticket office)"
    r"( \d+)?"
)
LONGEST_PART_WORDS = 3
SHORTEST_WHOLE_WORDS = 2  # one word is too often a district or a common noun


def merged_venues(venues: pd.DataFrame, reach_m: float) -> Ints:
    """For each venue, the row of the venue that stands for its place.

    A venue joins a busier one within reach that has the same name, or of which it is a named
    part, as "Mill Park Fountain" is of "Mill Park". The branches of a chain stay apart.
    """
    place = np.arange(len(venues))
    if reach_m == 0:
        return place
    names = [_words(name) for name in venues["name"].tolist()]
    position = venues["x"].to_numpy() + 1j * venues["y"].to_numpy()
    category = venues["category"].to_numpy()

    called: dict[Words, list[int]] = defaultdict(list)
    for venue in np.lexsort((-venues["checkins"], -venues["visitors"])).tolist():
        called[names[venue]].append(venue)
    called.pop((), None)
    for leader, *others in called.values():
        if others and (np.abs(position[others] - position[leader]) <= reach_m).all():
            place[others] = np.where(category[others] == category[leader], leader, others)

    visitors = venues["visitors"].to_numpy()
    parts = [
        (part, called[whole][0])
        for name, rows in called.items()
        for whole in _wholes(name)
        if whole in called
        for part in rows
    ]
    wholes = venues.iloc[[whole for _, whole in parts]].reset_index(drop=True)
    kinds = kinds_of(wholes["category"], wholes["name"])
    for (part, whole), kind in zip(parts, kinds, strict=True):
        is_near = abs(position[part] - position[whole]) <= reach_m
        if is_near and visitors[part] < visitors[whole] and KINDS[kind].purpose != "routine":
            place[place == part] = place[whole]
    return place


def _words(name: str) -> Words:
    words = re.findall(r"\w+", re.sub("['\u2019]", "", name.casefold()).replace("_", " "))
    return tuple(word for word in words if word not in FILLERS)


def _wholes(name: Words) -> Iterator[Words]:
    """What is left of a name without a beginning or an ending that names a part."""
    for length in range(1, min(LONGEST_PART_WORDS, len(name) - SHORTEST_WHOLE_WORDS) + 1):
        if PARTS.fullmatch(" ".join(name[-length:])):
            yield name[:-length]
        if PARTS.fullmatch(" ".join(name[:length])):
            yield name[length:]
