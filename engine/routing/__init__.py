"""Routes through a city."""

from engine.routing.request import RouteRequest
from engine.routing.route import Leg, Plan, Route, Spot, Stop

__all__ = ["Leg", "Plan", "Route", "RouteRequest", "Spot", "Stop"]
