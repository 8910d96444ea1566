"""The search box and the filters of the Places page."""

from datetime import date, timedelta
from typing import Any

import streamlit as st

from engine.city import City
from engine.city.filters import EPOCH, People, VisitFilter
from engine.ranking.lists import PlaceFilter, kind_labels

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
WHOLE_DAY = (0, 24)
PEOPLE: tuple[People, ...] = ("everyone", "visitors", "residents")
AREA_CENTRES = 500
_CITY, _ROUND = "places.filtered_city", "places.filter_round"


def filter_inputs(city: City) -> tuple[PlaceFilter, VisitFilter]:
    if st.session_state.get(_CITY) is not city:  # categories, places and dates belong to one city
        st.session_state[_CITY] = city
        _clear()
    buttons = st.container(horizontal=True, width="content")
    name = st.text_input(
        "Search by name",
        placeholder="Search by name",
        icon=":material/search:",
        label_visibility="collapsed",
        **_kept("name"),
    )
    with buttons.popover("Filters", icon=":material/filter_list:"):
        places, visits = st.columns(2, gap="medium", width=640)
        with places:
            place_filter = _place_inputs(city, name)
        with visits:
            visit_filter = _visit_inputs(city)
    if visit_filter != VisitFilter() or place_filter != PlaceFilter(within_m=place_filter.within_m):
        buttons.button("Clear filters", icon=":material/close:", on_click=_clear)
    return place_filter, visit_filter


def _place_inputs(city: City, name: str) -> PlaceFilter:
    st.caption("Which places to list")
    shown = city.places.iloc[city.shown]
    kinds = sorted(set(kind_labels(city)[city.shown]))
    options = [*kinds, *sorted(set(shown["category"]) - {"", *kinds})]
    categories = st.multiselect("Category", options, placeholder="Any", **_kept("categories"))
    centres = shown.nlargest(AREA_CENTRES, "visitors")["name"].drop_duplicates()
    around = st.selectbox(
        "Area: around",
        centres.index.tolist(),
        index=None,
        format_func=lambda place: str(centres[place]),
        placeholder="The whole city",
        **_kept("around"),
    )
    within_km = st.slider(
        "Within", 0.25, 10.0, 1.0, 0.25, "%g km", disabled=around is None, **_kept("within")
    )
    return PlaceFilter(name, tuple(categories), around, within_km * 1000)


def _visit_inputs(city: City) -> VisitFilter:
    st.caption("Which visits to rank them by")
    people = st.segmented_control(
        "People", PEOPLE, default=PEOPLE[0], required=True, format_func=str.title, **_kept("people")
    )
    if not city.has_dates:
        return VisitFilter(people=people)
    dates = _dates_input(city)
    days = st.pills("Days", WEEKDAYS, selection_mode="multi", wrap=True, **_kept("days"))
    hours = WHOLE_DAY
    if city.has_hours:
        hours = st.slider("Hours", *WHOLE_DAY, WHOLE_DAY, format="%d:00", **_kept("hours"))
    weekdays = tuple(sorted(map(WEEKDAYS.index, days)))
    return VisitFilter(dates, weekdays, None if hours == WHOLE_DAY else hours, people)


def _dates_input(city: City) -> tuple[date, date] | None:
    first, last = (EPOCH + timedelta(day) for day in city.visits["day"].agg(["min", "max"]))
    match st.date_input("Dates", (first, last), first, last, **_kept("dates")):
        case (start, end) if (start, end) != (first, last):
            return start, end
    return None


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"places.{name}.{st.session_state[_ROUND]}", "persist_state": "session"}


def _clear() -> None:
    """New keys give every filter its default again."""
    st.session_state[_ROUND] = st.session_state.get(_ROUND, -1) + 1
