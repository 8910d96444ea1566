"""The default ranking: who visits a place, kept apart from how many do.

Who visits, and how, gives the probability that a place is a sight. The score is the logarithm of
that probability times the number of independent visitors.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import expit, log_expit, logit

from engine.arrays import Floats
from engine.city import KINDS, City
from engine.city.kinds import UNKNOWN, is_chain
from engine.progress import Progress
from engine.ranking.evidence import Evidence, gather_evidence
from engine.ranking.mixture import Readings, fit_classes
from engine.ranking.model import Ranking, best_first, mean_over_places, visited
from engine.settings.ranking import RankingSettings

Idea = Literal["friends", "rushes", "passing", "behaviour", "experience", "kinds", "chains", "size"]

SIGN_WEIGHTS = {"one_off": 1, "daytime": 1, "weekend": 1, "mid_outing": 1, "short_stay": 0.5}
PSEUDO_VISITORS = 8
PSEUDO_PLACES = 3
CHAIN_LOG_ODDS = -2
SIZE_POWER = 0.5  # a sight's prior odds grow with this power of its visitors
DISTRICT_SPREAD_M = 200  # a wider cluster is not what its busiest venue is, unless an airport
DISTRICT_CHANCE = 0.43  # the paper found 75 of its 175 clusters interesting
LEAST_WITNESSES = 1e-3
CAUTION = 2  # the power of the probability in the score: no crowd should carry a doubtful place


def sipf_plus(
    city: City,
    settings: RankingSettings,
    seed: int,
    progress: Progress,
    without: Collection[Idea] = (),
) -> Ranking:
    """Fit twice: on behaviour, and then also on the travel experience that the first fit shows.

    `without` leaves ideas out, to measure what each is worth.
    """
    evidence = _without_discounts(gather_evidence(city, settings.group_rounds, seed), without)
    prior = _prior_log_odds(city, _witnesses(evidence), settings.interesting_share, without)

    reading = np.zeros(len(evidence.user))
    if "behaviour" not in without:
        for name, sign in evidence.signs.items():
            reading += SIGN_WEIGHTS[name] * _standardised(city, evidence, sign)
    fit = fit_classes(_readings(evidence, reading, prior), city.shown, settings, progress)
    if "experience" not in without:
        reading += _standardised(
            city, evidence, experience_elsewhere(evidence, expit(fit.log_odds))
        )
        fit = fit_classes(_readings(evidence, reading, prior), city.shown, settings, progress)

    probability = expit(fit.log_odds)
    score = np.log1p(independent_visitors(evidence)) + CAUTION * log_expit(fit.log_odds)
    return Ranking(
        method="sipf-plus",
        score=score,
        probability=probability,
        order=best_first(city, score),
        experience=mean_over_places(visited(city), probability),
        trace=fit.log_likelihoods,
        trace_label="Log-likelihood",
        converged=fit.converged,
    )


def independent_visitors(evidence: Evidence) -> Floats:
    """For each place, its visitors after all three discounts."""
    return evidence.total(evidence.weight * evidence.passing_weight)


def experience_elsewhere(evidence: Evidence, probability: Floats) -> Floats:
    """For each visitor of each place, the share of sights among their other places.

    Leaving the place itself out keeps it from vouching for itself.
    """
    weight, user = evidence.weight, evidence.user
    sights = weight * probability[evidence.place]
    other_sights = np.bincount(user, sights)[user] - sights
    other_places = np.bincount(user, weight)[user] - weight
    usual = sights.sum() / weight.sum()
    return np.asarray((other_sights + PSEUDO_PLACES * usual) / (other_places + PSEUDO_PLACES))


def _prior_log_odds(
    city: City, witnesses: Floats, share: float | None, without: Collection[Idea]
) -> Floats:
    """What a place's kind, name and size say, before its visits are read."""
    places = city.places
    is_district = (places["spread_m"] > DISTRICT_SPREAD_M) & (places["kind"] != "airport")
    kinds = places["kind"].mask(is_district | ("kinds" in without), UNKNOWN)
    chance = kinds.map({key: kind.sight_chance for key, kind in KINDS.items()})
    chance = chance.mask(is_district, DISTRICT_CHANCE)
    if share is not None:
        chance = chance.mask(kinds == UNKNOWN, share)
    prior = logit(chance.to_numpy(dtype=np.float64))
    if "chains" not in without:
        own_names = places["name"].where(places["is_named"] & ~is_district, "")
        prior += CHAIN_LOG_ODDS * is_chain(own_names)
    if "size" not in without:
        prior += SIZE_POWER * np.log(witnesses / np.median(witnesses[city.shown]))
    return prior


def _standardised(city: City, evidence: Evidence, sign: Floats) -> Floats:
    """A sign in units of how much it differs between places, so that signs can be added up."""
    centred = sign - np.average(sign, weights=evidence.weight)
    by_place = evidence.total(evidence.weight * centred) / (_witnesses(evidence) + PSEUDO_VISITORS)
    spread = by_place[city.shown].std()
    return np.zeros_like(sign) if np.isclose(spread, 0) else centred / spread


def _readings(evidence: Evidence, reading: Floats, prior: Floats) -> Readings:
    witnesses = _witnesses(evidence)
    mean = evidence.total(evidence.weight * reading) / witnesses
    degrees_of_freedom = len(reading) - np.count_nonzero(evidence.total(evidence.weight))
    within = ((reading - mean[evidence.place]) ** 2).sum() / max(degrees_of_freedom, 1)
    return Readings(mean, within / witnesses, prior)


def _witnesses(evidence: Evidence) -> Floats:
    return np.maximum(evidence.total(evidence.weight), LEAST_WITNESSES)


def _without_discounts(evidence: Evidence, without: Collection[Idea]) -> Evidence:
    whole = np.ones(len(evidence.user))
    return replace(
        evidence,
        friend_weight=whole if "friends" in without else evidence.friend_weight,
        rush_weight=whole if "rushes" in without else evidence.rush_weight,
        passing_weight=whole if "passing" in without else evidence.passing_weight,
    )
