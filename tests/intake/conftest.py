"""Small files, written and loaded."""

from pathlib import Path

import pytest

from engine.intake import Sources, load_dataset, read_city
from engine.settings.intake import AreaSettings, IntakeSettings


@pytest.fixture
def write(tmp_path):
    def written(content, name="checkins.csv"):
        if content is None or isinstance(content, Path):
            return content
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture
def load(write):
    """Loads text, bytes or paths. Other keywords are intake settings."""

    def loaded(checkins, friends=None, venues=None, lists=None, **settings):
        several = checkins if isinstance(checkins, list) else [checkins]
        sources = Sources(
            tuple(write(each, f"checkins{n or ''}.csv") for n, each in enumerate(several)),
            friends=write(friends, "friends.csv"),
            venues=write(venues, "venues.csv"),
            lists=write(lists, "lists.csv"),
        )
        return load_dataset(sources, IntakeSettings(**settings))

    return loaded


@pytest.fixture
def city(load):
    """The busiest city of what `load` is given."""
    return lambda *files, **options: read_city(load(*files, **options), AreaSettings())


@pytest.fixture
def visits(city):
    """That city as (user id, local time, venue id, name, lat, lon) for each visit."""

    def listed(*files, **options):
        tables = city(*files, **options)
        rows = tables.checkins.join(tables.users, on="user").join(tables.venues, on="venue")
        rows["time"] = rows["time"].dt.strftime("%Y-%m-%d %H:%M").fillna("")
        columns = ["user_id", "time", "venue_id", "name", "lat", "lon"]
        return list(rows[columns].itertuples(index=False, name=None))

    return listed
