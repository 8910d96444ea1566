"""Settings of the route search."""

from typing import Literal

from engine.settings.declare import Group, setting


class RouteSettings(Group):
    """Routes"""

    method: Literal["saunter", "t-route"] = setting(
        "saunter",
        "Route search",
        "saunter looks for the routes most worth the time; t-route for the likeliest ones.",
    )
    buffer_minutes: float = setting(
        20.0,
        "Time buffer",
        "A t-route is complete this close to the budget. An overrun is at most this long.",
        low=0,
        high=120,
        unit="min",
    )
    overrun: bool = setting(
        False, "Allow overruns", "Let a route end after the budget, by the time buffer at most."
    )
    variety: float = setting(
        0.3,
        "Variety",
        "Each further stop of the same kind is worth this share less.",
        low=0,
        high=0.9,
    )
    travel_cost: float = setting(
        0.5,
        "Cost of travel",
        "A minute on the way costs this share of a minute at a good stop.",
        low=0,
        high=3,
    )
    transition_weight: float = setting(
        0.3,
        "Weight of likely steps",
        "A step that everyone takes is worth this share of a good stop.",
        low=0,
        high=3,
    )
    effort: float = setting(
        1.0, "Search effort", "The work spent on each route, as a multiple.", low=0.05, high=20
    )
