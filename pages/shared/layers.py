"""The marks that maps are made of.

Every column goes to the browser, so pass only what may be shown. Rows with a `tip` have tooltips
and can be clicked.

A browser compiles a program for each kind of layer, and again for each mix of constant and varying
properties. Without a graphics card each takes a quarter of a second, so maps share these few.
"""

from typing import Any

import pandas as pd
import pydeck

from engine.geo import distance_m
from engine.palette import rgba
from pages.shared.basemap import is_dark
from pages.shared.text import map_label, map_literal

WHITE, INK = "#FFFFFF", "#1B1F27"
HALO_FONT = {"sdf": True, "fontSize": 32, "buffer": 8, "radius": 10, "smoothing": 0.2}


def ink_and_paper() -> tuple[str, str]:
    return (WHITE, INK) if is_dark() else (INK, WHITE)


def discs(name: str, rows: pd.DataFrame, **properties: Any) -> pydeck.Layer:
    """Circles at `lat` and `lon`, with a `colour`, a radius of `size` pixels and a white rim."""
    style = {
        "get_position": ["lon", "lat"],
        "get_radius": "size",
        "radius_units": "'pixels'",
        "get_fill_color": "colour",
        "stroked": True,
        "get_line_color": rgba(WHITE),
        "line_width_units": "'pixels'",
    }
    return _layer("ScatterplotLayer", name, rows, **(style | properties))


def numbers(name: str, rows: pd.DataFrame, size_px: int) -> pydeck.Layer:
    """White `text`, to lie on discs."""
    return _text(name, rows, get_size=size_px, get_color=rgba(WHITE))


def labels(name: str, rows: pd.DataFrame, above_px: int) -> pydeck.Layer:
    """`text` above each position, with a halo that sets it off from the map."""
    ink, halo = ink_and_paper()
    return _text(
        name,
        rows.assign(text=rows["text"].map(map_label)),
        get_size=13,
        get_color=rgba(ink),
        get_pixel_offset=[0, -above_px],
        outline_color=rgba(halo),
        outline_width=8,
    )


def label_clear_of(marks: pd.DataFrame, name: str, row: pd.DataFrame, gap_px: int) -> pydeck.Layer:
    """One row's label, above or below it: on the side away from the nearest of the `marks`."""
    lat, lon = row[["lat", "lon"]].iloc[0]
    others = marks.assign(away_m=distance_m(lat, lon, marks["lat"], marks["lon"]))
    nearest = others[others["away_m"] > 0].sort_values("away_m").head(1)
    return labels(name, row, -gap_px if (nearest["lat"] > lat).any() else gap_px)


def lines(name: str, rows: pd.DataFrame) -> pydeck.Layer:
    """Each `path` of longitudes and latitudes, in a `colour`, `size` pixels wide."""
    return _layer(
        "PathLayer",
        name,
        rows,
        get_path="path",
        get_color="colour",
        get_width="size",
        width_units="'pixels'",
        joint_rounded=True,
    )


def arcs(name: str, rows: pd.DataFrame) -> pydeck.Layer:
    """Bows `size` pixels wide, which gain their `colour` on the way to `to_lat` and `to_lon`."""
    return _layer(
        "ArcLayer",
        name,
        rows,
        get_source_position=["lon", "lat"],
        get_target_position=["to_lon", "to_lat"],
        get_source_color="[colour[0], colour[1], colour[2], 50]",
        get_target_color="colour",
        get_width="size",
        get_height=0.5,
        get_tilt=15,
    )


def areas(name: str, rows: pd.DataFrame) -> pydeck.Layer:
    """Each polygon's `rings`, filled with a `colour`."""
    return _layer("SolidPolygonLayer", name, rows, get_polygon="rings", get_fill_color="colour")


def _text(name: str, rows: pd.DataFrame, **properties: Any) -> pydeck.Layer:
    return _layer(
        "TextLayer",
        name,
        rows,
        get_position=["lon", "lat"],
        get_text="text",
        character_set="'auto'",  # any script
        font_family="'sans-serif'",
        font_weight=600,
        font_settings=HALO_FONT,
        **properties,
    )


def _layer(kind: str, name: str, rows: pd.DataFrame, **properties: Any) -> pydeck.Layer:
    columns = list(rows.columns)
    records = [dict(zip(columns, map(_safe, row), strict=True)) for row in _plain_values(rows)]
    return pydeck.Layer(kind, records, id=name, pickable="tip" in rows, **properties)


def _safe(value: object) -> object:
    return map_literal(value) if isinstance(value, str) else value


def _plain_values(rows: pd.DataFrame) -> list[list[Any]]:
    """Rounded, and with None for NaN, which JSON lacks."""
    return list(rows.round(5).astype(object).where(rows.notna(), None).to_numpy().tolist())
