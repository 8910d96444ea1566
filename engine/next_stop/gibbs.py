"""One sweep of SSTREC's collapsed Gibbs sampler.

Each step has a `person` whose taste it follows (the paper's f) and a `choice`: a topic (d = 1, z)
or popularity (d = 0). The table of topic by previous place by place is never stored: the steps are
sorted, so its one row in use is counted afresh from the steps between the same two places.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiled import compiled

BY_POPULARITY = -1


class Steps(NamedTuple):
    """The observed steps, sorted by origin and place.

    Attributes:
        pair_starts: where each run of steps between the same two places starts, and the end.
        pair_prior: for each run, its delta before it is scaled for a topic.
        pair_topic: for each run, the topic of the place stepped to.
        topic_scale: shape (places, topics). Makes each origin's delta add up to the step prior.
        off_topic: a further factor on delta for a place outside the topic.
    """

    user: Ints
    origin: Ints
    place: Ints
    pair_starts: Ints
    pair_prior: Floats
    pair_topic: Ints
    topic_scale: Floats
    off_topic: float


class Circles(NamedTuple):
    """Each user and their friends, with fixed weights (phi UF), as compressed rows."""

    starts: Ints
    person: Ints
    weight: Floats


class Counts(NamedTuple):
    """The paper's counts, each with its prior added.

    Attributes:
        switch: shape (users, 2). Steps by popularity and by topic (n UD + rho).
        popular: each place's steps by popularity (n V + sigma).
        taste: shape (users, topics). Steps that followed each person (n ZU + alpha).
        leaving: shape (places, topics). Steps from each place (n ZV + delta, over all places).
    """

    switch: Floats
    popular: Floats
    popular_total: Floats
    taste: Floats
    taste_total: Floats
    leaving: Floats


class State(NamedTuple):
    """What is sampled for each step."""

    person: Ints
    choice: Ints


@compiled
def sweep(steps: Steps, circles: Circles, counts: Counts, state: State, draws: Floats) -> float:
    """Resample every step, with two uniform draws each. Returns the steps' log-probability."""
    topics = counts.taste.shape[1]
    in_pair, choices = np.empty(topics), np.empty(topics + 1)
    people = np.empty(len(counts.taste))
    log_probability = 0.0
    for pair in range(len(steps.pair_prior)):
        count_pair(steps, state, pair, in_pair)
        for step in range(steps.pair_starts[pair], steps.pair_starts[pair + 1]):
            user, person = steps.user[step], state.person[step]
            count_step(steps, counts, in_pair, step, person, state.choice[step], -1.0)

            total = weigh_choices(steps, counts, in_pair, step, person, choices)
            choice = _drawn(choices, topics + 1, total * draws[step, 0]) - 1
            log_probability += np.log(total)

            first, size = circles.starts[user], circles.starts[user + 1] - circles.starts[user]
            total = weigh_people(circles, counts, user, choice, people)
            person = circles.person[first + _drawn(people, size, total * draws[step, 1])]

            state.person[step], state.choice[step] = person, choice
            count_step(steps, counts, in_pair, step, person, choice, 1.0)
    return log_probability


@compiled
def count_pair(steps: Steps, state: State, pair: int, in_pair: Floats) -> None:
    """Fill in n ZV + delta of one pair of places, for each topic."""
    start, end = steps.pair_starts[pair], steps.pair_starts[pair + 1]
    origin, own_topic = steps.origin[start], steps.pair_topic[pair]
    prior = steps.pair_prior[pair]
    for topic in range(len(in_pair)):
        in_pair[topic] = prior * steps.off_topic * steps.topic_scale[origin, topic]
    in_pair[own_topic] = prior * steps.topic_scale[origin, own_topic]
    for step in range(start, end):
        if state.choice[step] != BY_POPULARITY:
            in_pair[state.choice[step]] += 1


@compiled
def count_step(
    steps: Steps, counts: Counts, in_pair: Floats, step: int, person: int, choice: int, by: float
) -> None:
    """Put a step into the counts (by 1), or take it out (by -1)."""
    if choice == BY_POPULARITY:
        counts.switch[steps.user[step], 0] += by
        counts.popular[steps.place[step]] += by
        counts.popular_total[0] += by
    else:
        counts.switch[steps.user[step], 1] += by
        counts.taste[person, choice] += by
        counts.taste_total[person] += by
        counts.leaving[steps.origin[step], choice] += by
        in_pair[choice] += by


@compiled
def weigh_choices(
    steps: Steps, counts: Counts, in_pair: Floats, step: int, person: int, weights: Floats
) -> float:
    """Equations 4 to 6 given the person: popularity first, then each topic. Returns the sum."""
    user, origin = steps.user[step], steps.origin[step]
    by_topic = counts.switch[user, 1] / (counts.switch[user, 0] + counts.switch[user, 1])
    total = (1 - by_topic) * counts.popular[steps.place[step]] / counts.popular_total[0]
    weights[0] = total
    scale = by_topic / counts.taste_total[person]
    for topic in range(len(in_pair)):
        weight = scale * counts.taste[person, topic] * in_pair[topic] / counts.leaving[origin, topic]
        weights[topic + 1] = weight
        total += weight
    return float(total)


@compiled
def weigh_people(
    circles: Circles, counts: Counts, user: int, choice: int, weights: Floats
) -> float:
    """Equation 4 given the choice, for each of the user's circle. Returns the sum."""
    first, total = circles.starts[user], 0.0
    for member in range(first, circles.starts[user + 1]):
        weight, person = circles.weight[member], circles.person[member]
        if choice != BY_POPULARITY:
            weight *= counts.taste[person, choice] / counts.taste_total[person]
        weights[member - first] = weight
        total += weight
    return total


@compiled
def _drawn(weights: Floats, size: int, target: float) -> int:
    """The first index at which the running sum passes the target."""
    reached = 0.0
    for index in range(size - 1):
        reached += weights[index]
        if reached > target:
            return index
    return size - 1
