import pytest

from tests.builders import make_city

STEP_DEGREES = 0.0005  # about 55 m


def city_of(*names, steps=1, changes=None):
    """Venues in a line, each with fewer visitors than the one before, and none in common."""
    rows = [(f"{v}-{u}", v, "2024-05-04") for v in range(len(names)) for u in range(9 - v)]
    venues = {
        v: {"name": name, "lat": 40 + v * steps * STEP_DEGREES, "lon": -74}
        for v, name in enumerate(names)
    }
    return make_city(rows, venues, changes=changes)


@pytest.mark.parametrize("part", ["mill park", "Mill Park Fountain", "The Pond at Mill Park"])
def test_a_part_joins_its_sight_which_keeps_its_id_and_name(part):
    places = city_of("Mill Park", part).places
    assert places[["place_id", "name", "visitors"]].to_numpy().tolist() == [["0", "Mill Park", 17]]


@pytest.mark.parametrize("other", ["Mill Park Hotel", "Mill Park Zoo", "Mill Park Station", ""])
def test_a_neighbour_that_borrows_the_name_stays_apart(other):
    assert len(city_of("Mill Park", other).places) == 2


def test_nameless_distant_and_chain_venues_stay_apart():
    assert len(city_of("", "").places) == 2
    assert len(city_of("Mill Park", "Mill Park Fountain", steps=5).places) == 2
    assert len(city_of("Bean Co", "Bean Co", "Bean Co", steps=3).places) == 3


def test_a_distance_of_zero_merges_nothing():
    assert (
        len(city_of("Mill Park", "Mill Park", steps=0, changes={"places.merge_m": 0}).places) == 2
    )


def test_a_sight_may_have_several_parts():
    assert len(city_of("Mill Park", "Mill Park Fountain", "The Pond at Mill Park").places) == 1
