"""The default ranking: who visits a place, kept apart from how many do."""

import numpy as np
from scipy.special import expit, log_expit, logit

from engine.arrays import Floats
from engine.city import City
from engine.city.groups import friend_groups, friends_in_groups
from engine.progress import Progress
from engine.ranking.em import run_em
from engine.ranking.model import Ranking, best_first, mean_over_places, visited
from engine.settings.ranking import RankingSettings


def sipf_plus(city: City, settings: RankingSettings, seed: int, progress: Progress) -> Ranking:
    visits = visited(city)
    friends = friends_in_groups(city, friend_groups(city, settings.group_rounds, seed))
    cells = visits.tocoo()
    user, place = cells.row, cells.col
    weight = 1 / (1 + (friends @ visits)[user, place])
    places = len(city.places)
    total = np.bincount(place, weight, places)

    rows = city.visits
    gap = rows.groupby("user")["seconds"]
    traits = rows.assign(
        daytime=rows["hour"].between(10, 18),
        weekend=rows["weekday"] >= 5,
        midway=(gap.diff() <= 10800) & (gap.diff(-1) >= -10800),
    ).groupby(["user", "place"])[["daytime", "weekend", "midway"]].mean()
    traits["once"] = city.visit_counts.data == 1
    traits["brief"] = city.users["days_in_town"].to_numpy()[user] <= 7

    def standard(x: Floats) -> Floats:
        return np.asarray((x - x[city.shown].mean()) / max(x[city.shown].std(), 1e-6))

    x = np.zeros(places)
    for name, column in traits.astype(float).items():
        share = (np.bincount(place, weight * column, places) + 8 * column.mean()) / (total + 8)
        x += standard(logit(share.clip(1e-6, 1 - 1e-6))) / (2 if name in ("midway", "brief") else 1)
    prior = 2 * standard(x) - 2

    def step(probability: Floats) -> tuple[Floats, float]:
        own = weight * probability[place]
        mean = np.clip(own.sum() / weight.sum(), 1e-6, 1 - 1e-6)
        others = np.bincount(user, weight)[user] - weight
        experience = (np.bincount(user, own)[user] - own + 3 * mean) / (others + 3)
        lift = np.bincount(place, weight * (logit(experience) - logit(mean)), places)
        log_odds = prior + lift / np.sqrt(np.maximum(total, 1))
        return log_odds, float(np.abs(expit(log_odds) - probability).max())

    fit = run_em(step, prior, settings, progress)
    probability = expit(fit.log_odds)
    score = np.log(np.maximum(total, 0.5)) + log_expit(fit.log_odds)
    return Ranking(
        "sipf-plus",
        score,
        probability,
        best_first(city, score),
        mean_over_places(visits, probability),
        fit.log_likelihoods,
        "Largest change in a probability",
        fit.converged,
    )
