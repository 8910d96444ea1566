"""The settings that have been run."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.settings import Settings
from engine.tuning.presets import tuned_values


@dataclass(frozen=True)
class Run:
    """Only the tuned settings: with the data, they give the results again, in any city."""

    number: int
    values: Mapping[str, object]


History = tuple[Run, ...]


def recorded(history: History, settings: Settings) -> tuple[History, Run]:
    """The history with these settings in it, and their run. Going back to a run adds none."""
    values = tuned_values(settings)
    for run in history:
        if run.values == values:
            return history, run
    run = Run(len(history) + 1, values)
    return (*history, run), run
