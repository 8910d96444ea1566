"""The map of the listed places, and the way from the selected one to a route."""

from functools import partial

import numpy as np
import pandas as pd
import pydeck
import streamlit as st

from engine.palette import BLUE, GREY, ORANGE, SKY, VERMILION, rgba
from pages.parts.places_list import FOCUS, HEIGHT_PX, SELECTED
from pages.shared.maps import Clicked, layer, legend, show_map, text_layer, view_of

# The last position in the list, the colour and the radius in pixels.
TIERS = ((10, VERMILION, 11), (50, BLUE, 6), (300, SKY, 3.5))
NUMBERED, DRAWN = TIERS[0][0], TIERS[-1][0]
WHITE = "#FFFFFF"


def place_map(listed: pd.DataFrame, place: int) -> None:
    dots = _dots(listed)
    chosen = dots.loc[[place]]
    drawn = dots[(np.arange(len(dots)) < DRAWN) | (dots.index == place)]
    layers = [
        _circles("places", drawn[::-1], get_fill_color="colour", get_line_color=rgba(WHITE)),
        text_layer("numbers", _numbers(dots), get_color=rgba(WHITE), get_size=12),
        _circles(
            "ring",
            chosen[["lat", "lon"]].assign(radius=chosen["radius"] + 4),
            filled=False,
            get_line_color=rgba(ORANGE),
            line_width_min_pixels=3,
        ),
        text_layer(
            "name",
            chosen[["lat", "lon"]].assign(text=listed["name"]),
            get_pixel_offset=[0, -28],
            get_color=rgba("#1B1F27"),
            background=True,
            background_padding=[5, 3],
            get_border_color=rgba(GREY),
            get_border_width=1,
        ),
    ]
    show_map(
        layers,
        _view(listed),
        key="places.map",
        on_click=partial(_clicked, listed),
        height_px=HEIGHT_PX,
    )
    # Tiers past the end of a short list share one label, and the first of them keeps it.
    labels = {f"Top {min(last, len(listed))}": colour for last, colour, _ in reversed(TIERS)}
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(dict(reversed(labels.items())))
        if st.button("Start a route here", type="primary", icon=":material/route:"):
            st.switch_page("pages/routes.py", query_params={"start": listed["place_id"][place]})


def _dots(listed: pd.DataFrame) -> pd.DataFrame:
    tier = np.digitize(np.arange(len(listed)), [last for last, _, _ in TIERS[:-1]])
    visitors = listed["visitors"].astype(str) + " visitors"
    return listed[["lat", "lon", "rank"]].assign(
        colour=np.array([rgba(colour) for _, colour, _ in TIERS])[tier].tolist(),
        radius=np.array([radius for _, _, radius in TIERS])[tier],
        tip=listed["rank"].astype(str) + ". " + listed["name"] + "\n" + visitors,
    )


def _numbers(dots: pd.DataFrame) -> pd.DataFrame:
    """The ranks of the first places, where they fit in a dot."""
    first = dots.head(NUMBERED).query("rank < 100")
    return first[["lat", "lon"]].assign(text=first["rank"].astype(str))


def _circles(name: str, rows: pd.DataFrame, **style: object) -> pydeck.Layer:
    shared = {
        "get_position": ["lon", "lat"],
        "get_radius": "radius",
        "radius_units": "'pixels'",
        "stroked": True,
        "line_width_min_pixels": 1,
    }
    return layer("ScatterplotLayer", name, rows, **(shared | style))


def _view(listed: pd.DataFrame) -> pydeck.ViewState:
    """The head of the list. A click in the table centres on its place; one on the map does not."""
    head = listed.head(NUMBERED)
    view = view_of(head["lat"], head["lon"])
    for lat, lon in listed.loc[
        listed["place_id"] == st.session_state.get(FOCUS), ["lat", "lon"]
    ].to_numpy():
        view.latitude, view.longitude = float(lat), float(lon)
    return view


def _clicked(listed: pd.DataFrame, _layer: str, row: Clicked) -> None:
    st.session_state[SELECTED] = listed.set_index("rank")["place_id"].get(row["rank"])
