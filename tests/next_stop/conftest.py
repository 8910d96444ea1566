import numpy as np
import pandas as pd
import pytest

from engine.next_stop import fit_next_stop
from engine.settings.next_stop import NextStopSettings
from tests.builders import make_city

CATEGORIES = ("Art Museum", "Bar", "Park")


@pytest.fixture(scope="session")
def town():
    """30 places and 60 people, each with a favourite category. Place 0 always leads to place 29.

    Users 0 to 6 are all friends, and so are 7 and 8. Only one person visits the last place.
    """
    rng = np.random.default_rng(0)
    rows = [("u00", "secret", "2024-04-01 12:00")]
    for user in range(60):
        liking = np.where(np.arange(29) % 3 == user % 3, 8.0, 1.0)
        for outing in range(3):
            stops = rng.choice(29, 3, replace=False, p=liking / liking.sum()).tolist()
            stops = [*stops[: stops.index(0) + 1], 29] if 0 in stops else stops
            start = pd.Timestamp("2024-05-01 10:00") + pd.Timedelta(days=20 * outing + user % 20)
            rows += [
                (f"u{user:02}", f"p{place:02}", str(start + pd.Timedelta(hours=hour)))
                for hour, place in enumerate(stops)
            ]
    venues = {f"p{i:02}": {"category": CATEGORIES[i % 3], "name": f"No. {i}"} for i in range(30)}
    friends = [(f"u{a:02}", f"u{b:02}") for a in range(7) for b in range(a)] + [("u07", "u08")]
    return make_city(rows, venues, friends)


@pytest.fixture(scope="session")
def model(town):
    return fit_next_stop(town, NextStopSettings(), 0)
