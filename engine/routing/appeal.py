"""How much a place is worth a visit: to anyone, and then to one traveller."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from engine.arrays import Flags, Floats, Ints
from engine.city import KINDS, City
from engine.next_stop import NextStopModel, Traveller
from engine.ranking import Ranking
from engine.ranking.model import INTERESTING
from engine.routing.request import RouteRequest

# Appeal falls with rank like a city's visitor counts: to about 0.6 by rank 20, and 0.3 by rank 100.
RANK_SCALE, RANK_POWER = 10.0, 0.5
POPULARITY_SHARE = 0.35
PURPOSE_FACTORS = {"sight": 1.0, "unknown": 0.9, "leisure": 0.55, "routine": 0.0}
KIND_FACTORS = {"district": 0.55}  # a neighbourhood has no one door to go to
# A nameless sight can be seen from the street. A nameless shop cannot even be found.
NAMELESS_FACTORS = {"sight": 0.7, "unknown": 0.7, "leisure": 0.4, "routine": 0.0}
BEST_QUANTILE = 0.9
AIRPORT_REACH_M = 800
EVENT_DAYS, EVENT_SHARE, EVENT_NEEDS_DAYS = 14, 0.75, 120

# Nobody drops in on a film, a match or a dinner in passing.
ONLY_IF_ASKED = ("pastime", "stadium", "restaurant")
TASTE_RANGE = (0.4, 4.0)
FAME_POWERS = (1.1, 0.6)  # on the visitor count: towards hidden places, towards famous ones


def general_appeal(city: City, ranking: Ranking) -> Floats:
    """From 1 for the city's best place down to 0 for one that no route should choose.

    It rests on rank, since each ranking method has its own scale. The ranking looks for sights,
    so a place known to be for pleasure, such as a bar, may also earn its appeal by being popular.
    """
    places = city.places
    purpose = places["kind"].map({key: kind.purpose for key, kind in KINDS.items()})
    is_pleasure = purpose.isin(["sight", "leisure"]).to_numpy()
    # Where the ranking is sure of almost nothing, its likeliest places have to do.
    bar = min(INTERESTING, np.quantile(ranking.probability[city.shown], BEST_QUANTILE))
    by_rank = _standing(ranking.order, len(places)) * (is_pleasure | (ranking.probability >= bar))
    busiest_first = city.shown[
        np.argsort(-places["visitors"].to_numpy()[city.shown], kind="stable")
    ]
    by_visitors = POPULARITY_SHARE * _standing(busiest_first, len(places)) * is_pleasure
    return np.asarray(
        np.maximum(by_rank, by_visitors)
        * purpose.map(PURPOSE_FACTORS).to_numpy()
        * np.where(places["is_named"], 1, purpose.map(NAMELESS_FACTORS))
        * places["kind"].map(KIND_FACTORS).fillna(1).to_numpy()
        * ~(_is_at_airport(places) | _was_an_event(city))
    )


def personal_appeal(
    appeal: Floats, model: NextStopModel, traveller: Traveller, request: RouteRequest
) -> Floats:
    """The general appeal, weighted by the traveller's taste and their wish for fame."""
    places = model.city.places
    taste = model.taste(traveller, np.arange(len(places))).clip(*TASTE_RANGE)
    visitors = np.maximum(places["visitors"].to_numpy(), 1)
    fame = (visitors / visitors.max()) ** (request.fame * FAME_POWERS[request.fame > 0])
    return np.asarray(appeal * taste * fame)


def is_unasked(city: City, request: RouteRequest) -> Flags:
    """Places of a kind that is offered only to those who name it as an interest."""
    return city.places["kind"].isin(set(ONLY_IF_ASKED) - set(request.interests)).to_numpy()


def _standing(best_first: Ints, place_count: int) -> Floats:
    standing = np.zeros(place_count)
    standing[best_first] = (1 + np.arange(len(best_first)) / RANK_SCALE) ** -RANK_POWER
    return standing


def _is_at_airport(places: pd.DataFrame) -> Flags:
    """Shown places, such as a terminal's cafés, whose neighbours' visitors are mostly fliers."""
    shown = places[places["shown"]]
    airports = shown[shown["kind"] == "airport"]
    pairs = KDTree(airports[["x", "y"]]).query_ball_tree(KDTree(shown[["x", "y"]]), AIRPORT_REACH_M)
    at_airport = np.zeros(len(places), dtype=bool)
    for neighbours in pairs:
        around = shown.iloc[neighbours]
        is_airport, is_known = around["kind"] == "airport", around["kind"] != "unknown"
        if 2 * around["visitors"][is_airport].sum() > around["visitors"][is_known].sum():
            at_airport[around.index] = True
    return at_airport


def _was_an_event(city: City) -> Flags:
    """Places that nearly everyone saw in the same fortnight, in data that covers months."""
    visits = city.visits.dropna(subset="day").drop_duplicates(["user", "place"])
    if visits["day"].nunique() < EVENT_NEEDS_DAYS:
        return np.zeros(len(city.places), dtype=bool)
    from_middle = visits["day"] - visits.groupby("place")["day"].transform("median")
    share = (from_middle.abs() <= EVENT_DAYS / 2).groupby(visits["place"]).mean()
    return share.reindex(city.places.index, fill_value=0).to_numpy() >= EVENT_SHARE
