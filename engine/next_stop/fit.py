"""Fits the chosen method."""

from typing import get_args

from engine.city import City
from engine.next_stop.baselines import (
    Gravity,
    Markov,
    PhotographerBehaviour,
    Popularity,
    RandomChoice,
)
from engine.next_stop.blend import fit_blend
from engine.next_stop.model import NextStopModel
from engine.next_stop.scorer import Scorer
from engine.next_stop.situations import Histories
from engine.next_stop.sstrec import Sstrec
from engine.next_stop.topics import find_topics
from engine.progress import Progress, no_progress
from engine.settings.next_stop import Method, NextStopSettings

METHODS: tuple[Method, ...] = get_args(Method)


def fit_next_stop(
    city: City, settings: NextStopSettings, seed: int, progress: Progress = no_progress
) -> NextStopModel:
    city.require_shown_places()
    progress(0, "Finding topics")
    topics = find_topics(city, settings.topics, seed)
    scorer: Scorer
    match settings.method:
        case "random":
            scorer = RandomChoice(city, seed)
        case "markov":
            scorer = Markov(city)
        case "pbm":
            scorer = PhotographerBehaviour(city, settings.topics, seed)
        case "popularity":
            scorer = Popularity(city)
        case "gravity":
            scorer = Gravity(city)
        case "sstrec":
            scorer = Sstrec(city, topics, settings, seed, progress)
        case "sstrec-plus":
            scorer = fit_blend(city, topics, settings, seed, progress)
    return NextStopModel(city, topics, Histories(city), scorer)
