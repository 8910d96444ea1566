"""Fill a path greedily with the stops that give the most worth for their time."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiled import compiled
from engine.routing.search.problem import NO_THEME, Graph
from engine.routing.search.scoring import room_to_share, worth_at
from engine.routing.search.timing import begin_times, first_begin, latest_arrivals

NOWHERE = -1
DUTY = 1e9  # added to the appeal of a stop that the rules call for, so that it goes in first


class Mood(NamedTuple):
    """How one filling departs from plain greed, so that the next finds another path."""

    liking: Floats  # (nodes,): a factor on each node's appeal
    patience_minutes: float  # added to every delay: the more, the less time matters
    eagerness: float  # added to every gain: the more, the less worth matters


@compiled
def with_stop(path: Ints, position: int, node: int) -> Ints:
    """The path with a node put in before `position`."""
    longer = np.empty(len(path) + 1, np.int64)
    for at in range(len(path)):
        longer[at + (at >= position)] = path[at]
    longer[position] = node
    return longer


@compiled
def worth_shares(graph: Graph, path: Ints, candidates: Ints) -> Floats:
    """The share of its worth that each candidate would add, or -1 if a rule bars it for now."""
    shares = np.empty(len(candidates))
    has_one_of = False
    for at in range(1, len(path) - 1):
        has_one_of |= graph.one_of[path[at]]
    for index in range(len(candidates)):
        node = candidates[index]
        shares[index] = 1.0
        if graph.theme[node] != NO_THEME:
            for at in range(1, len(path) - 1):
                if graph.theme[path[at]] == graph.theme[node]:
                    shares[index] *= graph.repeat_factor
        if has_one_of and graph.one_of[node]:
            shares[index] = -1.0
    for route in range(len(graph.earlier)):
        if room_to_share(graph, path, route, len(path) - 1) <= 0:
            for index in range(len(candidates)):
                node = candidates[index]
                if graph.earlier[route, node] and not graph.required[node]:
                    shares[index] = -1.0
    return shares


@compiled
def best_insertion(graph: Graph, path: Ints, candidates: Ints, mood: Mood) -> tuple[int, int, Ints]:
    """The most appealing node, its position, and the other candidates that may still fit."""
    begin, latest = begin_times(graph, path), latest_arrivals(graph, path)
    shares = worth_shares(graph, path, candidates)
    best_index, best_position = NOWHERE, NOWHERE
    best_appeal = -np.inf if len(path) - 2 < graph.least_stops else 0.0
    kept = 0
    for index in range(len(candidates)):
        node = candidates[index]
        fits = shares[index] < 0
        duty = DUTY if graph.required[node] or graph.one_of[node] else 0.0
        for position in range(1, 1 if fits else len(path)):
            before, after = path[position - 1], path[position]
            set_off = begin[position - 1] + graph.stay[before]
            arrival = set_off + graph.travel[before, node]
            onward = graph.stay[node] + graph.travel[node, after]
            if arrival + onward > latest[position]:
                continue
            stay_begins = first_begin(graph.windows, node, arrival)
            if stay_begins + onward > latest[position]:
                continue
            fits = True
            delay = max(0.0, stay_begins + onward - set_off - graph.travel[before, after])
            gain = (
                shares[index] * worth_at(graph.worth, node, stay_begins)
                + graph.leg_worth[before, node]
                + graph.leg_worth[node, after]
                - graph.leg_worth[before, after]
                - graph.wait_price * (stay_begins - arrival)
                + mood.eagerness
            )
            appeal = gain / (delay + mood.patience_minutes) if gain > 0 else gain
            appeal = appeal * mood.liking[node] + duty
            if appeal > best_appeal:
                best_index, best_position, best_appeal = kept, position, appeal
        if fits:
            candidates[kept] = node
            kept += 1
    if best_index == NOWHERE:
        return NOWHERE, NOWHERE, candidates
    node = candidates[best_index]
    candidates[best_index] = candidates[kept - 1]
    return node, best_position, candidates[: kept - 1]


@compiled
def filled(graph: Graph, path: Ints, mood: Mood) -> tuple[Ints, int]:
    """The path with stops added until none is worth adding, and the insertions weighed."""
    candidates = np.empty(len(graph.stay), np.int64)
    for node in range(len(candidates)):
        candidates[node] = node
    for at in range(len(path)):
        candidates[path[at]] = NOWHERE
    kept = 0
    for node in range(len(candidates)):
        if candidates[node] != NOWHERE:
            candidates[kept] = node
            kept += 1
    candidates = candidates[:kept]
    work = 0
    while len(path) - 2 < graph.most_stops:
        work += (len(candidates) + 10) * (len(path) + 4)
        node, position, candidates = best_insertion(graph, path, candidates, mood)
        if node == NOWHERE:
            break
        path = with_stop(path, position, node)
    return path, work
