"""A plain in-memory reader for well-formed files."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import reverse_geocode
import tzfpy

from engine.errors import InputError
from engine.geo import distance_m
from engine.intake.sources import Sources
from engine.intake.tables import CityTables
from engine.progress import Progress, no_progress
from engine.settings.intake import AreaSettings, IntakeSettings

NAMES = {
    "user": "user_id userID User_ID",
    "venue": "venue_id place_id vid poiID loc_ID",
    "time": "utc_time dateTaken startTime",
    "lat": "latitude poiLat",
    "lon": "longitude long poiLon",
    "name": "poiName",
    "category": "venue_category_name theme poiCat",
}


@dataclass(frozen=True)
class CitySummary:
    name: str
    checkins: int
    users: int
    lat: float
    lon: float
    timezone: str


@dataclass(frozen=True, eq=False)
class Dataset:
    report: None
    synthetic: bool
    cities: tuple[CitySummary, ...]
    rows: pd.DataFrame
    friends: pd.DataFrame
    lists: pd.DataFrame


def _read(path: Path | None, positional: list[str]) -> pd.DataFrame:
    if path is None:
        return pd.DataFrame({name: pd.Series(dtype=str) for name in positional})
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        line = file.readline()
    names = positional if line[0].isdigit() else None
    sep = max("\t;, ", key=line.count)
    table = pd.read_csv(path, sep=sep, names=names, dtype=str, keep_default_na=False)
    return table.rename(columns={a: role for role, n in NAMES.items() for a in n.split()})


def load_dataset(
    sources: Sources, settings: IntakeSettings, progress: Progress = no_progress
) -> Dataset:
    rows = pd.concat([_read(p, ["user", "time", "lat", "lon", "venue"]) for p in sources.checkins])
    rows = rows.drop_duplicates(["user", "time", "venue"]).reset_index(drop=True)
    venues = _read(sources.venues, ["venue"]).drop_duplicates("venue").set_index("venue")
    for column in ("name", "category", "opening_hours", "reviewers", "lat", "lon"):
        if column not in rows:
            rows[column] = rows.venue.map(venues[column]).fillna("") if column in venues else ""
    rows["name"] = rows["name"].map(unquote).str.replace("_", " ")
    for column in ("lat", "lon", "reviewers"):
        rows[column] = pd.to_numeric(rows[column], errors="coerce")
    rows = rows.dropna(subset=["lat", "lon"])
    epoch = rows.time.iloc[0].isdigit()
    rows["time"] = (
        pd.to_datetime(rows.time.astype(int), unit="s", utc=True)
        if epoch
        else pd.to_datetime(rows.time, format="ISO8601")
    )
    rows["city"] = ""
    cities: list[CitySummary] = []
    while len(left := rows[rows.city == ""]) and len(cities) < 12:
        lat, lon = left[["lat", "lon"]].round(2).value_counts().index[0]
        inside = left[distance_m(lat, lon, left.lat, left.lon) < 40_000]
        name = reverse_geocode.get((lat, lon), min_population=300_000)["city"]
        name = "New York" if name in ("New York City", "Manhattan") else name
        rows.loc[inside.index, "city"] = name
        zone = tzfpy.get_tz(lon, lat)
        cities.append(CitySummary(name, len(inside), inside.user.nunique(), lat, lon, zone))
    cities.sort(key=lambda city: -city.checkins)
    friends = _read(sources.friends, ["a", "b"]).set_axis(["a", "b"], axis=1)
    lists = _read(sources.lists, ["user", "list_id"])
    return Dataset(None, sources.synthetic, tuple(cities), rows, friends, lists)


def read_city(dataset: Dataset, area: AreaSettings) -> CityTables:
    found = [c for c in dataset.cities if (area.city or c.name).lower() == c.name.lower()]
    if not found:
        raise InputError(f"Choose one of: {', '.join(c.name for c in dataset.cities)}.")
    city, everywhere = found[0], dataset.rows
    rows = everywhere[everywhere.city == city.name]
    venues = rows.groupby("venue").first().reset_index().rename(columns={"venue": "venue_id"})
    venues["reviewers"] = venues.reviewers.fillna(0).astype(int)
    ids = pd.Index(sorted(rows.user.unique()))
    away = everywhere[(everywhere.city != city.name) & everywhere.user.isin(ids)]
    homes = everywhere.groupby("user").city.agg(lambda s: s.mode()[0]) if len(away) > 999 else {}
    users = pd.DataFrame({"user_id": ids, "home_city": [homes.get(u, "") for u in ids]})
    users["checkins_elsewhere"] = away.user.value_counts().reindex(ids, fill_value=0).to_numpy()
    time = rows.time.dt.as_unit("us").dt
    checkins = pd.DataFrame(
        {
            "user": ids.get_indexer(rows.user),
            "venue": pd.Index(venues.venue_id).get_indexer(rows.venue),
            "time": time.tz_convert(city.timezone) if time.tz else time.tz_localize(city.timezone),
            "count": 1,
            "stay_minutes": np.nan,
        }
    ).sort_values(["user", "time", "venue"], ignore_index=True)
    pairs = np.sort([ids.get_indexer(dataset.friends.a), ids.get_indexer(dataset.friends.b)], 0).T
    pairs = np.unique(pairs[(pairs[:, 0] >= 0) & (pairs[:, 0] < pairs[:, 1])], axis=0)
    away = away[away.category != ""]
    away = away.assign(user=ids.get_indexer(away.user))
    lists = dataset.lists.assign(user=ids.get_indexer(dataset.lists.user))
    return CityTables(
        city.name,
        city.timezone,
        "reliable",
        dataset.synthetic,
        venues[["venue_id", "name", "category", "lat", "lon", "opening_hours", "reviewers"]],
        users,
        checkins,
        pd.DataFrame(pairs, columns=["user", "friend"]),
        away.groupby(["user", "category"]).size().reset_index(name="checkins"),
        lists[lists.user >= 0].reset_index(drop=True),
    )
