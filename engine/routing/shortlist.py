"""The few dozen places among which an outing's routes are searched."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.geo import distance_m
from engine.routing.appeal import is_unasked, personal_appeal
from engine.routing.hours import Hours, Span
from engine.routing.outing import Outing
from engine.routing.route import Spot
from engine.routing.spots import spot_at
from engine.routing.twins import twin_table

FEWEST_OPTIONS, OPTIONS_AN_HOUR, MOST_OPTIONS = 50, 6, 130
RESTAURANTS = 16
SPARE_FACTOR = 3  # many of the best turn out to be shut, or twins
DETOUR_SHARE = 0.35  # a detour of this share of the budget divides a place's chance by e
FARTHEST_MINUTES = 45
MEAL_NEARBY_MINUTES = 45
MEAL_HOST_SPACING = 4


@dataclass(frozen=True)
class Option:
    """A place that could be a stop."""

    place: int
    appeal: float
    stay_minutes: float
    hours: Hours
    windows: tuple[Span, ...]
    """When the stay may begin. Empty only for a place that the traveller insists on."""
    is_meal: bool = False


def shortlist(outing: Outing) -> list[Option]:
    """The places insisted on, then the most promising of the others, then those for a meal."""
    knowledge, request, wishes = outing.knowledge, outing.request, outing.wishes
    appeal = personal_appeal(knowledge.appeal, knowledge.next_stop, outing.traveller, request)
    promise = appeal * _handiness(outing)
    insisted = _options(outing, np.array(wishes.must_see + wishes.kept, dtype=np.int64), appeal)

    count = min(FEWEST_OPTIONS + round(OPTIONS_AN_HOUR * request.hours), MOST_OPTIONS)
    best = _best(promise * ~is_unasked(knowledge.city, request), count * SPARE_FACTOR)
    open_ones = [option for option in _options(outing, best, appeal) if option.windows]
    options = insisted + _without_twins(outing, open_ones, insisted)[:count]
    if outing.meal_window is None:
        return options

    is_restaurant = (knowledge.city.places["kind"] == "restaurant").to_numpy()
    restaurants = _options(
        outing, _best(promise * is_restaurant, RESTAURANTS * SPARE_FACTOR), appeal
    )
    chosen = [option for option in insisted if is_restaurant[option.place]][:1]
    others = _without_twins(outing, restaurants, options, by_spot=False)
    meals = _as_meals(chosen + others, outing.meal_window)[:RESTAURANTS]
    if not meals:
        hosts = options[::MEAL_HOST_SPACING]
        longer = [
            replace(host, stay_minutes=host.stay_minutes + MEAL_NEARBY_MINUTES) for host in hosts
        ]
        meals = _as_meals(longer, outing.meal_window)
    return list({option.place: option for option in options + meals}.values())


def _handiness(outing: Outing) -> Floats:
    """For each place, from 1 if it is on the way and lively then, down to 0."""
    city, wishes = outing.knowledge.city, outing.wishes
    travel = outing.knowledge.travel.settings
    pace = travel.detour * outing.travel_factor / travel.metres_a_minute(outing.request.mode)
    lat, lon = city.places["lat"].to_numpy(), city.places["lon"].to_numpy()

    def minutes_from(spot: Spot) -> Floats:
        return distance_m(spot.lat, spot.lon, lat, lon) * pace

    outward = minutes_from(wishes.start)
    onward = minutes_from(wishes.end) if wishes.end else np.zeros(len(lat))
    anchors = [minutes_from(spot_at(city, place)) for place in wishes.must_see]
    nearest = np.min([outward, onward if wishes.end else outward, *anchors], axis=0)
    is_candidate = (outing.knowledge.appeal > 0) & ~is_unasked(city, outing.request)
    is_candidate[list(wishes.ends + wishes.unwanted)] = False
    if not (nearest[is_candidate] <= FARTHEST_MINUTES).any():
        return np.zeros(len(lat))
    detour = np.min([outward + onward - (outward + onward).min(), *anchors], axis=0)
    fits = outward + onward < outing.budget_minutes
    lively = np.sqrt(outing.liveliness(np.arange(len(lat))).mean(axis=1))
    return np.asarray(np.exp(-detour / (DETOUR_SHARE * outing.budget_minutes)) * fits * lively)


def _best(promise: Floats, count: int) -> Ints:
    best = np.argsort(-promise, kind="stable")[:count]
    return best[promise[best] > 0]


def _options(outing: Outing, places: Ints, appeal: Floats) -> list[Option]:
    stays = outing.stay_minutes(places).tolist()
    all_hours = outing.knowledge.hours(places, outing.clock)
    return [
        Option(place, appeal[place], stay, hours, hours.windows(stay, (0, outing.budget_minutes)))
        for place, stay, hours in zip(places.tolist(), stays, all_hours, strict=True)
    ]


def _without_twins(
    outing: Outing, options: list[Option], settled: list[Option], by_spot: bool = True
) -> list[Option]:
    """Each sight once, under its best name, and none that is settled, unwanted or an end."""
    wishes = outing.wishes
    by_appeal = sorted(options, key=lambda option: -option.appeal)
    first = [*wishes.ends, *(option.place for option in settled)]
    places = first + [option.place for option in by_appeal]
    same_spot, same_name = twin_table(outing.knowledge.city.places.iloc[places])
    # A hotel door beside a cathedral does not rule the cathedral out.
    same_spot[: len(wishes.ends)] = False
    twins = same_name | (same_spot & by_spot) | np.equal.outer(places, places)
    is_covered = twins[: len(first)].any(axis=0)
    distinct = set()
    for row in range(len(first), len(places)):
        if not is_covered[row]:
            distinct.add(places[row])
            is_covered |= twins[row]
    return [option for option in options if option.place in distinct - set(wishes.unwanted)]


def _as_meals(options: list[Option], window: Span) -> list[Option]:
    meals = (
        replace(option, is_meal=True, windows=option.hours.windows(option.stay_minutes, window))
        for option in options
    )
    return [meal for meal in meals if meal.windows]
