"""The default search: tear part of a route out, fill it again, and keep what is better."""

import numpy as np

from engine.arrays import Ints
from engine.compiled import compiled
from engine.routing.search.filling import Mood, filled
from engine.routing.search.problem import Graph, Problem
from engine.routing.search.schedule import NoRouteError, Schedule, schedule
from engine.routing.search.scoring import path_worth, shortfalls
from engine.routing.search.timing import begin_times

WORK_PER_EFFORT = 15_000_000


def best_route(problem: Problem, effort: float = 1.0, seed: int = 0) -> Schedule:
    """The worthiest route found that keeps every rule, or else `NoRouteError`.

    The work done is proportional to `effort`, whatever the problem's size and the machine's speed.
    """
    graph = problem.graph
    path = np.array([graph.start, graph.end])
    scale = float(np.abs(graph.worth).max()) or 1.0
    rng = np.random.default_rng(seed)
    path = _anneal(graph, path, scale, int(effort * WORK_PER_EFFORT), rng)
    found = schedule(problem, path[1:-1].tolist())
    if found.broken:
        raise NoRouteError(found)
    return found


@compiled
def _anneal(graph: Graph, path: Ints, scale: float, work: int, rng: np.random.Generator) -> Ints:
    best, best_merit, merit = path, -np.inf, -np.inf
    liking = np.empty(len(graph.stay))
    done = 0
    while done < work:
        first = 1 + int(rng.random() * (len(path) - 1))
        last = first + int(rng.random() * min(10, len(path)))
        trial = np.empty(len(path), np.int64)
        kept = 0
        for at in range(len(path)):
            if at == 0 or at == len(path) - 1 or not (first <= at <= last or rng.random() < 0.1):
                trial[kept] = path[at]
                kept += 1
        for node in range(len(liking)):
            liking[node] = 0.2 + rng.random()
        mood = Mood(liking, 0.1 + 20 * rng.random() ** 3, scale * rng.random() ** 8)
        trial, spent = filled(graph, trial[:kept], mood)
        done += spent + 200
        a, b, c, d = shortfalls(graph, trial)
        value = path_worth(graph, trial, begin_times(graph, trial))
        value -= 1e6 * scale * (8 * a + 4 * b + 2 * c + d)
        if value >= merit + 0.2 * scale * (1 - done / work) * np.log(1 - rng.random()):
            path, merit = trial, value
        if value > best_merit:
            best, best_merit = trial, value
    return best
