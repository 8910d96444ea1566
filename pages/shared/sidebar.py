"""The choices that hold on every page."""

import streamlit as st

from pages.shared.basemap import watch_network
from pages.shared.layout import attempt
from pages.shared.session import change_settings
from pages.shared.text import literal
from pages.shared.widgets import live_setting
from pages.shared.workspace import workspace


def follow_link() -> None:
    """Open the city that the page's address names, once for each visit."""
    if "link_followed" not in st.session_state:
        st.session_state["link_followed"] = True
        if city := st.query_params.get("city"):
            attempt(lambda: _choose_city(city))


def sidebar() -> None:
    study = workspace().study
    names = [city.name for city in study.dataset.cities]
    current = study.tables.name
    with st.sidebar:
        st.session_state["city_choice"] = current
        st.selectbox(
            "City",
            names if current in names else [current, *names],
            key="city_choice",
            on_change=attempt,
            args=(lambda: _switch_city(st.session_state["city_choice"]),),
        )
        tables = study.tables
        people = "synthetic people" if tables.synthetic else "people"
        st.caption(literal(f"{len(tables.checkins):,} check-ins by {len(tables.users):,} {people}"))
        live_setting("display.basemap")
        watch_network()


def name_city_in_link() -> None:
    name = workspace().study.tables.name
    if st.query_params and st.query_params.get("city") != name:
        st.query_params["city"] = name


def _switch_city(name: str) -> None:
    _choose_city(name)
    st.query_params.clear()  # a route request belongs to the city it was made in


def _choose_city(name: str) -> None:
    if name != workspace().study.tables.name:
        change_settings({"area.city": name})
