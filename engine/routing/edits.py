"""A traveller's changes to a plan, each as the next request to make."""

from engine.routing.request import RouteRequest
from engine.routing.route import Route


def pinned(request: RouteRequest, place_id: str) -> RouteRequest:
    """Every route takes in the place."""
    return request.changed(must_see=(*_without(request.must_see, place_id), place_id), kept=())


def unpinned(request: RouteRequest, place_id: str) -> RouteRequest:
    return request.changed(must_see=_without(request.must_see, place_id), kept=())


def dropped(request: RouteRequest, place_id: str) -> RouteRequest:
    """No route takes in the place."""
    return unpinned(request, place_id).changed(never=(*_without(request.never, place_id), place_id))


def swapped(request: RouteRequest, route: Route, place_id: str) -> RouteRequest:
    """The route comes first, with its other stops and the best that fits in for this one."""
    others = _without(tuple(stop.place_id for stop in route.stops), place_id)
    return dropped(request, place_id).changed(kept=others)


def with_stay(request: RouteRequest, place_id: str, minutes: int) -> RouteRequest:
    """The place is pinned too, since a longer stay could otherwise cost it its turn."""
    stays = dict(request.stays) | {place_id: minutes}
    return pinned(request, place_id).changed(stays=tuple(stays.items()))


def _without(places: tuple[str, ...], place_id: str) -> tuple[str, ...]:
    return tuple(place for place in places if place != place_id)
