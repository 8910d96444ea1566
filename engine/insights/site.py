"""What is around this site?"""

import numpy as np
import pandas as pd

from engine.city import City
from engine.insights.areas import OUTSIDE, Areas
from engine.insights.counting import TABLE_ROWS, people_by, too_few, with_places
from engine.insights.maps import Map
from engine.insights.moves import flows, moves_of
from engine.insights.result import NO_PATTERN, Insight, Table, filled
from engine.insights.walking import within_a_walk
from engine.palette import LOW_TO_HIGH
from engine.routing.travel import LatLon, Travel

QUESTION = "What is around this site?"
RINGS = {minutes: f"Within {minutes} minutes" for minutes in (5, 10, 15)}
COLOURS = dict(zip(RINGS.values(), LOW_TO_HIGH[:0:-1], strict=True))
METHOD = (
    "Each ring includes the ones inside it, and a person counts once. A ring that adds too few "
    "people to show repeats the count before it. Arrivals and departures are moves across the edge "
    f"of the {max(RINGS)}-minute ring."
)
NO_TIMES = " The check-ins have no times of day, so arrivals and departures are not known."
SITE = -2  # stands for every place in the rings, among the numbers of districts
MAPPED_PLACES = 400


def site(city: City, travel: Travel, districts: Areas, point: LatLon) -> Insight:
    walks = within_a_walk(city, travel, point, max(RINGS))
    ring = pd.Series(np.array(list(RINGS))[np.searchsorted(list(RINGS), walks)], walks.index)
    near = city.places.loc[walks.index, ["visitors"]].rename(columns={"visitors": "people"})
    places = with_places(
        near.assign(place=near.index, minutes_on_foot=np.ceil(walks).astype(int), ring=ring), city
    ).sort_values("people", ascending=False, kind="stable")
    rings = _rings(city, ring, places)
    arrivals, departures = _crossings(city, districts, walks.index)

    mapped = places.assign(group=places.pop("ring").map(RINGS)).head(MAPPED_PLACES)
    return Insight(
        QUESTION,
        _finding(rings.iloc[-1], arrivals, departures),
        f"{rings['people'].iloc[-1]:,} people within a walk of {_in_words(point, places)}",
        METHOD if city.has_outings else METHOD + NO_TIMES,
        filled(
            Map("Places within a walk", mapped, "points", COLOURS, point),
            Table("Places and people by walking time", rings),
            Table("The busiest places nearby", places.head(TABLE_ROWS)),
            Table("Where people come from", arrivals.head(TABLE_ROWS).drop(columns="is_clear")),
            Table("Where they go next", departures.head(TABLE_ROWS).drop(columns="is_clear")),
        ),
    )


def _in_words(point: LatLon, places: pd.DataFrame) -> str:
    position = f"{point[0]:.4f}, {point[1]:.4f}"
    if places.empty:
        return position
    return f"{position}, near {places['name'].iloc[places['minutes_on_foot'].argmin()]}"


def _rings(city: City, ring: "pd.Series[int]", places: pd.DataFrame) -> pd.DataFrame:
    """Only what a ring adds is counted, so that no difference of two rings is a small group."""
    visits = city.visits[["user", "place"]].assign(ring=city.visits["place"].map(ring)).dropna()
    nearest = visits.groupby("user", as_index=False)[["ring"]].min()
    added = people_by(nearest, ["ring"], city).set_index("ring")["people"]
    if added.empty:
        raise too_few(city, f"check-ins within a {max(RINGS)}-minute walk of the site")
    people = added.reindex(list(RINGS), fill_value=0).cumsum()
    return pd.DataFrame(
        {
            "on_foot": list(RINGS.values()),
            "places": [(places["ring"] <= minutes).sum() for minutes in RINGS],
            "people": people.where(people > 0).astype("Int64").array,
        }
    )


def _crossings(
    city: City, districts: Areas, inside: "pd.Index[int]"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The districts that people arrive from, and those that they leave for."""
    if not city.has_outings:
        nothing = pd.DataFrame({"is_clear": []}, dtype=bool)
        return nothing, nothing
    zone = districts.of_place.copy()
    zone[inside] = SITE
    moves = moves_of(city)
    start, end = zone[moves["origin"]], zone[moves["destination"]]
    # A district that the rings cut through is named after a place in its outer part.
    outer_city = city.only(~city.visits["place"].isin(inside))

    def leaving_site(moves: pd.DataFrame) -> pd.DataFrame:
        table = flows(moves, city)
        table = table[(table["origin"] == SITE) & (table["destination"] != OUTSIDE)]
        named = districts.described(outer_city, table["destination"])[["name", "lat", "lon"]]
        return named.join(table[["people", "is_clear"]])

    return (
        leaving_site(moves.assign(origin=end, destination=start)),
        leaving_site(moves.assign(origin=start, destination=end)),
    )


def _finding(widest: "pd.Series[int]", arrivals: pd.DataFrame, departures: pd.DataFrame) -> str:
    reach = (
        f"a {max(RINGS)}-minute walk reaches {widest['places']:,} places and "
        f"{widest['people']:,} people"
    )
    links = [
        f"{direction} “{rows.loc[rows['is_clear'], 'name'].iloc[0]}”"
        for direction, rows in (
            ("inward flow is from", arrivals),
            ("onward flow is to", departures),
        )
        if rows["is_clear"].any()
    ]
    if not links:
        return f"{NO_PATTERN} in where people come from or go next, but {reach}."
    return f"{reach.capitalize()}; the strongest clear {', and the strongest '.join(links)}."
