"""Steps to learn the weights from, each described by a city that has not seen it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.arrays import Flags, Floats, Ints
from engine.city import City
from engine.next_stop.blend.evidence import Evidence
from engine.next_stop.blend.options import Options, Values
from engine.next_stop.blend.weights import STARTING_WEIGHTS
from engine.next_stop.gravity import decay, metres_between
from engine.next_stop.matrices import pick
from engine.next_stop.queries import Traveller
from engine.next_stop.situations import Histories, Situations
from engine.next_stop.sstrec import Sstrec
from engine.next_stop.topics import find_topics
from engine.progress import Progress
from engine.settings.next_stop import NextStopSettings

MAX_CASES = 4000
MAX_FOLDS = 5
RIVALS = 60
PAIRS_A_BATCH = 2_000_000
MAX_CASES_A_BATCH = 250
SHORT_RUN = {"chains": 1, "burn_in": 10, "sweeps": 12, "thinning": 3}


class Examples(NamedTuple):
    """Each case's true place first, and then a sample of its rivals.

    Attributes:
        signals: shape (cases, 1 + rivals, signals), in the order of STARTING_WEIGHTS.
        stands_for: shape (cases, 1 + rivals). How many places each one represents.
    """

    signals: Values
    stands_for: Floats


def held_out_examples(
    city: City, settings: NextStopSettings, seed: int, progress: Progress
) -> Examples:
    rng = np.random.default_rng(seed)
    histories, quick = Histories(city), settings.model_copy(update=SHORT_RUN)
    width = 1 + min(RIVALS, len(city.shown))
    parts = [
        Examples(np.empty((0, width, len(STARTING_WEIGHTS)), np.float32), np.empty((0, width)))
    ]
    folds = _folds(city, rng)
    for number, fold in enumerate(folds):
        report = _report_of(progress, number / len(folds))
        seen = city.only(~_given_away_by(city, fold))
        # As in real use, only a place that has enough other visitors can be the answer.
        cases = fold[fold["place"].isin(seen.shown)]
        if cases.empty:
            continue
        sstrec = Sstrec(seen, find_topics(seen, settings.topics, seed), quick, seed, report)
        for part in _described(cases, Evidence(seen, sstrec), histories, width, rng):
            report(0, "")
            parts.append(part)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _report_of(progress: Progress, share_done: float) -> Progress:
    return lambda _share, _step: progress(share_done, "Learning what matters for a next stop")


def _folds(city: City, rng: np.random.Generator) -> list[pd.DataFrame]:
    """Steps to new places: everyone's latest first, so that a few busy people do not decide.

    A fold hides at most a fifth of such steps, so a large city needs only one.
    """
    first_visits = city.visits.drop_duplicates(["user", "place"]).index
    steps = city.steps[city.steps.index.isin(first_visits) & city.steps["place"].isin(city.shown)]
    steps = steps.assign(left_at=city.visits["time"].shift())
    lateness = steps.groupby("user").cumcount(ascending=False) + rng.random(len(steps))
    cases = steps.iloc[rng.permutation(np.argsort(lateness.to_numpy())[:MAX_CASES])]
    count = int(np.ceil(MAX_FOLDS * len(cases) / max(len(steps), 1)))
    return [cases.iloc[start::count] for start in range(count)]


def _given_away_by(city: City, cases: pd.DataFrame) -> Flags:
    """Each case's visit, the rest of its outing, and its user's later visits to the same place."""
    visits = city.visits
    is_case = pd.Series(visits.index.isin(cases.index))
    rest_of_outing = is_case.groupby(visits["outing"]).cummax()
    same_place = is_case.groupby([visits["user"], visits["place"]]).cummax()
    return (rest_of_outing | same_place).to_numpy()


def _described(
    cases: pd.DataFrame,
    evidence: Evidence,
    histories: Histories,
    width: int,
    rng: np.random.Generator,
) -> Iterator[Examples]:
    city = evidence.city
    size = min(MAX_CASES_A_BATCH, 1 + PAIRS_A_BATCH // len(city.shown))
    for start in range(0, len(cases), size):
        batch = cases.iloc[start : start + size]
        travellers = [Traveller(user) for user in batch["user"].tolist()]
        times = pd.DatetimeIndex(batch["left_at"])
        who = histories.situations(travellers, times, until=batch.index.to_numpy())
        previous, answers = batch["origin"].to_numpy(), batch["place"].to_numpy()
        rivals, stands_for = _sampled_rivals(city, who, previous, answers, width - 1, rng)
        places = np.column_stack([answers, rivals])
        signals = dict(evidence.signals(Options(city, who, previous, places)))
        yield Examples(
            np.stack([signals[name] for name in STARTING_WEIGHTS], axis=-1, dtype=np.float32),
            np.column_stack([np.ones(len(batch)), stands_for]),
        )


def _sampled_rivals(
    city: City, who: Situations, previous: Ints, answers: Ints, count: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Priority sampling by gravity: the likely places for certain, and a few that stand for the rest.

    The padding stands for nothing, and fills the sample in a city with too few places.
    """
    shown = np.append(city.shown, np.repeat(city.shown[0], count))
    pull = np.append(city.places["visitors"].to_numpy()[city.shown], np.zeros(count))
    pull = pull.astype(np.float32) * decay(metres_between(city.positions_m, previous, shown[None]))
    pull *= (shown != answers[:, None]) & ~pick(who.visited.astype(bool), shown[None])
    priority = pull / (1 - rng.random(pull.shape, np.float32))
    order = np.argpartition(-priority, count, axis=1)
    chosen, threshold = order[:, :count], np.take_along_axis(priority, order[:, [count]], axis=1)
    pull = np.take_along_axis(pull, chosen, axis=1)
    stands_for = np.maximum(pull, threshold) / np.where(pull > 0, pull, np.inf)
    return shown[chosen], stands_for
