"""What changed between two periods?"""

from datetime import date

import pandas as pd

from engine.city import City
from engine.errors import InputError
from engine.insights import charts
from engine.insights.contrast import contrast, leaning
from engine.insights.counting import people_in, votes, with_places
from engine.insights.days import date_of, day_of, in_words, person_days
from engine.insights.maps import Map
from engine.insights.result import NO_PATTERN, Insight, Table, filled
from engine.palette import BLUE, VERMILION

Period = tuple[date, date]

QUESTION = "What changed?"
METHOD = (
    "Each place is measured as a share of the whole city's activity in the period, so growth of "
    "the app is not read as growth of a place. The 95% intervals hold for all places at once. "
    "Where one period has too few people to show, the change is understated. Seasons, events, "
    "and a place that is newly listed in the app all count as change."
)
GROUPS = {1: "Rising", -1: "Falling"}
COLOURS = {GROUPS[1]: BLUE, GROUPS[-1]: VERMILION}
ROWS_EACH_WAY = 10


def halves(city: City) -> tuple[Period, Period]:
    """The dates cut in two, with about as much activity before the cut as after it."""
    days = person_days(city)["day"]
    first, last = days.min(), days.max()
    cut = max(first, min(int(days.median()), last - 1))
    return (date_of(first), date_of(cut)), (date_of(cut + 1), date_of(max(last, cut + 1)))


def change(city: City, periods: tuple[Period, Period] | None = None) -> Insight:
    before, after = sorted(periods or halves(city))
    if before[1] >= after[0]:
        raise InputError("The two periods overlap. End the first before the second begins.")
    visits = person_days(city)
    is_before, is_after = (visits["day"].between(*map(day_of, days)) for days in (before, after))
    sample = " and ".join(
        f"{people_in(visits[within], city, 'check-ins in each period'):,} people from "
        f"{in_words(period[0])} to {in_words(period[1])}"
        for within, period in ((is_before, before), (is_after, after))
    )
    table = _compared(visits.assign(is_second=is_after)[is_before | is_after], city)
    table = table[table["lean"] != 0]
    rising, falling = leaning(table, 1), leaning(table, -1)
    leading = pd.concat([rising.head(ROWS_EACH_WAY), falling.head(ROWS_EACH_WAY)])
    mapped = _mapped(table)
    drawn = _shares(leading)[["name", "group", "times_its_earlier_share", "at_least", "at_most"]]
    return Insight(
        QUESTION,
        _finding(rising, falling),
        sample,
        METHOD,
        filled(
            charts.intervals(
                "The surest changes", _closed(drawn), "times_its_earlier_share", COLOURS
            ),
            Map("Rising and falling places", mapped, "points", COLOURS),
            Table("The two periods side by side", _shares(leading).drop(columns="group")),
        ),
    )


def _compared(visits: pd.DataFrame, city: City) -> pd.DataFrame:
    """A person has one vote for each place they went to, split over the days they were there."""
    before, after = votes(visits, ["user", "place"]).groupby(visits["is_second"]).sum()
    table = with_places(contrast(visits, city, lambda _: after / (before + after)), city)
    return table.assign(
        group=table["lean"].map(GROUPS),
        share_before_percent=(100 * table["first_votes"] / before).round(2),
        share_after_percent=(100 * table["second_votes"] / after).round(2),
    )


def _shares(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        **{column: column for column in ("place_id", "name", "lat", "lon", "group")},
        "first": "people_before",
        "second": "people_after",
        "share_before_percent": "share_before_percent",
        "share_after_percent": "share_after_percent",
        "ratio": "times_its_earlier_share",
        "low": "at_least",
        "high": "at_most",
    }
    rows = table[list(columns)].rename(columns=columns)
    return rows.round(dict.fromkeys(["times_its_earlier_share", "at_least", "at_most"], 3))


def _closed(rows: pd.DataFrame) -> pd.DataFrame:
    """An interval that is open on one side is drawn as far as its estimate."""
    estimate = rows["times_its_earlier_share"]
    return rows.assign(**{end: rows[end].fillna(estimate) for end in ("at_least", "at_most")})


def _mapped(changed: pd.DataFrame) -> pd.DataFrame:
    """Sized by the people in the busier period."""
    people = changed[["first", "second"]].max(axis=1)
    return changed[["place_id", "name", "lat", "lon", "group"]].assign(people=people)


def _finding(rising: pd.DataFrame, falling: pd.DataFrame) -> str:
    parts = [
        f"{places['name'].iloc[0]} {verb}"
        if len(places) == 1
        else f"{len(places)} places {verb}, led by {places['name'].iloc[0]}"
        for verb, places in (("rose", rising), ("fell", falling))
        if len(places)
    ]
    if not parts:
        return f"{NO_PATTERN}: no place's share of the city's activity clearly rose or fell."
    return f"As a share of the city's activity, {', and '.join(parts)}."
