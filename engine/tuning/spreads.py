"""How travel experience and the sizes of places are spread. Both have `low`, `high` and `count`."""

import numpy as np
import pandas as pd

from engine.city import City
from engine.privacy import count_people
from engine.ranking import Ranking

BANDS = 20


def experience_spread(city: City, ranking: Ranking) -> pd.DataFrame:
    """People by travel experience. A band with too few of them is left out."""
    band = np.minimum(ranking.experience * BANDS // 1, BANDS - 1)
    counts = count_people(
        pd.DataFrame({"user": city.users.index, "band": band}), ["band"], city.privacy
    )
    low = counts["band"] / BANDS
    return pd.DataFrame({"low": low, "high": low + 1 / BANDS, "count": counts["visitors"]})


def size_spread(city: City) -> pd.DataFrame:
    """Shown places by the typical metres from their centre to a check-in."""
    counts, edges_m = np.histogram(city.places["spread_m"].iloc[city.shown], BANDS)
    return pd.DataFrame({"low": edges_m[:-1], "high": edges_m[1:], "count": counts})
