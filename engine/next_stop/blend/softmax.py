"""Learns the weight of each signal."""

from collections.abc import Collection

import numpy as np
from scipy.special import softmax

from engine.arrays import Floats
from engine.next_stop.blend.examples import Examples
from engine.next_stop.blend.weights import STARTING_WEIGHTS
from engine.progress import Progress, no_progress

PULL_TO_START = 30.0
MAX_ROUNDS = 20
MAX_MOVE = 0.25
SETTLED_MOVE = 0.01


def learn_weights(
    examples: Examples, names: Collection[str] = STARTING_WEIGHTS, progress: Progress = no_progress
) -> dict[str, float]:
    """The likeliest weights of these signals, under a Gaussian prior around the starting ones.

    By Newton's method, with its steps kept short.
    """
    signals = examples.signals[..., [list(STARTING_WEIGHTS).index(name) for name in names]]
    gaps = np.ascontiguousarray(signals - signals[:, :1], dtype=np.float64)
    with np.errstate(divide="ignore"):
        offsets = np.log(examples.stands_for)
    start = np.array([STARTING_WEIGHTS[name] for name in names])
    weights = start.copy()
    for number in range(MAX_ROUNDS if len(gaps) else 0):
        progress(number / MAX_ROUNDS, "Weighing what matters for a next stop")
        slope, curvature = _derivatives(gaps, softmax(gaps @ weights + offsets, axis=1))
        move = np.linalg.solve(
            curvature + PULL_TO_START * np.eye(len(start)),
            slope + PULL_TO_START * (weights - start),
        )
        size = np.abs(move).max()
        weights -= move * MAX_MOVE / max(size, MAX_MOVE)
        if size < SETTLED_MOVE:
            break
    return dict(zip(names, weights.tolist(), strict=True))


def _derivatives(gaps: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Of minus the log-likelihood, where `gaps` are each place's signals less the answer's."""
    expected = np.einsum("cp,cps->cs", chances, gaps)
    spread = (gaps * np.sqrt(chances)[..., None]).reshape(-1, gaps.shape[-1])
    return expected.sum(axis=0), spread.T @ spread - expected.T @ expected
