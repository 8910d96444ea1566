"""A synthetic city whose sights are known, for checking that probabilities mean what they say.

People choose places and times; the generator does not draw from the ranking's own model.
"""

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.arrays import Flags, Floats

PLACES, USERS, WEEKS = 900, 2500, 50
TOURIST_SHARE = 0.4
FIRST_MONDAY = pd.Timestamp("2024-01-01")
BINS = (0, 0.2, 0.4, 0.6, 0.8, 1)


def planted_checkins(sight_share: float, seed: int) -> tuple[pd.DataFrame, Flags]:
    """Check-ins, and for each place_id whether it is a sight. The two classes overlap."""
    random = np.random.default_rng(seed)
    is_sight = random.random(PLACES) < sight_share
    appeal = is_sight + random.normal(0, 0.35, PLACES)
    fame = np.exp(random.normal(0, 0.8, PLACES) + 0.3 * is_sight)
    checkins = pd.concat(_person(random, appeal, fame).assign(user_id=u) for u in range(USERS))
    north, east = np.divmod(checkins["place_id"], 30)
    return checkins.assign(lat=45 + north * 0.003, lon=5 + east * 0.004), is_sight


def calibration(probability: Floats, is_sight: Flags) -> pd.DataFrame:
    """For each band of probability: its places, their mean probability, and the share of sights."""
    rows = pd.DataFrame({"given": probability, "sights": is_sight})
    bands = rows.groupby(pd.cut(rows["given"], BINS, include_lowest=True), observed=True)
    return bands.mean().assign(places=bands.size())


def _person(random: np.random.Generator, appeal: Floats, fame: Floats) -> pd.DataFrame:
    is_tourist = random.random() < TOURIST_SHARE
    pull = fame * np.exp(appeal * (0.7 if is_tourist else -0.3))
    place = random.choice(PLACES, random.integers(3, 14), p=pull / pull.sum())
    if not is_tourist:
        place = np.repeat(place, 1 + random.poisson(expit(-2 * appeal[place])))
    leaning = expit(appeal[place] - 0.5)
    week = random.integers(WEEKS, size=1 if is_tourist else len(place))
    at_weekend, by_day = random.random((2, len(place))) < [0.7 * leaning, 1.1 * leaning]
    day = np.where(
        at_weekend, random.integers(5, 7, len(place)), random.integers(5, size=len(place))
    )
    hour = np.where(by_day, 10, 18) + np.where(by_day, 8, 5) * random.random(len(place))
    time = FIRST_MONDAY + pd.to_timedelta((week * 7 + day) * 24 + hour, unit="h").floor("s")
    return pd.DataFrame({"place_id": place, "time": time})
