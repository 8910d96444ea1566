import pandas as pd

from tests.builders import make_city

SPOT = {"lat": 40.7, "lon": -74.0}


def noon(day):
    return pd.Timestamp("2024-01-01 12:00") + pd.Timedelta(days=day)


def test_a_lasting_place_is_not_named_after_the_parade_that_passed_it():
    daily = [(f"day{day}", f"kiosk{day % 3}", noon(day)) for day in range(150)]
    parade = [(f"fan{fan}", venue, noon(70)) for fan in range(60) for venue in ("parade", "fair")]
    venues = {f"kiosk{number}": SPOT | {"name": f"Kiosk {number}"} for number in range(3)}
    venues |= {"parade": SPOT | {"name": "Parade"}, "fair": {"lat": 40.75, "name": "Fair"}}
    city = make_city(daily + parade, venues, changes={"places.method": "radius"})
    assert dict(zip(city.places["name"], city.was_an_event, strict=True)) == {
        "Kiosk 0": False,
        "Fair": True,
    }
