"""A request in, a plan out."""

from collections.abc import Iterator

from engine.errors import InputError
from engine.routing.choosing import Choice, best_schedules
from engine.routing.compromises import LONGEST_WAIT_MINUTES, Compromise, compromise
from engine.routing.describing import described_routes
from engine.routing.knowledge import Knowledge
from engine.routing.outing import Outing
from engine.routing.request import RouteRequest
from engine.routing.route import Plan, Route
from engine.routing.search import Schedule
from engine.routing.spots import with_ids
from engine.settings.routing import RouteSettings

MOST_COMPROMISES = 20
MUCH_TIME_LEFT_MINUTES = 75

_BY_KIND = "so stays and visiting hours are the usual ones for each kind of place."
CLOCK_NOTES = {
    "doubtful": "The data's times of day look wrong, so no visiting hours are taken from them.",
    "dates": f"The data has no times of day, {_BY_KIND}",
    "none": f"The data has no times, {_BY_KIND}",
}


def plan_routes(
    knowledge: Knowledge, request: RouteRequest, settings: RouteSettings, seed: int
) -> Plan:
    """The best routes for the request or, if it has none, for the nearest request that has."""
    request, names_taken = with_ids(knowledge.city, request)
    made: list[Compromise] = []
    while len(made) <= MOST_COMPROMISES:
        choice = Choice(Outing(knowledge, made[-1].request if made else request))
        schedules, search_notes = _searched(choice, settings, seed)
        if schedules:
            routes = described_routes(choice, schedules)
            notes = (*names_taken, *search_notes, *_caveats(choice.outing, routes))
            return Plan(routes, choice.outing.request, _explanation(made), notes)
        made.append(compromise(choice))
    raise InputError(f"{made[0].reason} Allow more time, or ask for less.")


def _searched(
    choice: Choice, settings: RouteSettings, seed: int
) -> tuple[list[Schedule], list[str]]:
    """T-Route's bounded queue can miss every route that meets a demanding request."""
    schedules = best_schedules(choice, settings, seed)
    if schedules or settings.method != "t-route":
        return schedules, []
    usual = settings.model_copy(update={"method": "saunter"})
    note = "T-Route found no route for this request, so these are from the default search."
    return best_schedules(choice, usual, seed), [note]


def _explanation(made: list[Compromise]) -> str:
    if not made:
        return ""
    reasons = " ".join(dict.fromkeys(step.reason for step in made))
    *others, last = (step.remedy for step in made)
    remedies = f"{', '.join(others)} and {last}" if others else last
    return f"{reasons} The nearest plan that works {remedies}."


def _caveats(outing: Outing, routes: tuple[Route, ...]) -> Iterator[str]:
    request, best = outing.request, routes[0]
    if len(routes) < request.routes:
        yield (
            f"Found {len(routes)} of {request.routes} routes: any other would repeat more than "
            "half of their stops. More time, or fewer must-see places, leaves room for more."
        )
    if best.stops[0].wait_minutes > LONGEST_WAIT_MINUTES:
        yield f"Little is open before {best.stops[0].arrive:%H:%M}, so you could set out later."
    if outing.budget_minutes - best.minutes > MUCH_TIME_LEFT_MINUTES and not request.stops:
        yield f"Nothing more that is worth a visit is open and in reach after {best.finish:%H:%M}."
    if note := CLOCK_NOTES.get(outing.knowledge.city.clock):
        yield note
