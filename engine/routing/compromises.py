"""Why a request cannot be met, and the nearest one that might be."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from math import ceil

import numpy as np

from engine.errors import InputError
from engine.geo import distance_m
from engine.routing.appeal import is_unasked
from engine.routing.choosing import Choice, quickest_schedule
from engine.routing.clock import duration_text
from engine.routing.outing import Outing
from engine.routing.request import LONGEST_HOURS, RouteRequest
from engine.routing.route import Spot
from engine.routing.search import Schedule
from engine.routing.spots import spot_at
from engine.routing.wording import MODE_WORDS

LONGEST_WAIT_MINUTES = 45
MORNING_HOUR = 10
BEST_PLACES = 20


@dataclass(frozen=True)
class Compromise:
    """A changed request. `remedy` completes "The nearest plan that works ..."."""

    reason: str
    remedy: str
    request: RouteRequest


def compromise(choice: Choice) -> Compromise:
    """One step towards a request that can be met, giving up as little as will do."""
    for remedies in (_plain_obstacles, _more_time, _another_time_or_way, _asking_less, _afresh):
        if found := next(remedies(choice), None):
            return found
    raise InputError(
        f"No route can be made from the places of {choice.outing.knowledge.city.name}: none that "
        "may be shown is both worth a visit and open. Name a must-see place, or load more data."
    )


def _plain_obstacles(choice: Choice) -> Iterator[Compromise]:
    outing, request = choice.outing, choice.outing.request
    if request.kept:
        yield Compromise(
            "No other place fits into that gap.", "is planned afresh", request.changed(kept=())
        )
    no_way = f"cannot be reached {MODE_WORDS[request.mode]} from {outing.wishes.start.name}."
    is_cut_off = np.isinf(choice.travel_minutes[choice.start])
    if outing.wishes.end and is_cut_off[choice.end]:
        yield _open_ended(request, f"{outing.wishes.end.name} {no_way}")
    for node in choice.nodes_of(outing.wishes.must_see):
        option = choice.options[node]
        if is_cut_off[node]:
            yield _leaving_out(outing, option.place, no_way)
        if not option.windows:
            hours = option.hours.text(outing.clock, outing.budget_minutes).lower()
            yield _leaving_out(outing, option.place, f"is not open then{hours and f' ({hours})'}.")
    if outing.meal_window and outing.meal_window[0] >= outing.budget_minutes:
        yield _without_meal(request, f"A meal at {request.meal:%H:%M} falls outside the outing.")


def _more_time(choice: Choice) -> Iterator[Compromise]:
    """Up to twice the time and an hour, unless it would be spent waiting."""
    outing, request = choice.outing, choice.outing.request
    quickest = _quickest(outing, request.changed(hours=min(2 * request.hours + 1, LONGEST_HOURS)))
    if quickest and quickest.minutes > outing.budget_minutes:
        hours = ceil(quickest.minutes / 15) / 4
        if request.meal or _waiting_minutes(quickest) <= LONGEST_WAIT_MINUTES:
            reason = f"That does not fit into {duration_text(outing.budget_minutes)}."
            yield Compromise(
                reason, f"takes {duration_text(hours * 60)}", request.changed(hours=hours)
            )


def _another_time_or_way(choice: Choice) -> Iterator[Compromise]:
    outing, request = choice.outing, choice.outing.request
    depart = outing.clock.time_at(0).replace(tzinfo=None)
    morning = depart.replace(hour=MORNING_HOUR, minute=0)
    morning += timedelta(days=morning <= depart)
    later = request.changed(at=morning)
    if _quickest(outing, later):
        yield Compromise("Too little is open then.", f"sets out on {morning:%A at %H:%M}", later)
    by_car = request.changed(mode="drive")
    if request.mode != "drive" and _quickest(outing, by_car):
        reason = f"It is too far {MODE_WORDS[request.mode]} from {outing.wishes.start.name}."
        yield Compromise(reason, "goes by car", by_car)


def _asking_less(choice: Choice) -> Iterator[Compromise]:
    outing, request = choice.outing, choice.outing.request
    if request.stops:
        reason = f"No route has exactly {request.stops} stops."
        yield Compromise(reason, "has as many stops as fit", request.changed(stops=None))
    if request.meal:
        yield _without_meal(request, f"A meal at {request.meal:%H:%M} does not fit.")
    if nodes := choice.nodes_of(outing.wishes.must_see):
        farthest = max(nodes, key=lambda node: choice.travel_minutes[choice.start, node])
        yield _leaving_out(outing, choice.options[farthest].place, "does not fit.")
    if outing.wishes.end and request.end != request.start:
        yield _open_ended(
            request, f"There is no time to stop on the way to {outing.wishes.end.name}."
        )


def _afresh(choice: Choice) -> Iterator[Compromise]:
    outing, request = choice.outing, choice.outing.request
    if spot := _nearest_of_the_best(outing):
        door = f"{spot.lat:.6f},{spot.lon:.6f}"  # as a position, so that the place can be a stop
        if request.start != door:
            moved = request.changed(start=door, end=request.end and door)
            reason = f"Nothing worth a visit is within reach of {outing.wishes.start.name}."
            yield Compromise(reason, f"starts at {spot.name}", moved)
    if request.never or request.seen:
        reason = "Every place worth a visit is seen or ruled out."
        yield Compromise(reason, "allows them again", request.changed(never=(), seen=()))


def _nearest_of_the_best(outing: Outing) -> Spot | None:
    """Another place than the start, if there is one."""
    city, wishes = outing.knowledge.city, outing.wishes
    appeal = outing.knowledge.appeal * ~is_unasked(city, outing.request)
    appeal[list(wishes.unwanted)] = 0
    best = [place for place in np.argsort(-appeal, kind="stable")[:BEST_PLACES] if appeal[place]]
    spots = [spot_at(city, place) for place in best]
    start = wishes.start
    return min(
        spots,
        key=lambda spot: (spot == start, distance_m(start.lat, start.lon, spot.lat, spot.lon)),
        default=None,
    )


def _leaving_out(outing: Outing, place: int, because: str) -> Compromise:
    city = outing.knowledge.city
    name = spot_at(city, place).name
    others = [spot_at(city, other).place_id for other in outing.wishes.must_see if other != place]
    return Compromise(
        f"{name} {because}", f"leaves out {name}", outing.request.changed(must_see=others)
    )


def _open_ended(request: RouteRequest, reason: str) -> Compromise:
    return Compromise(reason, "ends at its last stop", request.changed(end=""))


def _without_meal(request: RouteRequest, reason: str) -> Compromise:
    return Compromise(reason, "has no meal break", request.changed(meal=None))


def _quickest(outing: Outing, request: RouteRequest) -> Schedule | None:
    return quickest_schedule(Choice(Outing(outing.knowledge, request)))


def _waiting_minutes(schedule: Schedule) -> float:
    return sum(schedule.begin) - sum(schedule.arrive)
