"""Small datasets as files: one ordinary town, and what is left when parts of it are missing."""

import json
from itertools import cycle

import numpy as np
import pandas as pd

from engine.intake import Sources

CATEGORIES = ("Museum", "Park", "Café", "Bar", "Monument", "Restaurant")
HOSTILE = (
    '<img src="//evil.example/a" onerror="alert(1)"><evil>',
    "![evil](//evil.example/b) **evil** $x$ :red[evil]",
    "@@=evil.lat",
    '=HYPERLINK("//evil.example/c")',
    "evil \"quoted\", 'twice'; \\ {0} %s {{7*7}}",
    "evil\r\nEND:VEVENT\n# two lines",
    "evil 🧭 \u202eقلعة",
    "</script></title>]]><evil>&amp;\x0b\x1b[31m",
)


def checkins(people=24, places=12, outings=4, seed=0):
    """Everyone goes on a few outings of three stops, in the middle of London."""
    chance = np.random.default_rng(seed)
    stops = min(3, places)
    rows = [
        {
            "user_id": f"person-{person}",
            "time": pd.Timestamp("2024-03-01 09:00")
            + pd.Timedelta(days=day, hours=2 * stop + person % 5),
            "lat": round(51.5 + place // 4 * 0.003, 5),
            "lon": round(-0.13 + place % 4 * 0.005, 5),
            "place_id": f"spot-{place}",
            "name": f"{'ABCDEFGHIJKL'[place] * 4} House",
            "category": CATEGORIES[place % len(CATEGORIES)],
        }
        for person in range(people)
        for day in chance.choice(60, outings, replace=False)
        for stop, place in enumerate(chance.choice(places, stops, replace=False))
    ]
    return pd.DataFrame(rows)


def with_hostile_names(rows):
    def renamed(column, numbered):
        names = zip(rows[column].unique(), cycle(HOSTILE))
        return rows[column].map({old: new + old * numbered for old, new in names})

    numbered = {"user_id": True, "place_id": True, "name": False, "category": False}
    return rows.assign(**{column: renamed(column, each) for column, each in numbered.items()})


def saved(folder, rows, friends=True, name="checkins.csv"):
    """With friends, each person knows the six before them."""
    rows.to_csv(folder / name, index=False)
    users = sorted(set(rows["user_id"]))
    pairs = [(a, b) for n, a in enumerate(users) for b in users[max(n - 6, 0) : n]]
    if not (friends and pairs):
        return Sources((folder / name,))
    pd.DataFrame(pairs, columns=["user_id", "friend_id"]).to_csv(folder / "f.csv", index=False)
    return Sources((folder / name,), folder / "f.csv")


def districts(names):
    """GeoJSON of strips that run north through the town."""
    edges = np.linspace(-0.131, -0.114, len(names) + 1).tolist()
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {
                "type": "Polygon",
                "coordinates": [[[w, 51.49], [e, 51.49], [e, 51.52], [w, 51.52], [w, 51.49]]],
            },
        }
        for name, w, e in zip(names, edges, edges[1:], strict=False)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


GUIDE = b"name,lat,lon,radius_m\nFirst,51.5,-0.13,100\nSecond,51.503,-0.125,100\n"
