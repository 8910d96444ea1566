"""The prior guess at where a step leads, before any step is counted (the paper's delta)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.city import City
from engine.next_stop.gravity import decay, metres_between
from engine.next_stop.matrices import tally
from engine.next_stop.topics import Topics

OFF_TOPIC = 0.05
CELL_M = 100.0
PAIRS_A_BATCH = 100_000


@dataclass(frozen=True, eq=False)
class StepPrior:
    """Flat as published, or by gravity and topic. Zero beyond `reach_m` either way.

    Distances are between cells of a fine grid, so that adding the prior up for every origin takes
    time in proportion to the city's area, not to its places squared.
    """

    city: City
    topics: Topics
    reach_m: float
    by_gravity: bool

    @property
    def off_topic(self) -> float:
        return OFF_TOPIC if self.by_gravity else 1.0

    def weights(self, previous: Ints, places: Ints) -> Floats:
        """For places within the topic, in proportion to the prior."""
        return self._pull[places] * self._nearness(metres_between(self._cells_m, previous, places))

    @cached_property
    def totals(self) -> Floats:
        """The weights from each place, summed over all shown places. Shape (places, topics)."""
        shown = self.city.shown
        _, origins, cell_of = np.unique(self._cells_m @ [1, 1j], True, True)
        _, first, target_of = np.unique(cell_of[shown], True, True)
        shape = (len(first), len(self.topics))
        pull = tally(target_of, self.topics.of_place[shown], shape, self._pull[shown]).toarray()
        pull = self.off_topic * pull.sum(axis=1, keepdims=True) + (1 - self.off_topic) * pull
        pull = pull.astype(np.float32)
        batches = np.array_split(origins, 1 + len(origins) * len(first) // PAIRS_A_BATCH)
        targets = shown[first][None]
        totals = [
            self._nearness(metres_between(self._cells_m, batch, targets)) @ pull
            for batch in batches
        ]
        by_cell = np.concatenate(totals, dtype=np.float64)
        return np.asarray(np.where(by_cell > 0, by_cell, 1)[cell_of])

    def _nearness(self, metres: Floats) -> Floats:
        return np.asarray(
            (metres <= self.reach_m) * (decay(metres) if self.by_gravity else np.float32(1))
        )

    @cached_property
    def _pull(self) -> Floats:
        visitors = self.city.places["visitors"].to_numpy(dtype=np.float64)
        return visitors + 1 if self.by_gravity else np.ones(len(visitors))

    @cached_property
    def _cells_m(self) -> Floats:
        return np.round(self.city.positions_m / CELL_M) * CELL_M
