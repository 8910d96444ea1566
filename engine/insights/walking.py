"""The places within a walk of a point."""

import numpy as np
import pandas as pd

from engine.city import City
from engine.routing.travel import LatLon, Travel

BATCH = 200


def within_a_walk(city: City, travel: Travel, point: LatLon, minutes: float) -> "pd.Series[float]":
    """The minutes on foot to each place that is near enough, by place. Homes are left out."""
    metres = np.hypot(*(city.positions_m - city.plane.to_metres(*point)).T)
    in_reach = metres <= minutes * travel.settings.metres_a_minute("walk")
    near = city.places[in_reach & ~city.places["is_home"]]
    walks = pd.Series(np.inf, near.index)
    for start in range(0, len(near), BATCH):
        batch = near.iloc[start : start + BATCH]
        times = travel.minutes([point[0], *batch["lat"]], [point[1], *batch["lon"]], "walk")
        walks[batch.index] = times[0, 1:]
    return walks[walks <= minutes]
