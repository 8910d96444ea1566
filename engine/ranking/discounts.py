"""Three reasons why a visit says less of a place than it seems to."""

import numpy as np
from scipy import sparse

from engine.arrays import Flags, Floats
from engine.city import City
from engine.city.groups import friend_groups, friends_in_groups
from engine.city.visits import EPOCH_WEEKDAY
from engine.ranking.model import visited

SEASON_DAYS = 63
RUSH_FACTOR = 3
RUSH_ALLOWANCE = 2  # visitors, so that chance alone makes no rush at a small place

PASSING_SECONDS = 30 * 60
PASSING_M = 300
PASSING_CHECKINS = 3


def friends_there(city: City, group_rounds: int, seed: int) -> sparse.csr_array:
    """How many friends in a user's group visited a place too, shape (users, places)."""
    visits = visited(city)
    friends = friends_in_groups(city, friend_groups(city, group_rounds, seed))
    return sparse.csr_array((friends @ visits) * visits)


def outside_rush(city: City) -> Floats:
    """For each visit, 1 at an ordinary time, and less on a match day or in a festival week."""
    if not city.has_dates:
        return np.ones(len(city.visits))
    return np.minimum(_rush_weight(city, period_days=1), _rush_weight(city, period_days=7))


def _rush_weight(city: City, period_days: int) -> Floats:
    """A period counts for at most a few times its share of a place's visitors.

    That share follows the city's median over the season, which a festival in town does not move.
    """
    period = (city.visits["day"] + EPOCH_WEEKDAY) // period_days
    visits = city.visits[["user", "place"]].assign(period=period)
    visits["is_first"] = ~visits.duplicated()
    in_town = visits.groupby("period")["is_first"].sum()
    usual = in_town.rolling(SEASON_DAYS // period_days, center=True, min_periods=1).median()
    in_all = visits.groupby("place")["is_first"].transform("sum")
    just_then = visits.groupby(["place", "period"])["is_first"].transform("sum")
    allowed = RUSH_ALLOWANCE + RUSH_FACTOR * in_all * period.map(usual / usual.sum())
    return (allowed / just_then).clip(upper=1).fillna(1).to_numpy(dtype=np.float64)


def in_passing(city: City) -> Flags:
    """For each visit, whether it came minutes and steps from one to a busier place.

    The shops on a famous square, and the nameless parts of one sight, borrow its crowd this way.
    """
    passing = np.zeros(len(city.visits), dtype=bool)
    if not city.has_outings:
        return passing
    user, place, seconds = (city.visits[key].to_numpy() for key in ("user", "place", "seconds"))
    position = (city.positions_m @ [1, 1j])[place]
    visitors = city.places["visitors"].to_numpy()[place]
    for gap in range(1, PASSING_CHECKINS + 1):
        early, late = slice(None, -gap), slice(gap, None)
        one_stop = (
            (user[early] == user[late])
            & (seconds[late] - seconds[early] <= PASSING_SECONDS)
            & (np.abs(position[late] - position[early]) <= PASSING_M)
        )
        passing[early] |= one_stop & (visitors[early] < visitors[late])
        passing[late] |= one_stop & (visitors[late] < visitors[early])
    return passing
