"""Two classes of place, sights and others, fitted by EM to one reading of each place.

A place's reading is the mean of its visitors' readings. Given its class, it is normal around the
class's mean, with variance `between + within / witnesses`. So a few visitors leave a place near
its prior, and many cannot make the verdict surer than places of one class are alike.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_expit

from engine.arrays import Floats, Ints
from engine.progress import Progress
from engine.ranking.em import TINY, Fit, run_em
from engine.settings.ranking import RankingSettings

# In standard deviations of the places' true readings. Real readings form one long-tailed hump,
# on which a free fit can settle for two classes that are the same.
LEAST_SEPARATION = 1.5
LEAST_VARIANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Readings:
    """For each place: its reading, the variance that chance gives it, and its prior log-odds."""

    mean: Floats
    noise: Floats
    prior: Floats

    def of(self, places: Ints) -> "Readings":
        return Readings(self.mean[places], self.noise[places], self.prior[places])


@dataclass(frozen=True)
class Classes:
    """The mean reading of each class, and the variance between the places of one class."""

    sight: float
    other: float
    between: float


def fit_classes(
    readings: Readings, learn_from: Ints, settings: RankingSettings, progress: Progress
) -> Fit:
    """Fit the classes on some of the places, and give the log-odds of all."""
    known = readings.of(learn_from)
    variance = max(known.mean.var(), LEAST_VARIANCE)
    gap = LEAST_SEPARATION * np.sqrt(max(variance - known.noise.mean(), variance / 2))
    classes = Classes(known.mean.mean() + gap, known.mean.mean(), variance / 2)

    def step(probability: Floats) -> tuple[Floats, float]:
        nonlocal classes
        classes = m_step(known, probability, classes.between, gap)
        return e_step(known, classes)

    fit = run_em(step, e_step(known, classes)[0], settings, progress)
    return replace(fit, log_odds=e_step(readings, classes)[0])


def e_step(readings: Readings, classes: Classes) -> tuple[Floats, float]:
    """The log-odds that each place is a sight, and the log-likelihood of the readings."""
    variance = classes.between + readings.noise
    as_sight = log_expit(readings.prior) - (readings.mean - classes.sight) ** 2 / (2 * variance)
    as_other = log_expit(-readings.prior) - (readings.mean - classes.other) ** 2 / (2 * variance)
    log_likelihood = np.logaddexp(as_sight, as_other) - np.log(2 * np.pi * variance) / 2
    return as_sight - as_other, float(log_likelihood.sum())


def m_step(readings: Readings, probability: Floats, between: float, least_gap: float) -> Classes:
    """The best means that lie `least_gap` or more apart, then a variance that fits no worse."""
    precision = 1 / (between + readings.noise)
    sight, other = (
        np.average(readings.mean, weights=precision * np.maximum(membership, TINY))
        for membership in (probability, 1 - probability)
    )
    if sight - other < least_gap:
        other = np.average(readings.mean - probability * least_gap, weights=precision)
        sight = other + least_gap
    squares = (
        probability * (readings.mean - sight) ** 2
        + (1 - probability) * (readings.mean - other) ** 2
    )
    # The maximum of a lower bound that touches the likelihood at the present variance.
    between *= np.sqrt(squares @ precision**2 / precision.sum())
    return Classes(float(sight), float(other), max(between, LEAST_VARIANCE))
