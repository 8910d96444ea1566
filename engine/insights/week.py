"""The hours of the week."""

import pandas as pd

from engine.city import City
from engine.insights.counting import people_by
from engine.insights.evidence import stands_out

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def people_by_hour(visits: pd.DataFrame, city: City) -> pd.DataFrame:
    """`people` by `day` (its name) and `hour`, the busiest first. Empty without reliable hours."""
    counts = people_by(_in_hours(visits), ["weekday", "hour"], city)
    days = counts.pop("weekday").map(dict(enumerate(DAYS)))
    return counts.assign(day=days)[["day", "hour", "people"]]


def peak_time(visits: pd.DataFrame, city: City) -> str:
    """The hour of the week that clearly stands out, in words, or "" if none does."""
    timed = _in_hours(visits)
    counts = people_by(timed, ["weekday", "hour"], city)
    if counts.empty:
        return ""
    weekday, hour = counts.loc[0, "weekday":"hour"]
    slots = timed["weekday"] * 24 + timed["hour"]
    if not stands_out(timed, slots == weekday * 24 + hour, slots.nunique()):
        return ""
    return f"{DAYS[weekday]} {hour_span(hour)}"


def hour_span(hour: int) -> str:
    return f"{hour:02}:00\u2013{hour + 1:02}:00"


def _in_hours(visits: pd.DataFrame) -> pd.DataFrame:
    return visits[["user", "weekday", "hour"]].dropna().astype(int)
