"""The ranking as a table that may be shown and exported."""

import numpy as np
import pandas as pd

from engine.city import City
from engine.ranking.model import Ranking

DECIMALS = 6


def ranked_places(city: City, ranking: Ranking) -> pd.DataFrame:
    """The shown places, best first, indexed by their row numbers in `city.places`."""
    places = city.places.iloc[ranking.order]
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(places) + 1),
            **{key: places[key] for key in ("place_id", "name", "category", "lat", "lon")},
            "score": ranking.score[ranking.order].round(DECIMALS),
            "probability": ranking.probability[ranking.order].round(DECIMALS),
            "visitors": places["visitors"],
        }
    )
