"""One sweep of SSTREC's collapsed Gibbs sampler.

Each step has a `person` whose taste it follows (the paper's f) and a `choice`: a topic (d = 1, z)
or popularity (d = 0). The table of topic by previous place by place is never stored: the steps are
sorted, so its one row in use is counted afresh from the steps between the same two places.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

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


class People(NamedTuple):
    """Two lists for each user, as compressed rows.

    Attributes:
        member: the user and then their friends.
        running_weight: the members' fixed weights (phi UF), as a running sum within each circle.
        label: the topics that the user has visited (L), the only ones they can pass on.
    """

    circle_starts: Ints
    member: Ints
    running_weight: Floats
    label_starts: Ints
    label: NDArray[np.uint32]  # unsigned, which spares the inner loop a test for negative indices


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
def sweep(steps: Steps, people: People, counts: Counts, state: State, draws: Floats) -> float:
    """Resample every step, with three uniform draws each. Returns the steps' log-probability."""
    topics = counts.taste.shape[1]
    in_pair, running = np.zeros(topics), np.zeros(topics + 1)
    log_probability = 0.0
    for pair in range(len(steps.pair_prior)):
        run = range(steps.pair_starts[pair], steps.pair_starts[pair + 1])
        for step in run:
            if state.choice[step] != BY_POPULARITY:
                in_pair[state.choice[step]] += 1
        for step in run:
            person = state.person[step]
            count_step(steps, counts, in_pair, step, person, state.choice[step], -1.0)

            total = weigh_choices(steps, people, counts, in_pair, pair, step, person, running)
            log_probability += np.log(total)
            option = _first_past(running, 0, total * draws[step, 0])
            label = people.label_starts[person] + option - 1
            choice = people.label[label] if option > 0 else BY_POPULARITY

            # One Metropolis step, so that a thousand friends cost little more than one.
            circle = people.circle_starts[steps.user[step]]
            other = people.member[_first_past(people.running_weight, circle, draws[step, 1])]
            if other != person and draws[step, 2] < odds_of_person(counts, choice, other, person):
                person = other

            state.person[step], state.choice[step] = person, choice
            count_step(steps, counts, in_pair, step, person, choice, 1.0)
        for step in run:
            in_pair[state.choice[step]] = 0
    return log_probability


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
    steps: Steps,
    people: People,
    counts: Counts,
    in_pair: Floats,
    pair: int,
    step: int,
    person: int,
    running: Floats,
) -> float:
    """Equations 4 to 6 for a step that is out of the counts, given its person.

    Fills in a running sum, over popularity and then the person's labels, and returns its end.
    """
    user, origin = steps.user[step], steps.origin[step]
    by_topic = counts.switch[user, 1] / (counts.switch[user, 0] + counts.switch[user, 1])
    total: float = (1 - by_topic) * counts.popular[steps.place[step]] / counts.popular_total[0]
    running[0] = total
    scale = by_topic / counts.taste_total[person]
    first, own_topic = people.label_starts[person], steps.pair_topic[pair]
    for option in range(people.label_starts[person + 1] - first):
        topic = people.label[first + option]
        delta = steps.pair_prior[pair] * steps.topic_scale[origin, topic]
        delta *= 1.0 if topic == own_topic else steps.off_topic
        chance = (in_pair[topic] + delta) / counts.leaving[origin, topic]
        total += scale * counts.taste[person, topic] * chance
        running[option + 1] = total
    return total


@compiled
def odds_of_person(counts: Counts, choice: int, other: int, person: int) -> float:
    """How much likelier the choice is from the other's taste than from this person's."""
    if choice == BY_POPULARITY:
        return 1.0
    theirs = counts.taste[other, choice] / counts.taste_total[other]
    return float(theirs * counts.taste_total[person] / counts.taste[person, choice])


@compiled
def _first_past(running: Floats, index: int, target: float) -> int:
    while running[index] < target:
        index += 1
    return index
