import numpy as np
import pandas as pd
import pytest

from engine.evaluation.metrics import interval_text, mean_intervals, rank_scores


def test_metrics_match_a_case_worked_by_hand():
    scores = rank_scores(np.array([1, 3, 10, 11, 63, np.inf]))
    assert scores["S@10"].tolist() == scores["R@10"].tolist() == [1, 1, 1, 0, 0, 0]
    assert scores["P@5"].tolist() == [0.2, 0.2, 0, 0, 0, 0]
    assert scores["MRR"].tolist() == pytest.approx([1, 1 / 3, 1 / 10, 1 / 11, 1 / 63, 0])
    assert scores["DCG"].tolist() == pytest.approx([3, 1.5, 0.8672, 0.8368, 0, 0], abs=1e-4)


def test_an_interval_is_as_wide_as_theory_says():
    coin = mean_intervals(pd.DataFrame({"heads": [0.0, 1.0] * 200}), seed=0).loc["heads"]
    assert (coin["mean"], coin["cases"]) == (0.5, 400)
    assert (coin["low"], coin["high"]) == pytest.approx((0.451, 0.549), abs=0.007)


def test_all_columns_are_resampled_alike_and_the_seed_repeats_it():
    scores = pd.DataFrame({"a": np.random.default_rng(0).random(50)}).eval("b = a + 1")
    figures = mean_intervals(scores, seed=3)
    assert figures.loc["b", "low"] == pytest.approx(figures.loc["a", "low"] + 1)
    assert figures.equals(mean_intervals(scores, seed=3))


def test_one_case_is_its_own_interval():
    assert interval_text(mean_intervals(pd.DataFrame({"a": [0.25]}), 0)) == [
        "0.250 (0.250 to 0.250)"
    ]
