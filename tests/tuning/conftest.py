import pandas as pd
import pytest

from engine.intake import Sources
from engine.study import open_study

QUICK = {
    "next_stop.chains": 1,
    "next_stop.burn_in": 2,
    "next_stop.sweeps": 10,
    "routes.effort": 0.05,
}


@pytest.fixture(scope="session")
def study_of(tmp_path_factory):
    """A quick study in which each person takes one walk, along places that are 400 m apart."""

    def opened(walks, drop=()):
        rows = pd.DataFrame(
            {
                "user_id": user,
                "time": pd.Timestamp(2024, 1, 1, 10) + pd.Timedelta(days=user, minutes=70 * step),
                "lat": 40.72 + place // 4 * 0.0036,
                "lon": -74 + place % 4 * 0.0048,
                "place_id": f"p{place}",
                "name": f"Museum {chr(ord('A') + place) * 3}",
            }
            for user, places in enumerate(walks)
            for step, place in enumerate(places)
        )
        path = tmp_path_factory.mktemp("walks") / "checkins.csv"
        rows.drop(columns=list(drop)).to_csv(path, index=False)
        return open_study(Sources((path,))).changed(QUICK)

    return opened


@pytest.fixture(scope="session")
def tour_study(study_of):
    """Everyone follows six places of one fixed tour of 24, each from their own start."""
    return study_of([[(start + step) * 7 % 24 for step in range(6)] for start in range(72)])
