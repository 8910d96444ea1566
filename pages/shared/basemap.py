"""What lies under a map: tiles from CARTO, or bearings drawn from the data itself."""

import json
from urllib.parse import quote

import streamlit as st

from engine.city import City
from engine.study import Study
from pages.shared.session import current_settings

MOST_DOTS = 5000
_TILE_STYLES = "https://basemaps.cartocdn.com/gl/{}-gl-style/style.json"
_UNREACHABLE = "basemap_unreachable"
_PROBE = """
export default function ({ data, setTriggerValue }) {
  window.basemapProbe ??= fetch(data, { mode: "no-cors", signal: AbortSignal.timeout(4000) });
  window.basemapProbe.catch(() => setTriggerValue("failed", true));
}
"""


def is_dark() -> bool:
    return st.context.theme.type == "dark"


def map_style(study: Study) -> str:
    """The address of a MapLibre style."""
    if _is_online():
        return _TILE_STYLES.format("dark-matter" if is_dark() else "positron")
    return study.cached(_offline_style, study.city, None, is_dark())


def watch_network() -> None:
    """Let the browser say if it cannot reach the tiles; the server's network may differ."""
    if _is_online():
        probe = st.components.v2.component("basemap_probe", js=_PROBE)
        probe(
            key="basemap_probe",
            data=_TILE_STYLES.format("positron"),
            on_failed_change=lambda: st.session_state.update({_UNREACHABLE: True}),
        )
    elif current_settings().display.basemap == "online":
        st.caption("No map tiles within reach, so maps are drawn from the data.")


def _is_online() -> bool:
    return current_settings().display.basemap == "online" and _UNREACHABLE not in st.session_state


def _offline_style(city: City, streets: None, dark: bool) -> str:
    """A style that holds its own data: any streets, and a dot for each public place."""
    ground, built, detail = (
        ("#14171C", "#232830", "#4A515C") if dark else ("#E9EEF2", "#FBFAF7", "#C2C4C8")
    )
    places = city.places.iloc[city.shown].nlargest(MOST_DOTS, "visitors")
    dots = {
        "type": "MultiPoint",
        "coordinates": places[["lon", "lat"]].round(4).to_numpy().tolist(),
    }
    lines = {"type": "MultiLineString", "coordinates": streets.lines if streets else []}
    block_radius = ["interpolate", ["exponential", 2], ["zoom"], 8, 1, 18, 700]
    layers = [
        {"type": "background", "paint": {"background-color": ground}},
        {
            "type": "circle",
            "source": "dots",
            "paint": {"circle-color": built, "circle-radius": block_radius, "circle-blur": 0.3},
        },
        {"type": "line", "source": "lines", "paint": {"line-color": detail}},
        {
            "type": "circle",
            "source": "dots",
            "paint": {"circle-color": detail, "circle-radius": 1.3},
        },
    ]
    style = {
        "version": 8,
        "sources": {
            "dots": {"type": "geojson", "data": dots},
            "lines": {"type": "geojson", "data": lines},
        },
        "layers": [{"id": str(number)} | layer for number, layer in enumerate(layers)],
    }
    if streets:
        style["sources"]["lines"]["attribution"] = "© OpenStreetMap contributors"
    return "data:application/json," + quote(json.dumps(style, separators=(",", ":")), safe="[],:")
