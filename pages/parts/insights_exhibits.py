"""Draws any insight, with a download for each of its exhibits."""

import re
from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import pydeck
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.city.filters import filtered_city
from engine.export.tables import to_csv_file, to_geojson
from engine.insights import Chart, Choices, Insight, Map, Table
from engine.insights.charts import shades
from engine.insights.maps import PIN_COLOUR
from engine.palette import rgba
from engine.study import Study
from pages.shared.basemap import is_dark
from pages.shared.maps import Clicked, click_grid, layer, legend, show_map, text_layer, view_of
from pages.shared.text import literal
from pages.shared.widgets import download_button

OnClick = Callable[[str, Clicked], None]

MAP_HEIGHT_PX = 480
ARC_PITCH_DEGREES = 40
MOST_LABELS = 10
FILL_ALPHA = 190
WHITE = [255, 255, 255]


def show_insight(insight: Insight, heading: DeltaGenerator, on_click: OnClick | None) -> None:
    """The finding goes into `heading`, which stands above the view's controls."""
    heading.info(
        f"{literal(insight.finding)}  \n:small[Based on {literal(insight.sample)}.]",
        icon=":material/lightbulb:",
    )
    for number, exhibit in enumerate(insight.exhibits):
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            st.markdown(f"**{literal(exhibit.title)}**", width="content")
            _downloads(exhibit)
        if isinstance(exhibit, Map):
            _map(
                replace(exhibit, on_dark=is_dark()),
                f"insights.map.{insight.question}.{number}",
                on_click,
            )
        elif isinstance(exhibit, Chart):
            spec = {**exhibit.spec, "config": shades(is_dark())}
            st.vega_lite_chart(exhibit.rows, spec, width="stretch")
        else:
            _table(exhibit.for_reading())
    st.caption(f"**How this is counted.** {literal(insight.method)}")


def report_button(study: Study, choices: Choices) -> None:
    def build() -> str:
        from engine.export.report import report_html  # its chart renderer is slow to import

        return report_html(study, choices)

    download_button(
        "Report",
        build,
        f"{_file_name(study.city.name)}-report.html",
        "text/html",
        icon=":material/description:",
        type="primary",
        disabled=len(study.cached(filtered_city, study.city, choices.visits).shown) == 0,
        help="Every question, with these filters, as one file that opens anywhere and prints.",
    )


def _table(rows: pd.DataFrame) -> None:
    numbers = st.column_config.NumberColumn(format="localized")
    formats = dict.fromkeys(rows.select_dtypes("number").columns, numbers)
    st.dataframe(rows, hide_index=True, column_config=formats, placeholder="too few")


def _downloads(exhibit: Table) -> None:
    rows = exhibit.rows.drop(columns="geometry", errors="ignore")
    files: dict[str, Callable[[], str | bytes]] = {"CSV": lambda: to_csv_file(rows)}
    if isinstance(exhibit, Map):
        files["GeoJSON"] = lambda: to_geojson(rows, exhibit.geometries())
    for kind, content in files.items():
        name = f"{_file_name(exhibit.title)}.{kind.lower()}"
        download_button(kind, content, name, key=name, type="tertiary")


def _file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def _map(exhibit: Map, key: str, on_click: OnClick | None) -> None:
    lon, lat = zip(*exhibit.frame(), strict=True)
    layers = [_marks(exhibit)] if len(exhibit.rows) else []
    if on_click:
        layers.insert(0, click_grid(lat, lon, "Click to move the site here"))
    if exhibit.pin:
        pin = pd.DataFrame([exhibit.pin], columns=["lat", "lon"])
        layers.append(_discs("pin", pin.assign(size_px=9, colour=pd.Series([rgba(PIN_COLOUR)]))))
    if exhibit.pin and len(exhibit.rows) <= MOST_LABELS:
        names = exhibit.rows[["lat", "lon"]].assign(text=exhibit.rows["name"])
        layers.append(text_layer("names", names, get_pixel_offset=[0, -20], get_size=12))
    view = view_of(lat, lon, pitch=ARC_PITCH_DEGREES if exhibit.marks == "arcs" else 0)
    show_map(layers, view, key=key, on_click=on_click, height_px=MAP_HEIGHT_PX)
    legend(exhibit.legend())


def _marks(exhibit: Map) -> pydeck.Layer:
    rows = exhibit.styled()
    rows["colour"] = [rgba(colour, FILL_ALPHA) for colour in rows["colour"]]
    if exhibit.marks == "points":
        return _discs("places", rows[["lat", "lon", "size_px", "colour", "tip"]])
    if exhibit.marks == "arcs":
        return layer(
            "ArcLayer",
            "flows",
            rows[["lat", "lon", "to_lat", "to_lon", "size_px", "colour", "tip"]],
            get_source_position=["lon", "lat"],
            get_target_position=["to_lon", "to_lat"],
            get_source_color="[colour[0], colour[1], colour[2], 50]",
            get_target_color="colour",
            get_width="size_px",
            get_height=0.5,
            get_tilt=15,
        )
    rows["rings"] = pd.Series(exhibit.polygons(), rows.index)
    return layer(
        "PolygonLayer",
        "areas",
        rows[["rings", "colour", "tip"]].explode("rings"),
        get_polygon="rings",
        get_fill_color="colour",
        get_line_color=[*WHITE, 120],
        get_line_width=1,
        line_width_units="'pixels'",
    )


def _discs(name: str, rows: pd.DataFrame) -> pydeck.Layer:
    return layer(
        "ScatterplotLayer",
        name,
        rows,
        get_position=["lon", "lat"],
        get_radius="size_px",
        radius_units="'pixels'",
        get_fill_color="colour",
        stroked=True,
        get_line_color=WHITE,
        get_line_width=1,
        line_width_units="'pixels'",
    )
