"""The likeliest new places for many queries, as one table."""

import numpy as np
import pandas as pd

from engine.next_stop.model import NextStopModel
from engine.next_stop.queries import Queries


def suggestions(model: NextStopModel, queries: Queries, top: int) -> pd.DataFrame:
    """query (from 0), rank (from 1), place_id and probability, with at most `top` rows a query."""
    place_ids = model.city.places["place_id"].to_numpy()[model.city.shown]
    top = min(top, len(place_ids))
    parts = []
    for rows, chances in model.batches(queries):
        cutoff = np.partition(chances, -top, axis=1)[:, [-top]]
        row, place = np.nonzero((chances >= cutoff) & (chances > 0))
        found = pd.DataFrame(
            {
                "query": rows.start + row,
                "place_id": place_ids[place],
                "probability": chances[row, place],
            }
        ).sort_values(["query", "probability"], ascending=[True, False])
        found.insert(1, "rank", found.groupby("query").cumcount() + 1)
        parts.append(found[found["rank"] <= top])
    return pd.concat(parts, ignore_index=True)
