"""A request to begin with."""

from datetime import date, datetime, time, timedelta

import numpy as np
from scipy.spatial.distance import cdist

from engine.routing.knowledge import Knowledge
from engine.routing.request import RouteRequest

SATURDAY = 5
SETTING_OUT = time(10)
BEST_PLACES = 30
STROLL_M = 1500


def suggested_request(knowledge: Knowledge, today: date) -> RouteRequest:
    """Next Saturday morning, from the top place with most of the others around it."""
    city = knowledge.city
    best = city.shown[np.argsort(-knowledge.appeal[city.shown], kind="stable")[:BEST_PLACES]]
    nearness = np.exp(-cdist(city.positions_m[best], city.positions_m[best]) / STROLL_M)
    appeal = knowledge.appeal[best]
    central = best[np.argmax(nearness @ appeal * np.sqrt(appeal))]
    saturday = today + timedelta(days=(SATURDAY - today.weekday() - 1) % 7 + 1)
    start = city.places["place_id"].iloc[central]
    return RouteRequest.of(start=start, at=datetime.combine(saturday, SETTING_OUT))
