import pytest

from engine.intake import read_city
from engine.settings.intake import AreaSettings


@pytest.mark.parametrize(
    ("name", "rows", "users", "pairs", "busiest"),
    [
        ("gowalla-new-york", 138_957, 7_115, 15_021, "New York"),
        ("foursquare-new-york", 47_062, 1_665, 2_644, "New York"),
        ("gowalla-world", 157_251, 1_000, 7_711, "Austin"),
        ("gowalla-cambridge", 1_871, 191, 0, "Cambridge"),
    ],
)
def test_the_checkin_sets_load_as_they_are(public_study, name, rows, users, pairs, busiest):
    report = public_study(name).dataset.report
    assert (report.rows_read, report.users, report.friend_pairs) == (rows, users, pairs)
    assert (report.cities[0].name, report.clock, report.warnings) == (busiest, "reliable", ())
    assert report.rows_kept + sum(report.rejected.values()) == rows
    assert report.rows_kept > 0.999 * rows


def test_the_world_has_its_cities_under_plain_names(public_study):
    zones = {city.name: city.timezone for city in public_study("gowalla-world").dataset.cities}
    assert {"San Francisco", "San Jose", "New York", "Dallas"} < set(zones)
    assert zones["Stockholm"] == "Europe/Stockholm"


@pytest.mark.parametrize(
    ("checkins", "clock"),
    [
        ("flickr-photos/osaka-photos.csv", "reliable"),
        ("flickr-photos/toronto-photos.csv", "doubtful"),
        ("flickr-trips/edinburgh-visits.csv", "doubtful"),
        ("flickr-trips/glasgow-visits.csv", "doubtful"),
        ("flickr-trips/melbourne-visits.csv", "reliable"),
        ("flickr-trips/osaka-visits.csv", "reliable"),
        ("flickr-trips/toronto-visits.csv", "doubtful"),
    ],
)
def test_the_flickr_sets_load_with_their_places(load, data_folder, checkins, clock):
    path = data_folder / checkins
    name = path.name.partition("-")[0]
    tables = read_city(load(path, venues=path.with_name(f"{name}-places.csv")), AreaSettings())
    assert (tables.name, tables.clock) == (name.title(), clock)
    assert (tables.venues["category"] != "").all()
    assert not tables.venues["name"].str.contains("[_%]").any()
    assert tables.checkins["stay_minutes"].notna().all() == ("trips" in checkins)


def test_osakas_place_with_tokyos_coordinates_is_pointed_out(load, data_folder):
    folder = data_folder / "flickr-photos"
    dataset = load(folder / "osaka-photos.csv", venues=folder / "osaka-places.csv")
    assert "All check-ins in Tokyo are at one place" in dataset.report.warnings[0]
