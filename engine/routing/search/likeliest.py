"""T-Route (Algorithm 2 of the SSTREC paper): the likeliest routes that fill the budget."""

import heapq
from collections import Counter
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.routing.search.problem import Problem
from engine.routing.search.schedule import Schedule, schedule

DEFAULT_BOUND = 50


def likeliest_routes(
    problem: Problem,
    log_probability: Floats,
    count: int,
    buffer_minutes: float,
    bound: int = DEFAULT_BOUND,
    *,
    overrun: bool = False,
) -> list[Schedule]:
    """Up to `count` (K) routes that keep every rule, the likeliest first.

    `log_probability` is (nodes, nodes), for the step from row to column. A route is complete once
    it ends within `buffer_minutes` (b) of the budget (B), or can take no further stop; it may end
    past the budget only with `overrun`. At most `bound` partial routes of each kind are extended.
    """
    enough_minutes = problem.budget_minutes - buffer_minutes
    if overrun:
        problem = replace(problem, budget_minutes=problem.budget_minutes + buffer_minutes)
    graph = problem.graph
    routes, queue = [], [(0.0, ())]
    extended = Counter()
    while queue and len(routes) < count:
        surprise, stops = heapq.heappop(queue)
        if extended[len(stops)] >= bound:
            continue
        extended[len(stops)] += 1
        route = schedule(problem, stops)
        if stops and not route.broken and (route.minutes >= enough_minutes or len(stops) == graph.most_stops):
            routes.append(route)
        elif np.isfinite(route.worth):
            last = stops[-1] if stops else graph.start
            for node in np.argsort(-log_probability[last])[:20].tolist():
                if node not in (*stops, graph.start, graph.end):
                    heapq.heappush(queue, (surprise - log_probability[last, node], (*stops, node)))
    return routes
