"""Runs the sampler's chains and averages their samples."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.arrays import Floats
from engine.next_stop.convergence import Convergence
from engine.next_stop.gibbs import BY_POPULARITY, Circles, Counts, State, Steps, sweep
from engine.next_stop.matrices import tally
from engine.progress import Progress
from engine.settings.next_stop import NextStopSettings

THREADS = 2
STEPS_BETWEEN_REPORTS = 300_000


class Priors(NamedTuple):
    """Rho; sigma for each place; alpha for each user and topic; delta summed over places."""

    switch: float
    popular: Floats
    taste: Floats
    step: float


class Problem(NamedTuple):
    """Everything that stays fixed while sampling."""

    steps: Steps
    circles: Circles
    priors: Priors


@dataclass(frozen=True, eq=False)
class Posterior:
    """The counts averaged over all samples.

    Attributes:
        moves: n ZV, with one row for each origin and topic, and one column for each place.
    """

    counts: Counts
    moves: sparse.csr_array
    convergence: Convergence


def counts_of(problem: Problem, state: State) -> Counts:
    steps, priors = problem.steps, problem.priors
    (users, topics), places = priors.taste.shape, len(priors.popular)
    by_topic = state.choice != BY_POPULARITY
    topic = state.choice[by_topic]
    popular = priors.popular + np.bincount(steps.place[~by_topic], minlength=places)
    taste = priors.taste + tally(state.person[by_topic], topic, (users, topics)).toarray()
    return Counts(
        switch=priors.switch + tally(steps.user, by_topic, (users, 2)).toarray(),
        popular=popular,
        popular_total=popular.sum(keepdims=True),
        taste=taste,
        taste_total=taste.sum(axis=1),
        leaving=priors.step + tally(steps.origin[by_topic], topic, (places, topics)).toarray(),
    )


class Chain:
    """One run of the sampler, with its own random numbers."""

    def __init__(self, problem: Problem, seed: int, number: int) -> None:
        self._problem = problem
        self._rng = np.random.default_rng([seed, number])
        steps = problem.steps
        # Chains start far apart, or their agreement would prove nothing.
        by_topic = self._rng.random(len(steps.user)) < (0.8, 0.2)[number % 2]
        own_topic = np.repeat(steps.pair_topic, np.diff(steps.pair_starts))
        self.state = State(steps.user.copy(), np.where(by_topic, own_topic, BY_POPULARITY))
        self.counts = counts_of(problem, self.state)
        self.trace: list[float] = []
        self.sample_count = 0
        self.count_sums = [np.zeros_like(table) for table in self.counts]
        self.move_sums = sparse.csr_array(self._moves_shape)

    def advance(self) -> None:
        steps, circles, _ = self._problem
        draws = self._rng.random((len(steps.user), 2))
        log_probability = sweep(steps, circles, self.counts, self.state, draws)
        self.trace.append(log_probability / max(len(steps.user), 1))

    def take_sample(self) -> None:
        steps, choice = self._problem.steps, self.state.choice
        by_topic = choice != BY_POPULARITY
        row = steps.origin * self.counts.taste.shape[1] + choice
        self.move_sums += tally(row[by_topic], steps.place[by_topic], self._moves_shape)
        for total, table in zip(self.count_sums, self.counts, strict=True):
            total += table
        self.sample_count += 1

    @property
    def _moves_shape(self) -> tuple[int, int]:
        return self.counts.leaving.size, len(self.counts.popular)


def run_chains(
    problem: Problem, settings: NextStopSettings, seed: int, progress: Progress
) -> Posterior:
    chains = [Chain(problem, seed, number) for number in range(settings.chains)]
    sweeps = range(settings.burn_in + settings.sweeps)
    sampled = range(sweeps[-1], settings.burn_in - 1, -settings.thinning)
    stride = max(1, STEPS_BETWEEN_REPORTS // max(len(problem.steps.user), 1000))
    with ThreadPoolExecutor(THREADS) as pool:
        for start in sweeps[::stride]:
            progress(start / len(sweeps), "Learning where people go next")
            list(pool.map(partial(_run, sweeps[start : start + stride], sampled), chains))

    samples = sum(chain.sample_count for chain in chains)
    tables = zip(*(chain.count_sums for chain in chains), strict=True)
    return Posterior(
        counts=Counts(*(np.sum(by_chain, axis=0) / samples for by_chain in tables)),
        moves=sum((chain.move_sums for chain in chains[1:]), chains[0].move_sums) / samples,
        convergence=Convergence(np.array([chain.trace for chain in chains]), settings.burn_in),
    )


def _run(sweeps: range, sampled: range, chain: Chain) -> None:
    for number in sweeps:
        chain.advance()
        if number in sampled:
            chain.take_sample()
