"""Labels for places that have no name."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

LANDMARK_REACH_M = 1500
BESIDE_M = 75
COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")


def labelled(places: pd.DataFrame) -> pd.DataFrame:
    """Add `is_named`, and label the rest by a named place near them, or else by their id."""
    is_named = places["name"] != ""
    noun = places["category"].where(places["category"] != "", "Place")
    names = places["name"].where(is_named, noun + " " + places["place_id"])

    landmarks = places[is_named & places["shown"]]
    nameless = places[~is_named & places["shown"]]
    tree = KDTree(landmarks[["x", "y"]].to_numpy())
    for place, position in zip(nameless.index, nameless[["x", "y"]].to_numpy(), strict=True):
        metres, nearest = tree.query(position)
        if metres <= LANDMARK_REACH_M:
            east, north = position - tree.data[nearest]
            landmark = landmarks["name"].iloc[int(nearest)]
            names[place] = f"{noun[place]} {_direction(east, north)} {landmark}"
    return places.assign(name=names, is_named=is_named)


def _direction(east_m: float, north_m: float) -> str:
    metres = np.hypot(east_m, north_m)
    if metres < BESIDE_M:
        return "beside"
    point = round(np.arctan2(north_m, east_m) / (2 * np.pi) * len(COMPASS))
    return f"{round(metres, -1):.0f} m {COMPASS[point]} of"
