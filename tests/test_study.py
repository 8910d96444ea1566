import pytest

from engine.api import InputError


def test_a_change_recomputes_only_what_depends_on_it(sample_study):
    other_ranking = sample_study.changed({"ranking.method": "voting"})
    assert other_ranking.city is sample_study.city
    assert other_ranking.next_stop is sample_study.next_stop
    assert other_ranking.ranking is not sample_study.ranking
    assert sample_study.changed({"next_stop.topics": 5}).ranking is sample_study.ranking


def test_a_change_to_how_files_are_read_is_not_silently_ignored(sample_study):
    with pytest.raises(InputError, match="open_study"):
        sample_study.changed({"intake.clock_shift_hours": 3})
