"""The widgets that narrow the visits. Their values hold on every page that shows them."""

import calendar
from datetime import date
from typing import get_args

import streamlit as st

from engine.city import City
from engine.city.filters import People, VisitFilter

WHOLE_DAY = (0, 24)


def visit_filter(city: City) -> VisitFilter:
    """Draw the filters that this city's data supports, one under the other."""
    people: People = st.radio(
        "Whose visits",
        get_args(People),
        format_func=str.capitalize,
        horizontal=True,
        key="filter.people",
        persist_state="session",
    )
    if not city.has_dates:
        return VisitFilter(people=people)
    dates = _dates(city)
    weekdays = st.pills(
        "Days",
        range(len(calendar.day_abbr)),
        format_func=lambda weekday: calendar.day_abbr[weekday],
        selection_mode="multi",
        wrap=True,
        key="filter.weekdays",
        persist_state="session",
    )
    return VisitFilter(dates, tuple(sorted(weekdays)), _hours() if city.has_hours else None, people)


def _dates(city: City) -> tuple[date, date] | None:
    whole = (city.visits["time"].min().date(), city.visits["time"].max().date())
    picked = st.date_input(
        "Dates", whole, *whole, key=f"filter.dates.{whole[0]}.{whole[1]}", persist_state="session"
    )
    return picked if len(picked) == 2 and picked != whole else None


def _hours() -> tuple[int, int] | None:
    hours = st.slider(
        "Hours", *WHOLE_DAY, WHOLE_DAY, format="%d:00", key="filter.hours", persist_state="session"
    )
    return None if hours == WHOLE_DAY else hours
